import gzip
import io
import json
import random
import tracemalloc

import pytest

from tests.intake.manglers import hard_wrapped, powershell, zipped
from tests.intake.samples import NO_KERNEL, lines_of, read, text_of, unread_of
from triage.errors import InputError
from triage.intake import limits
from triage.intake.passages import read_passages
from triage.intake.source import Source

REGION = (
    "Region 82 Avg IOU: 0.310754, Class: 0.568450, Obj: 0.503603, No Obj: 0.473598,  count: 9\n"
)
NOISE = random.Random(0).randbytes(5000)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "log is empty"),
        (b" \r\n\n", "log is empty"),
        ("".encode("utf-16"), "log is empty"),
        (NOISE, "log is a binary file"),
        (bytes(5000), "log is a binary file"),
        (b"%PDF-1.7\n", "log is a binary file"),
        (gzip.compress(NO_KERNEL.encode())[:-30], "log is damaged or incomplete"),
        (b"PK\x03\x04 and no more", "log is damaged or incomplete"),
        (zipped({"yolo.weights": NOISE}), "log/yolo.weights is a binary file"),
        (gzip.compress(gzip.compress(gzip.compress(b"x"))), "archives inside archives"),
        (b'{"cells": [{"cell_type": "code", ', "log is a damaged notebook"),
        (b'{"cells": [], "nbformat": 4}', "saved without its output"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, reason):
    with pytest.raises(InputError, match=reason):
        read(data)


def test_a_missing_file_and_a_directory_are_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: No such file"):
        list(read_passages([Source.from_path(tmp_path / "gone.txt")]))
    with pytest.raises(InputError, match="is a directory"):
        list(read_passages([Source.from_path(tmp_path)]))


@pytest.mark.parametrize(
    ("encoding", "errno"),
    [
        ("gbk", "资源暂时不可用"),
        ("gbk", "没有那个文件或目录"),
        ("big5", "系統找不到指定的檔案"),
        ("cp932", "そのようなファイルやディレクトリはありません"),
        ("cp949", "자원이 일시적으로 사용 불가능함"),
        ("cp1251", "Нет такого файла или каталога"),
        ("cp866", "Не удается найти указанный файл"),
        ("cp1252", "Aucun fichier trouvé, accès refusé"),
    ],
)
def test_code_pages(encoding, errno):
    text = f"{NO_KERNEL}CUDA Error: out of memory: {errno}"
    assert text_of(read(text.encode(encoding))) == text


def test_one_bad_byte_does_not_spoil_utf8():
    assert text_of(read("错误 已放弃 ".encode() + b"\xff")) == "错误 已放弃 \ufffd"


def test_utf16_that_powershell_appended_to_a_plain_file():
    data = b"first run\r\n" * 9 + "second run\r\n".encode("utf-16")
    assert lines_of(read(data))[10] == "second run"


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ('a\nCannot load image "x.jpg\r"\nSTB', 'a\nCannot load image "x.jpg^M"\nSTB'),
        ('a\r\nCannot load image "x.jpg\r"\r\nSTB', 'a\nCannot load image "x.jpg^M"\nSTB'),
        ('Cannot load image "x.jpg\n"\nSTB', 'Cannot load image "x.jpg^M"\n\nSTB'),
        ("a\nCouldn't open file: obj.names\r\n", "a\nCouldn't open file: obj.names^M"),
        ("a\r\nCouldn't open file: obj.names\r\n", "a\nCouldn't open file: obj.names"),
        ("a\ndog\r: 57%", "a\ndog^M: 57%"),
        ('Cannot load image "\ufeffx.jpg"', 'Cannot load image "\ufeffx.jpg"'),
        ("./darknet –dont_show", "./darknet –dont_show"),
        ("a\n4\r8\r12\nb", "a\n4\r8\r12\nb"),
        ("\x1b[H\x1b[J1/5: loss=17.0 hours left=-1.0\a\n 1: 16.9", "1: 16.9"),
        ("\x1b]2;1/6000: loss=20.1\a\x1b[1;37m1\x1b[0m: loss", "1: loss"),
        ("$ ./darkent\b \b\b \b\b \bnet", "$ ./darknet"),
        ('Script started on 2024-03-01 [COMMAND="make GPU=1" TERM="xterm"]', "$ make GPU=1"),
        ("Makefile:130：all 错误：‘x’", "Makefile:130: all 错误: 'x'"),
        (
            "Mon Dec 18 11:50:55 2017\n   42 | #include",
            "Mon Dec 18 11:50:55 2017\n   42 | #include",
        ),
        ("make | tee log", "make | tee log"),
    ],
)
def test_cleaning_keeps_the_clues(raw, clean):
    assert text_of(read(raw)) == clean


def test_powershells_error_record_leaves_only_the_line_that_tells_the_shell():
    lines = list(lines_of(read(powershell("GPU isn't used\nDone"))).values())
    assert lines == ["GPU isn't used", "At line:1 char:1", "Done"]


def test_lines_that_are_merely_of_one_length_are_not_joined():
    log = (REGION[:-1].rjust(120, "R") + "\n1: 26.07, 26.07 avg, 0.000000 rate\n") * 5
    assert text_of(read(log)) == log.strip()


def test_a_rejoined_line_is_numbered_where_it_began():
    error = "CUDA Error: no kernel image is available for execution on the device"
    assert lines_of(read(hard_wrapped(f"a\n{error}\nb", 50))) == {1: "a", 2: error, 4: "b"}


def test_a_wrapped_log_is_rejoined_across_blocks():
    lines = lines_of(read(hard_wrapped(NO_KERNEL * 1000, 80)))
    assert list(lines.values()) == list(lines_of(read(NO_KERNEL)).values()) * 1000
    assert max(lines) == hard_wrapped(NO_KERNEL, 80).count("\n") * 1000


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("It fails:\nCUDA Error: out of memory", {"mixed"}),
        ("# batch=1\n[net]\nbatch=64\n\n[yolo]\nclasses = 3\n", {"console"}),
        (REGION * 1000, {"console"}),
        ("# Title only", {"title"}),
    ],
    ids=["post", "cfg", "long log", "empty issue"],
)
def test_content_decides_the_kind(text, kinds):
    assert {passage.kind for passage in read(text, "issue.md")} == kinds


class Pipe(io.RawIOBase):
    """Hands over a little at a time, and cannot seek."""

    def __init__(self, pieces):
        self.pieces, self.rest = iter(pieces), b""

    def read(self, size):
        self.rest = self.rest or next(self.pieces, b"")
        data, self.rest = self.rest[:size], self.rest[size:]
        return data


@pytest.mark.parametrize(("end", "last_line"), [("\n", 300_001), (" ", 1)])
def test_memory_is_bounded_and_the_end_is_reached(end, last_line):
    pieces = [(REGION[:-1] + end).encode() * 500] * 600 + [b"CUDA Error: out of memory"]
    read(NO_KERNEL)  # Loads what is loaded once.
    tracemalloc.start()
    for last in read_passages([Source.from_stream("pipe", Pipe(pieces))]):
        assert len(last.text) <= 8 * limits.BLOCK_BYTES
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert lines_of([last])[last_line].endswith("CUDA Error: out of memory")
    assert peak < 8 * limits.MB


def test_a_zip_through_a_pipe_names_each_file_and_what_was_not_read():
    data = zipped({"a/log.txt": "Killed", "yolo.weights": NOISE, "__MACOSX/._log.txt": NOISE})
    items = list(read_passages([Source.from_stream("all.zip", Pipe([data]))]))
    assert (items[0].source, items[0].text) == ("all.zip/a/log.txt", "Killed")
    assert ["yolo.weights is a binary" in item.reason for item in unread_of(items)] == [True]


def test_only_the_first_files_of_an_archive_are_read():
    items = read(zipped({f"{number}.txt": "0 0.5 0.5 0.1 0.1" for number in range(99)}))
    assert len(items) == limits.ARCHIVE_FILES + 1
    assert items[-1].reason == "only the first 20 files of log were read"


def test_an_upload_is_capped_when_unpacked_but_the_users_own_file_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MB)
    path = tmp_path / "log.gz"
    path.write_bytes(gzip.compress(REGION.encode() * 20_000))
    assert len(lines_of(read_passages([Source.from_path(path)]))) == 20_000
    with pytest.raises(InputError, match="unpacks past the limit of 1 MB"):
        read(path.read_bytes())


def test_a_notebook_gives_its_commands_and_output_and_not_its_tutorial():
    stream = [{"text": ["CUDA Error: out of"]}, {"text": [" memory\n"]}]
    cells = [
        {"cell_type": "markdown", "source": "If you see Segmentation fault, restart."},
        {"source": ["# Killed? Retry.\n", "!./darknet detect"], "outputs": stream},
        {"source": "!never run", "outputs": [], "execution_count": None},
    ]
    (passage,) = read(json.dumps({"nbformat": 4, "cells": cells}), "a.ipynb")
    assert passage.source == "a.ipynb, cell 2"
    assert lines_of([passage]) == {2: "!./darknet detect", 3: "CUDA Error: out of memory"}
