import os
import re
import time

import pytest
from starlette.routing import Route
from starlette.testclient import TestClient

from tests.store.stored import fill
from tests.web.client import TOKEN, field, post
from triage.errors import TriageError
from triage.web import access
from triage.web.dashboard import create_dashboard


def addresses(client, method):
    routes = [route for route in client.app.routes if isinstance(route, Route)]
    paths = [route.path for route in routes if method in route.methods and route.path != "/login"]
    return [re.sub(r"\{\w+\}", "1", path) for path in paths]


def test_every_route_needs_the_token_even_from_loopback(stranger, sqlite):
    fill(sqlite)
    for method in ("GET", "POST"):
        for path in addresses(stranger, method):
            response = stranger.request(method, path, headers={"X-Forwarded-For": "127.0.0.1"})
            assert (path, response.status_code) == (path, 401)
            assert "widget" not in response.text


def test_the_link_signs_in_and_leaves_no_token_in_the_address_or_cookie(stranger):
    link = access.login_link("http://127.0.0.1/", TOKEN)
    response = stranger.get(link, follow_redirects=False)
    cookie = response.headers["set-cookie"]
    assert response.headers["location"] == "/"
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and TOKEN not in cookie
    assert stranger.get("/").status_code == 200
    assert "Secure" not in cookie
    for schemes in ("https", "HTTPS, http"):
        stranger.cookies.clear()
        proxied = stranger.get(link, follow_redirects=False, headers={"X-Forwarded-Proto": schemes})
        assert "Secure" in proxied.headers["set-cookie"]


@pytest.mark.parametrize("token", ["", "wrong", "ü" * 21, TOKEN[:-1]])
def test_a_wrong_token_is_refused(stranger, token):
    assert stranger.post("/login", data={"token": token, "next": "/"}).status_code == 401
    assert stranger.get("/login", params={"token": token}).status_code == 401
    assert not stranger.cookies


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/issues?os=linux", "/issues?os=linux"), ("//example.org", "/"), ("/\\example.org", "/")],
)
def test_signing_in_returns_only_to_our_own_pages(stranger, wanted, reached):
    form = {"token": TOKEN, "next": wanted}
    assert stranger.post("/login", data=form, follow_redirects=False).headers["location"] == reached


def test_sessions_end_with_time_a_new_token_or_signing_out(client, sqlite, monkeypatch):
    changed = TestClient(create_dashboard(sqlite, TOKEN + "2"), base_url="http://127.0.0.1")
    changed.get("/login", params={"token": TOKEN + "2"})
    cookie = f"{next(iter(changed.cookies))}={next(iter(client.cookies.values()))}"
    assert changed.get("/", headers={"Cookie": cookie}).status_code == 401
    post(client, "/logout")
    assert client.get("/").status_code == 401
    monkeypatch.setattr(access, "SESSION_SECONDS", -1)
    expired = client.get("/login", params={"token": TOKEN}, follow_redirects=False)
    cookie = expired.headers["set-cookie"].partition(";")[0]
    assert int(cookie.partition("=")[2].partition(".")[0]) < time.time()
    assert client.get("/", headers={"Cookie": cookie}).status_code == 401


def test_every_change_needs_this_sessions_form(client):
    earlier = field(client.get("/try"), "csrf")
    client.cookies.clear()
    client.get("/login", params={"token": TOKEN})
    current = field(client.get("/try"), "csrf")
    for path in addresses(client, "POST"):
        for csrf, site in (("", "same-origin"), (earlier, "same-origin"), (current, "same-site")):
            response = client.post(path, data={"csrf": csrf}, headers={"Sec-Fetch-Site": site})
            assert (path, response.status_code) == (path, 403)


def test_a_bearer_token_opens_the_api_only(stranger):
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    assert stranger.get("/api/queries/summary", headers=bearer).json()[0]["issues"] == 0
    assert stranger.post("/rerun", headers=bearer).status_code == 401
    assert stranger.get("/api/queries", headers={"Authorization": "Bearer x"}).status_code == 401


def test_every_answer_forbids_others_scripts_and_framing(client):
    for path in ("/", "/login", "/absent", "/issues?since=x", "/static/base.css", "/api/queries"):
        policy = client.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "script-src 'self';" in policy


def test_an_oversized_form_is_refused(client):
    assert post(client, "/rules", text="x" * 500_000).status_code == 413
    assert client.post("/try", content=iter([b"text=x"])).status_code == 411


def test_the_token_is_generated_once_for_the_owner_only(monkeypatch, tmp_path):
    monkeypatch.delenv("TRIAGE_DASHBOARD_TOKEN", raising=False)
    monkeypatch.setattr(access, "data_folder", lambda: tmp_path / "data")
    assert len(access.access_token()) >= 40
    assert access.access_token() == access.access_token()
    (file,) = (tmp_path / "data").iterdir()
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
    monkeypatch.setenv("TRIAGE_DASHBOARD_TOKEN", "short")
    with pytest.raises(TriageError, match="at least 16"):
        access.access_token()


def test_signing_out_ends_the_cookie_itself(client):
    copied = dict(client.cookies)
    post(client, "/logout")
    client.cookies.update(copied)
    assert client.get("/").status_code == 401


def test_opening_the_link_again_leaves_open_forms_working(client):
    csrf = field(client.get("/try"), "csrf")
    client.get("/login", params={"token": TOKEN})
    assert client.post("/rerun", data={"csrf": csrf}).status_code == 200


def test_the_box_takes_the_whole_link(stranger):
    link = f" http://127.0.0.1:8400/login?token={TOKEN} "
    assert stranger.post("/login", data={"token": link, "next": "/"}).status_code == 200


def test_a_rule_typed_after_the_session_ended_is_handed_back(stranger):
    typed = {"text": "my <typed> 显卡", "csrf": "old"}
    assert "my &lt;typed&gt; 显卡" in stranger.post("/rules", data=typed).text
    stranger.get("/login", params={"token": TOKEN})
    assert "my &lt;typed&gt; 显卡" in stranger.post("/rules", data=typed).text
