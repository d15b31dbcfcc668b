"""Whether darknet could load an image, judged from its two ends: decoding would take hours."""

import os
import re
import stat
from typing import BinaryIO

_JPEG, _PNG = b"\xff\xd8\xff", b"\x89PNG"
_READ_BY_ALL = re.compile(rb"\xff\xd8\xff|\x89PNG|BM|GIF8|P[56]\s|8BPS|#\?R")
_READ_BY_OPENCV = re.compile(rb"II\*\0|MM\0\*|RIFF....WEBP|....jP  |P[1-47Ff]\s|v/1\x01", re.DOTALL)
_START_OF_SCAN = 0xDA

IMAGE_NAME = re.compile(r"(?i)\.(jpe?g|png|bmp|ppm|pgm|tiff?|webp|tga|gif|jfif)$")
OTHER_NAME = re.compile(r"(?i)\.(txt|xml|json|names|data|cfg|csv|db|ini|cache|DS_Store)$")

Fault = tuple[str, str]  # Its kind, and a few words on it.


def image_fault(path: str, with_opencv: bool) -> Fault | None:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):  # noqa: PTH116 (a Path costs too much here)
            return "unreadable", "not a file"
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            head = file.read(16)
            if _is_cut_short(file, head):
                return "unreadable", "cut short"
    except (FileNotFoundError, NotADirectoryError):
        return "missing", "no such file"
    except OSError as error:
        return "unreadable", (error.strerror or "cannot be read").lower()
    if not head:
        return "unreadable", "an empty file"
    if _READ_BY_ALL.match(head) or path.lower().endswith(".tga"):  # TGA has no signature.
        return None
    if _READ_BY_OPENCV.match(head):
        return None if with_opencv else ("format", "WebP, TIFF or another format for OpenCV only")
    return "unreadable", "not an image format that darknet reads"


def _is_cut_short(file: BinaryIO, head: bytes) -> bool:
    if not head.startswith((_JPEG, _PNG)):
        return False
    end = b"\xff\xd9" if head.startswith(_JPEG) else b"IEND"
    file.seek(max(file.seek(0, os.SEEK_END) - 16, 0))
    if end in file.read(16):
        return False
    # Cameras put more data after the end, and a thumbnail with its own end before the picture.
    file.seek(0)
    data = file.read()
    return data.find(end, _picture_start(data) if head.startswith(_JPEG) else 0) < 0


def _picture_start(jpeg: bytes) -> int:
    at = 2
    while at + 4 <= len(jpeg) and jpeg[at] == 0xFF and jpeg[at + 1] not in (_START_OF_SCAN, 0xFF):
        at += 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return at
