"""Times `triage doctor`, `fix` and `fix --undo` on a generated data set, as whole processes."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DOCTOR_SECONDS, FIX_SECONDS = 30, 60
FAULT_EVERY = 1000
# Doctor reads only an image's two ends, so what lies between them does not change the time.
IMAGE = b"\xff\xd8\xff\xda\0\2" + bytes(2000) + b"\xff\xd9"


def write_data_set(folder, images):
    numbers = random.Random(1)
    (folder / "obj").mkdir()
    (folder / "backup").mkdir()
    for image in range(images):
        ids = [numbers.randrange(80) for _ in range(7)] + [80] * (image % FAULT_EVERY == 0)
        places = (" ".join(f"{numbers.uniform(0.1, 0.9):.6f}" for _ in range(4)) for _ in ids)
        boxes = (f"{class_id} {place}\n" for class_id, place in zip(ids, places, strict=True))
        (folder / f"obj/{image}.txt").write_text("".join(boxes))
        (folder / f"obj/{image}.jpg").write_bytes(IMAGE)
    (folder / "train.txt").write_text("".join(f"obj/{image}.jpg\n" for image in range(images)))
    (folder / "obj.names").write_text("".join(f"class{number}\n" for number in range(80)))
    (folder / "obj.data").write_text(
        "classes=80\ntrain=train.txt\nnames=obj.names\nbackup=backup\n"
    )


def timed(folder, *arguments):
    os.sync()  # The files that we have just written are not its work.
    command, start = [sys.executable, "-m", "triage", *arguments], time.perf_counter()
    printed = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout
    return time.perf_counter() - start, printed


def labels_in(folder):
    return {path: path.read_bytes() for path in folder.glob("obj/*.txt")}


def time_doctor(folder, images):
    seconds, printed = timed(folder, "doctor", "obj.data", "--format", "json")
    planted = len(range(0, images, FAULT_EVERY))
    found = any(f": {planted:,}." in each["summary"] for each in json.loads(printed)["diagnoses"])
    print(f"doctor: {images:,} images in {seconds:.1f} s; the {planted} faults found: {found}")
    return found and seconds < DOCTOR_SECONDS


def time_fix(folder):
    sound = labels_in(folder)
    with_commas = {path: content.replace(b".", b",") for path, content in sound.items()}
    for path, content in with_commas.items():
        path.write_bytes(content)
    seconds, _ = timed(folder, "fix", "--yes", "obj.data")
    mended = labels_in(folder) == sound
    print(f"fix: {len(sound):,} label files in {seconds:.1f} s; all mended: {mended}")
    undo_seconds, _ = timed(folder, "fix", "--undo", "--yes")
    restored = labels_in(folder) == with_commas
    print(f"fix --undo: {undo_seconds:.1f} s; all restored: {restored}")
    return mended and restored and seconds < FIX_SECONDS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, default=100_000)
    images = parser.parse_args().images
    with tempfile.TemporaryDirectory() as folder:
        write_data_set(Path(folder), images)
        return int(not all([time_doctor(Path(folder), images), time_fix(Path(folder))]))


if __name__ == "__main__":
    sys.exit(main())
