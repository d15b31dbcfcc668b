"""Makes a screenshot into what Tesseract reads best: large dark text on white."""

import io
import warnings
from itertools import pairwise

from PIL import Image, ImageChops, ImageFilter, ImageOps, UnidentifiedImageError

from triage.errors import InputError
from triage.intake.limits import IMAGE_PIXELS

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
LINE_HEIGHT = 40  # Pixels from one line of text to the next, after scaling.
_USUAL_LINE_HEIGHT = 16
_MOST_PIXELS_SCALED = 20_000_000
_LONGEST_SIDE = 30_000  # Tesseract's coordinates have 16 bits.
_BACKGROUND_CELL = 12
_FAINTEST_INK = 40
_MOST_INK = 0.4  # As a share of all pixels. Beyond it, the picture is a photo.


def prepared(name: str, data: bytes) -> Image.Image | None:
    """None if it cannot be a page of text."""
    ink = _ink(_opened(name, data))
    if not 0 < sum(ink.histogram()[_FAINTEST_INK:]) < _MOST_INK * ink.width * ink.height:
        return None
    ink = ImageOps.autocontrast(ink)
    line_height = _line_height(ink)
    _erase_borders(ink, line_height)
    _erase_cursor(ink, line_height)
    scale = min(
        LINE_HEIGHT / line_height,
        (_MOST_PIXELS_SCALED / (ink.width * ink.height)) ** 0.5,
        _LONGEST_SIDE / max(ink.size),
    )
    size = (max(round(ink.width * scale), 1), max(round(ink.height * scale), 1))
    return ImageOps.invert(ImageOps.expand(ink.resize(size, Image.Resampling.BICUBIC), 20))


def _opened(name: str, data: bytes) -> Image.Image:
    too_large = InputError(f"{name} has more than {IMAGE_PIXELS // 10**6} million pixels")
    try:
        with warnings.catch_warnings(action="ignore"):  # Our own limit is the lower one.
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > IMAGE_PIXELS:
                raise too_large
            upright = ImageOps.exif_transpose(image)
            return upright.convert("RGB")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (UnidentifiedImageError, OSError, SyntaxError, ValueError, EOFError) as error:
        raise InputError(f"{name} is a damaged image") from error


def _ink(image: Image.Image) -> Image.Image:
    """How far each pixel is from the background around it, so any theme and colour read alike."""
    coarse = image.resize(
        (image.width // _BACKGROUND_CELL * 3 + 1, image.height // _BACKGROUND_CELL * 3 + 1),
        Image.Resampling.NEAREST,
    )
    background = coarse.filter(ImageFilter.MedianFilter(11)).resize(
        image.size, Image.Resampling.NEAREST
    )
    difference = ImageChops.difference(image, background)
    red, green, blue = difference.split()
    strongest = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    # JPEG keeps brightness sharp and smears colour, yet red or blue text has little brightness.
    return ImageChops.lighter(difference.convert("L"), strongest.point(lambda level: level * 0.7))


def _erase_borders(ink: Image.Image, line_height: int) -> None:
    """A window's edge or scroll bar runs down the picture as no column of text does."""
    if ink.height > 10 * line_height:
        marked = ink.point(lambda level: 255 * (level > _FAINTEST_INK))
        shares = marked.resize((ink.width, ink.height // (10 * line_height)), Image.Resampling.BOX)
        borders = shares.point(lambda share: 255 * (share == 255))
        ink.paste(0, mask=borders.resize(ink.size, Image.Resampling.NEAREST))


def _erase_cursor(ink: Image.Image, line_height: int) -> None:
    """Alone on the last line, it would be read as part of the letter above it."""
    strong = ink.point(lambda level: 255 * (level > 128))
    *_, bottom = strong.getbbox() or (0,)
    last_line = strong.crop((0, bottom - line_height * 2 // 3, ink.width, bottom)).getbbox()
    if last_line and last_line[2] - last_line[0] < line_height * 0.7:
        ink.paste(0, (0, max(bottom - line_height, 0), ink.width, ink.height))


def _line_height(ink: Image.Image) -> int:
    """The shift at which the rows' darkness first repeats."""
    rows = list(ink.resize((1, ink.height), Image.Resampling.BOX).tobytes())[:2000]
    slopes = [below - above for above, below in pairwise(rows)]
    shifts = range(8, min(len(slopes), 100))
    likeness = {
        shift: sum(a * b for a, b in zip(slopes, slopes[shift:], strict=False)) for shift in shifts
    }
    best = max(likeness.values(), default=0)
    if best <= 0:
        return _USUAL_LINE_HEIGHT
    return next(shift for shift in shifts if likeness[shift] >= 0.6 * best)
