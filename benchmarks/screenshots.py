"""Does a screenshot of a failing log get the same first diagnosis as its text?

    python benchmarks/screenshots.py FOLDER

FOLDER holds logs and a labels.jsonl of {"file": ..., "cause": ...}. The last screenful of each log
whose cause is not "none" is drawn, or shown in a real xterm, in styles taken in turn.
Needs Tesseract, Xvfb, xterm, and the DejaVu, Liberation, Hack, Inconsolata and Noto fonts.
"""

import argparse
import io
import json
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageGrab

from triage.engine.rules.shipped import shipped_rules
from triage.intake.console.control_codes import plain_text
from triage.intake.source import Source
from triage.pipeline import assess_sources

ROWS = 30


@dataclass(frozen=True)
class Style:
    font: str
    pixels: int
    ink: str
    paper: str
    columns: int
    format: str = "PNG"
    scale: float = 1
    xterm: bool = False

    def __str__(self) -> str:
        maker = "xterm" if self.xterm else "drawn"
        return (
            f"{maker}, {self.font} {self.pixels} px, {self.ink} on {self.paper}, "
            f"{self.columns} columns, {self.format} x{self.scale}"
        )


STYLES = (
    Style("DejaVu Sans Mono", 14, "#ffffff", "#300a24", 120),
    Style("Liberation Mono", 13, "#000000", "#ffffff", 140),
    Style("Hack", 15, "#cccccc", "#0c0c0c", 120, "JPEG"),
    Style("Inconsolata", 17, "#657b83", "#fdf6e3", 100, "WEBP"),
    Style("Noto Mono", 24, "#eeedf0", "#012456", 120, "JPEG", 0.6),
    Style("DejaVu Sans Mono", 12, "#33ff33", "#000000", 160, "PNG", 1.5),
    Style("DejaVu Sans Mono", 15, "#d0d0d0", "#1e1e1e", 80, xterm=True),
    Style("Liberation Mono", 16, "#000000", "#ffffff", 132, xterm=True),
)


def overprinted(line: str) -> str:
    shown = ""
    for piece in line.expandtabs().split("\r"):
        shown = piece + shown[len(piece) :]
    return shown


def last_screenful(log: str, columns: int) -> tuple[list[str], str]:
    """The rows that a terminal would show, and their text without the wrapping."""
    lines = map(overprinted, plain_text(log).replace("^M", "\r").rstrip().split("\n"))
    rows = [
        (line[start : start + columns], start + columns >= len(line))
        for line in lines
        for start in range(0, len(line) or 1, columns)
    ][-ROWS:]
    return [row for row, _ in rows], "".join(row + "\n" * ends for row, ends in rows)


def draw(rows: list[str], style: Style) -> Image.Image:
    path = subprocess.check_output(["fc-match", "-f", "%{file}", style.font], text=True)
    font = ImageFont.truetype(path, style.pixels, layout_engine=ImageFont.Layout.BASIC)
    pitch = round(style.pixels * 1.2)
    size = (round(font.getlength("M") * style.columns) + 12, pitch * ROWS + 12)
    image = Image.new("RGB", size, style.paper)
    for number, row in enumerate(rows):
        ImageDraw.Draw(image).text((6, 6 + number * pitch), row, style.ink, font)
    return image


@contextmanager
def virtual_display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def capture(text: str, style: Style, display: str) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "text").write_text(text, encoding="utf-8")
        command = ["xterm", "-display", display, "-u8", "-fg", style.ink, "-bg", style.paper]
        command += ["-fa", f"{style.font}:pixelsize={style.pixels}"]
        command += ["-geometry", f"{style.columns}x{ROWS + 1}+0+0"]
        command += ["-e", "sh", "-c", "cat text; sleep 0.5; touch shown; read line"]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as window:
            while window.poll() is None and not Path(folder, "shown").exists():
                time.sleep(0.1)
            screen = ImageGrab.grab(xdisplay=display)
            window.terminate()
    return screen.crop(screen.getbbox())


def saved(image: Image.Image, style: Style) -> bytes:
    size = (round(image.width * style.scale), round(image.height * style.scale))
    file = io.BytesIO()
    image.resize(size, Image.Resampling.LANCZOS).save(file, style.format, quality=75)
    return file.getvalue()


def first_diagnosis(source: Source) -> str | None:
    diagnoses = assess_sources([source], shipped_rules()).diagnoses
    return diagnoses[0].cause if diagnoses else None


def outcome(from_text: str | None, from_image: str | None) -> str:
    if from_image == from_text:
        return "same" if from_text else "neither"
    return "wrong" if from_image else "missed"


def summary(counts: Counter[str]) -> str:
    diagnosed = counts.total() - counts["neither"]
    return (
        f"same {counts['same']}/{diagnosed} ({counts['same'] / max(diagnosed, 1):.1%}), "
        f"wrong {counts['wrong']}, no diagnosis from either {counts['neither']}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--each", type=int, default=2, help="styles for each log")
    parser.add_argument("--first-style", type=int, default=0, help="another value, other pairings")
    parser.add_argument("--keep", type=Path, help="a folder for the images and their text")
    options = parser.parse_args()
    labels = map(json.loads, (options.folder / "labels.jsonl").read_text().splitlines())
    names = [label["file"] for label in labels if label["cause"] != "none"]
    by_style: dict[Style, Counter[str]] = defaultdict(Counter)
    with virtual_display() as display:
        for turn, name in enumerate(name for name in names for _ in range(options.each)):
            number = (options.first_style + turn) % len(STYLES)
            style = STYLES[number]
            log = (options.folder / name).read_bytes().decode(errors="replace")
            rows, text = last_screenful(log, style.columns)
            image = saved(
                capture(text, style, display) if style.xterm else draw(rows, style), style
            )
            if options.keep:
                (options.keep / f"{name}.{number}.{style.format.lower()}").write_bytes(image)
                (options.keep / f"{name}.{number}.txt").write_text(text, encoding="utf-8")
            from_text = first_diagnosis(Source.from_text(name, text))
            from_image = first_diagnosis(Source.from_bytes(name, image))
            by_style[style][outcome(from_text, from_image)] += 1
            if from_image != from_text:
                print(f"{name}, style {number}: text {from_text}, image {from_image}", flush=True)
    for style in STYLES:
        print(f"{style}: {summary(by_style[style])}")
    print(f"All: {summary(sum(by_style.values(), Counter()))}")


if __name__ == "__main__":
    main()
