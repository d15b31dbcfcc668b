"""A sound project that trains in seconds: red boxes and blue balls, and a very small network."""

import random
from pathlib import Path

from PIL import Image, ImageDraw

SIDE = 64
IMAGES = 24  # To train on.
HELD_BACK = 8
NAMES = ("box", "ball")
ITERATIONS = 23
DATA = """classes = 2
train = data/train.txt
valid = data/valid.txt
names = data/obj.names
backup = backup
"""
_NET = f"""[net]
batch=8
subdivisions=1
width={SIDE}
height={SIDE}
channels=3
momentum=0.9
decay=0.0005
learning_rate=0.001
burn_in=10
max_batches={ITERATIONS}
policy=steps
steps=5000,6000
scales=.1,.1
"""


def make_project(folder: Path) -> None:
    for name in ("cfg", "backup", "data/obj"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    chance = random.Random(1)
    images = [f"data/obj/img{number}.jpg" for number in range(1, IMAGES + HELD_BACK + 1)]
    for number, image in enumerate(images):
        _draw(folder / image, number % 2, chance)
    (folder / "data/train.txt").write_text("".join(f"{image}\n" for image in images[:IMAGES]))
    (folder / "data/valid.txt").write_text("".join(f"{image}\n" for image in images[IMAGES:]))
    (folder / "data/obj.names").write_text("".join(f"{name}\n" for name in NAMES))
    (folder / "data/obj.data").write_text(DATA)
    (folder / "cfg/obj.cfg").write_text(_cfg())


def _draw(path: Path, kind: int, chance: random.Random) -> None:
    size = chance.randrange(20, 36, 2)
    left, top = (chance.randrange(2, SIDE - size - 2) for _ in range(2))
    image = Image.new("RGB", (SIDE, SIDE), "gray")
    canvas, corners = ImageDraw.Draw(image), (left, top, left + size, top + size)
    (canvas.ellipse if kind else canvas.rectangle)(corners, "blue" if kind else "red")
    image.save(path)
    box = (left + size / 2, top + size / 2, size, size)
    path.with_suffix(".txt").write_text(f"{kind} {' '.join(f'{v / SIDE:.6f}' for v in box)}\n")


def _cfg() -> str:
    sections = [_NET]
    for filters in (8, 16, 16, 32, 32):
        sections += [_convolution(filters), "[maxpool]\nsize=2\nstride=2\n"]
    sections += [
        _convolution(32),
        *_head("3,4,5"),
        "[route]\nlayers=-3\n",
        "[upsample]\nstride=2\n",
    ]
    sections += ["[route]\nlayers=-1,8\n", _convolution(32), *_head("0,1,2")]
    return "\n".join(sections)


def _convolution(filters: int) -> str:
    settings = f"batch_normalize=1\nfilters={filters}\nsize=3\nstride=1\npad=1\nactivation=leaky"
    return f"[convolutional]\n{settings}\n"


def _head(mask: str) -> list[str]:
    anchors = "20,20, 26,26, 32,32, 44,44, 52,52, 60,60"
    return [
        "[convolutional]\nsize=1\nstride=1\npad=1\nfilters=21\nactivation=linear\n",
        f"[yolo]\nmask={mask}\nanchors={anchors}\nclasses=2\nnum=6\njitter=.1\n"
        "ignore_thresh=.7\ntruth_thresh=1\nrandom=0\n",
    ]
