"""The flags and subcommands that each fork reads, and the slips that people make in them."""

import difflib
import re
from collections.abc import Collection

FAMILIES = ("detector", "classifier", "yolo", "coco")
ACTIONS = ("train", "test", "demo", "map", "valid", "recall", "calc_anchors", "predict")
DASHES = "-–—−"
OF_DETECT = ("-thresh", "-ext_output", "-i", "-out", "-fullscreen", "-nogpu")  # The short form's.
FOR_TRAINING = ("-map", "-clear", "-gpus", "-show_imgs", "-mjpeg_port", "-chart", "-mAP_epochs")


def _table(flags: str) -> dict[str, bool]:
    """Whether each takes a value, which a final "=" marks."""
    return {flag.rstrip("="): flag.endswith("=") for flag in flags.split()}


_OF_PJREDDIE = _table("""
    -thresh= -hier= -c= -s= -i= -gpus= -out= -prefix= -clear -nogpu -fullscreen -w= -h= -fps= -avg=
""")
TAKES_VALUE = _OF_PJREDDIE | _table("""
    -dont_show -map -ext_output -save_labels -letter_box -show_imgs -show -benchmark
    -benchmark_layers -dontdraw_bbox -out_filename= -mjpeg_port= -json_port= -iou_thresh= -points=
    -num_of_clusters= -width= -height= -time_limit_sec= -chart= -avgframes= -json_file_output=
    -mAP_epochs= -http_post_host= -cuda_debug_sync -verbose -trace -log= -nms= -saveweights=
    -skipclasses= -nocolour -nocolor -heatmaps
""")


def _letters(word: str) -> str:
    return re.sub(r"[^a-z]", "", word.lower())


_BY_LETTERS = {_letters(flag): flag for flag in TAKES_VALUE} | {
    "threshold": "-thresh",
    "noshow": "-dont_show",
    "gpu": "-gpus",
}


def fork_has(fork: str | None, flag: str) -> bool:
    return fork != "pjreddie" or flag in _OF_PJREDDIE


def flag_meant_by(word: str) -> str | None:
    """The flag that the word is, or is a slip for."""
    letters = _letters(word)
    if word[:1] not in DASHES:  # Only one that nobody would call a file.
        return _BY_LETTERS.get(letters) if re.fullmatch(r"[a-z]+_[a-z]+|map|clear", word) else None
    return _BY_LETTERS.get(nearest(letters, _BY_LETTERS, 0.85) or "")


def nearest(word: str, known: Collection[str], cutoff: float = 0.7) -> str | None:
    if word in known:
        return word
    return next(iter(difflib.get_close_matches(word[:40].lower(), known, 1, cutoff)), None)
