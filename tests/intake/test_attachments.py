import gzip
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from tests.intake.samples import unread_of
from triage.errors import InputError
from triage.forges.github.repository import UPLOAD_HOSTS
from triage.intake import limits
from triage.intake.attachments import with_attachments
from triage.intake.download import Access, check_address
from triage.intake.passages import read_passages
from triage.intake.source import Source

LOG = b"Loading\nCUDA Error: out of memory\n"


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        status, headers, body = self.server.answers.get(
            self.path.rpartition("/")[2], (404, {}, b"")
        )
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if body is None:
            self.server.closing.wait()
        else:
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(answers):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Files)
        server.answers, server.requests, server.closing = answers, [], Event()
        server.host = f"127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.closing.set()
        server.shutdown()
        server.server_close()


def read_linking(server, names, hosts=None):
    body = "Help\n" + "\n".join(f"[{name}](http://{server.host}/files/1/{name})" for name in names)
    sources = with_attachments(
        [Source.from_post("issue", body, part=2)], Access(hosts or [server.host])
    ).sources
    items = list(read_passages(sources))
    assert items[0].text.strip() == "Help"
    return items[1:]


def test_a_file_is_read_through_a_redirect_with_no_credentials(serve, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    storage = serve({"blob": (200, {}, gzip.compress(LOG))})
    moved = {"Location": f"http://{storage.host}/blob", "Set-Cookie": "a=b"}
    front = serve({"log.gz": (302, moved, b"")})
    (passage,) = read_linking(front, ["log.gz", "log.gz"], [front.host, storage.host])
    assert (passage.source, passage.line, passage.part) == ("log.gz", 1, 2)
    assert passage.text == LOG.decode()
    sent = {name for headers in front.requests + storage.requests for name in headers}
    assert sent == {"Host", "User-Agent", "Accept-Encoding", "Connection"}


def test_an_unlisted_host_is_never_contacted_directly_or_by_redirect(serve):
    unlisted = serve({"log.txt": (200, {}, LOG)})
    listed = serve({"log.txt": (302, {"Location": f"http://{unlisted.host}/log.txt"}, b"")})
    for server in (listed, unlisted):
        (unread,) = read_linking(server, ["log.txt"], [listed.host])
        assert unread.reason == "log.txt was not downloaded: it is not on an allowed host"
    assert unlisted.requests == []


@pytest.mark.parametrize(
    "address",
    [
        "https://github.com.example.org/a",
        "https://github.com@example.org/a",
        "https://gist.github.com/a",
        "https://github.com:8443/a",
        "http://github.com/a",
        "ftp://github.com/a",
        "https://[github.com/a",
    ],
)
def test_only_the_exact_host_over_https_passes_the_check(address):
    check_address("https://GitHub.com/a", Access(UPLOAD_HOSTS))
    with pytest.raises(InputError):
        check_address(address, Access(UPLOAD_HOSTS))


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((404, {}, b""), "the server answered 404"),
        ((302, {"Location": "bad.txt"}, b""), "redirected too often"),
        ((200, {"Content-Length": str(10**10)}, None), "larger than 1 MB"),
        ((200, {}, bytes(limits.MB + 1)), "larger than 1 MB"),
        ((200, {"Content-Length": "999"}, LOG), "did not finish"),
        ((200, {}, None), "took too long"),
        ((200, {}, bytes(range(256))), "is a binary file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_noted_and_the_rest_is_read(serve, monkeypatch, answer, reason):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", limits.MB)
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 2)
    server = serve({"bad.txt": answer, "log.txt": (200, {}, LOG)})
    unread, passage = read_linking(server, ["bad.txt", "log.txt"])
    assert (unread.source, unread.line, unread.kind) == ("issue", 2, "attachment")
    assert reason in unread.reason
    assert passage.source == "log.txt"


def test_the_number_of_downloads_is_capped(serve):
    server = serve({f"{number}.txt": (200, {}, LOG) for number in range(limits.DOWNLOADS + 2)})
    items = read_linking(server, server.answers)
    assert len(server.requests) == limits.DOWNLOADS
    assert ["the limit is 8 files" in unread.reason for unread in unread_of(items)] == [True] * 2
