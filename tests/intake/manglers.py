"""What happens to a log between the terminal and the issue. Each takes text and gives a file."""

import gzip
import html
import io
import json
import tarfile
import textwrap
import zipfile


def each_line(change):
    return lambda text: "".join(f"{change(line)}\n" for line in text.splitlines()).encode()


def hard_wrapped(text, width):
    cut = (
        line[at : at + width]
        for line in text.splitlines()
        for at in range(0, len(line) or 1, width)
    )
    return "\n".join(cut) + "\n"


def powershell(text):
    """As `.\\darknet.exe ... 2>&1 > log.txt` saves it: the first line becomes an error record."""
    first, _, rest = text.partition("\n")
    record = [
        f".\\darknet.exe : {first}",
        "At line:1 char:1",
        "+ .\\darknet.exe detector train obj.data obj.cfg 2>&1 > log.txt",
        "+ ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~",
        f"    + CategoryInfo          : NotSpecified: ({first[:30]}:String) [], RemoteException",
        "    + FullyQualifiedErrorId : NativeCommandError",
        " ",
    ]
    wrap = textwrap.TextWrapper(119, break_on_hyphens=False, drop_whitespace=False).wrap
    rows = [row for line in [*record, *rest.splitlines()] for row in wrap(line) or [""]]
    return "\r\n".join([*rows, ""]).encode("utf-16")


def script_capture(text):
    start = 'Script started on 2024-03-01 10:00:00+00:00 [TERM="xterm" TTY="/dev/pts/0"]\n'
    end = '\nScript done on 2024-03-01 10:01:00+00:00 [COMMAND_EXIT_CODE="1"]\n'
    return (start + "\x1b[?2004h\x1b]0;~/darknet\a" + text.replace("\n", "\r\n") + end).encode()


def notebook(text):
    output = {"output_type": "stream", "name": "stdout", "text": text.splitlines(keepends=True)}
    cell = {"cell_type": "code", "source": [], "outputs": [output], "execution_count": 1}
    return json.dumps({"cells": [cell], "nbformat": 4}).encode()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def tarred(text):
    file, member = io.BytesIO(), tarfile.TarInfo("log.txt")
    member.size = len(text.encode())
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(text.encode()))
    return file.getvalue()


# These keep every line, and its number.
EXACT = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-16 big-endian": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "crlf twice": lambda text: text.replace("\n", "\r\r\n").encode(),
    "bare cr": lambda text: text.replace("\n", "\r").encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "word processor": lambda text: (
        text.replace("'", "’").replace(' "', " “").replace('"', "”").encode("cp1252", "replace")
    ),
    "full-width colons": lambda text: text.replace(": ", "： ").encode(),
    "entities": lambda text: html.escape(text).encode(),
    "coloured": each_line(lambda line: f"\x1b[1;31m{line[:9]}\x1b[0m\x1b[K{line[9:]}"),
    "colour codes pasted": each_line(lambda line: f"[1;37m{line}[0m"),
    "quoted": each_line(lambda line: f"> {line}"),
    "quoted deeply": each_line(lambda line: f"> > >> {line}"),
    "iso times": each_line(lambda line: f"2024-03-01T10:00:00.123456789Z {line}"),
    "bracketed times": each_line(lambda line: f"[2024-03-01 10:00:00] {line}"),
    "journal": each_line(lambda line: f"Mar  1 10:00:00 box darknet[812]: {line}"),
    "compose": each_line(lambda line: f"darknet-1  | {line}"),
    "compose with times": each_line(lambda line: f"trainer  | 2024-03-01T10:00:00.1Z {line}"),
    "msbuild": each_line(lambda line: f"1>{line}"),
    "docker's json": each_line(lambda line: json.dumps({"log": f"{line}\n", "stream": "stdout"})),
    "bytes by line": each_line(lambda line: repr(f"{line}\n".encode())),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": lambda text: zipped({"log.txt": text}),
    "tar.gz": tarred,
}
# These keep what the log says.
LOOSE = {
    "fenced": lambda text: f"```\n{text}\n```\n".encode(),
    "flattened": lambda text: " ".join(text.splitlines()).encode(),
    "wrapped at 80": lambda text: hard_wrapped(text, 80).encode(),
    "wrapped at 60": lambda text: hard_wrapped(text, 60).encode(),
    "wrapped at 120": lambda text: hard_wrapped(text, 120).encode(),
    "bytes": lambda text: repr(text.encode()).encode(),
    "a failed process": lambda text: f"Result(code=1, stderr={text.encode()!r})\n".encode(),
    "e-mail": each_line(lambda line: textwrap.fill(line, 72, break_long_words=False)),
    "quoted e-mail": each_line(
        lambda line: textwrap.indent(textwrap.fill(line, 76, break_long_words=False), "> ")
    ),
    "powershell": powershell,
    "script": script_capture,
    "notebook": notebook,
}
