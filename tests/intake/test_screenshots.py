import io
import random
import shutil

import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from tests.intake.manglers import hard_wrapped
from tests.intake.samples import NO_KERNEL, read, text_of
from triage.engine.rules.shipped import shipped_rules
from triage.errors import InputError
from triage.intake.passages import read_passages
from triage.intake.screenshots.false_confidence import with_doubts
from triage.intake.screenshots.gaps import with_narrow_gaps
from triage.intake.screenshots.misreadings import mended_line, mended_word
from triage.intake.screenshots.tesseract import Word
from triage.intake.source import Post, Source
from triage.pipeline import assess_sources

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")


def saved(image, format="PNG"):
    file = io.BytesIO()
    image.save(file, format)
    return file.getvalue()


def screenshot(text, ink="white", paper="black", format="PNG", columns=110):
    try:
        font = ImageFont.truetype("DejaVuSansMono.ttf", 15)
    except OSError:
        pytest.skip("needs the DejaVu fonts")
    size = (round(font.getlength("M") * columns) + 10, 20 * text.count("\n") + 30)
    image = Image.new("RGB", size, paper)
    ImageDraw.Draw(image).text((5, 5), text, ink, font)
    return saved(image, format)


@needs_tesseract
@pytest.mark.parametrize(
    ("ink", "paper", "format"),
    [("white", "#300a24", "PNG"), ("black", "white", "JPEG"), ("#ff5555", "black", "WEBP")],
)
def test_a_screenshot_is_diagnosed_like_its_text(ink, paper, format):
    source = Source.from_bytes("shot", screenshot(NO_KERNEL, ink, paper, format))
    assessment = assess_sources([source], shipped_rules())
    assert assessment.diagnoses[0].cause == "gpu-arch-not-compiled"
    assert assessment.diagnoses[0].evidence[0].origin == "image"
    assert assessment.report.images_read == ["shot"]


@needs_tesseract
def test_lines_that_reach_the_windows_edge_are_rejoined():
    text = text_of(read(screenshot(hard_wrapped(NO_KERNEL, 64), columns=64)))
    assert "no kernel image is available for execution on the device" in text


@needs_tesseract
def test_a_chart_yields_nothing():
    assert read(screenshot("current avg loss = -nan    iteration = 400\nIteration number")) == []


def test_a_photo_is_unread_and_named_where_it_was_linked():
    photo = Image.frombytes("RGB", (300, 200), random.Random(0).randbytes(300 * 200 * 3))
    post = Post("\n![dog.png](https://a/b)", downloads={"https://a/b": saved(photo)})
    (unread,) = read_passages([Source("issue", post)])
    assert (unread.kind, unread.reason) == ("screenshot", "dog.png shows no console text")


def test_without_tesseract_the_error_says_how_to_install_it(monkeypatch):
    image = screenshot(NO_KERNEL)
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    with pytest.raises(InputError, match="apt install tesseract-ocr"):
        read(image)
    post = Post("![a](https://a/b)", downloads={"https://a/b": image})
    assert [item.kind for item in read_passages([Source("issue", post)])] == ["screenshot"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (saved(Image.new("1", (6000, 5000))), "more than 25 million pixels"),
        (saved(Image.effect_noise((99, 99), 50))[:500], "is a damaged image"),
        (b"\xff\xd8\xff" + bytes(11 * 2**20), "an image of more than 10 MB"),
    ],
    ids=["pixels", "damage", "bytes"],
)
def test_limits(data, reason):
    with pytest.raises(InputError, match=reason):
        read(data)


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ("0penCV", "Opencv"),
        ("nvec", "nvcc"),
        ("keme1", "kernel"),
        ("CUDNN_STATUS_BAD_PARAM", "CUDNN_STATUS_BAD_PARAM"),
        ("@.0O1,", "0.001,"),
        ("‘@'", "'0'"),
        ("4l6", "4\ufffd6"),
        ("[convolutionnal]", "[convolutionnal]"),
        ("obj/im2col.o", "obj/im2col.o"),
        ("-Iinclude/", "-Iinclude/"),
    ],
)
def test_misreadings_are_mended_and_real_typos_are_not(seen, meant):
    assert mended_word(Word(seen, (99,) * len(seen), 0, 0, 0), in_table=False) == meant


def test_a_digit_that_tesseract_doubts_is_withheld():
    assert mended_word(Word("750,", (99, 80, 99, 80), 0, 0, 0), in_table=False) == "7\ufffd0,"


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ('"Cc', "^C"),
        ("make: **x* [all] Error 2", "make: *** [all] Error 2"),
        ("11225 03:08:46.9 net.cpp", "I1225 03:08:46.9 net.cpp"),
        (
            "3 conv 16 txt /t 3x 3x 8 -> 3x 3x 16",
            "3 conv 16 \ufffdx\ufffd/\ufffd 3x 3x 8 -> 3x 3x 16",
        ),
    ],
)
def test_symbols_are_mended(seen, meant):
    assert mended_line(seen) == meant


@needs_tesseract
def test_print_too_small_for_its_zeros_gives_no_wrong_version():
    small = Image.open(io.BytesIO(screenshot(NO_KERNEL)))
    small = small.resize((small.width * 2 // 3, small.height * 2 // 3))
    assessment = assess_sources([Source.from_bytes("shot", saved(small, "JPEG"))], shipped_rules())
    assert assessment.report.images_read == ["shot"]
    assert assessment.environment["cuda_runtime"] in (None, "11.4")
    assert assessment.environment["compute_capability"] in (None, "5.0")


def test_blurred_zeros_put_every_round_digit_in_doubt():
    words = [Word("608", (99, 97, 99), 0, 60, 0), Word("816", (97, 99, 99), 80, 140, 0)]
    (row,) = with_doubts([words], pitch=20)
    assert [mended_word(word, False) for word in row] == ["\ufffd0\ufffd", "\ufffd1\ufffd"]


def test_a_number_with_more_digits_than_fit_is_withheld():
    ((word,),) = with_doubts([[Word("4146", (99,) * 4, 0, 56, 0)]], pitch=20)
    assert mended_word(word, False) == "\ufffd" * 4


@pytest.mark.parametrize(("confidence", "meant"), [(90, "capability"), (99, "capabilaty")])
def test_one_letter_is_guessed_only_where_tesseract_was_unsure(confidence, meant):
    assert mended_word(Word("capabilaty", (confidence,) * 10, 0, 0, 0), False) == meant


def test_wide_gaps_are_narrowed_and_an_underscore_moves_with_its_line():
    picture = Image.new("L", (400, 100), 255)
    for box in [(20, 20, 40, 50), (300, 20, 320, 50), (322, 54, 340, 57)]:
        picture.paste(0, box)
    narrowed, (band,) = with_narrow_gaps(picture)
    assert band.narrowed_by == 223
    assert ImageOps.invert(narrowed).getbbox() == (20, 20, 340 - 223, 57)
