"""Removes what the reporter did not write: issue templates, their sample log, and empty fields."""

import re

# Each prompt of AlexeyAB's and hank-ai's templates, in every version, by its first and last words.
# A reporter's answer on the same line stays.
_PROMPTS = (
    "Read the recommendations … a Feature.",
    "If you want to report a bug … provide:",
    "description of a bug",
    "what command do you use?",
    "do you use Win/Linux/Mac?",
    "attach screenshot of a bug … in terminal",
    "in what cases a bug … which not?",
    "if possible, specify date … this bug",
    "show such screenshot with info",
    "If something doesn't work … screenshots:",
    "screenshots of your issue",
    "screenshots with such information",
    "If you do not get an answer … label%3ASolved",
    "If you have an issue with training … low accuracy:",
    "Training issue - no-detections … low accuracy",
    "read FAQ: … asked-questions",
    "what dataset do you use?",
    "what Loss and mAP … get?",
    "show chart.png … mAP",
    "check your dataset - run … bounded boxes?",
    "rename your cfg-file … message here",
    "show content of generated … they exist",
    "Read `How to train … README.md",
    "For Feature-request:",
    "describe your feature … possible",
    "provide link to the paper … it exist",
    "attach chart/table … improvement",
    "To report a bug, please … following:",
    "the output of the `darknet version` command",
    "the exact command you ran",
    "the operating system you are using",
    "If relevant, please attach … the problem.",
    "Please describe the feature … possible.",
    "Provide links to the paper … it exist.",
    "If you have a question, please … github issue.",
    "Asking on the discord … reply.",
    "Asking on the discord … quicker.",
    "You can get to the Darknet/YOLO … here:",
    "The Darknet/YOLO discord may … discussions:",
    "In August 2025, the Darknet/YOLO … contents",
    "For quicker replies … of Github.",
    "Additionally, you may find … darknet_faq/",
)
_PROMPT = re.compile(
    "|".join(
        ".{0,220}?".join(map(re.escape, prompt.split(" … "))).replace("`", "`?")
        for prompt in _PROMPTS
    )
)


def _loosely(text: str) -> str:
    return r"\s*+".join(map(re.escape, text.split()))


_SAMPLE_COMMAND = "./darknet detector test cfg/coco.data cfg/yolov4.cfg yolov4.weights data/dog.jpg"
_SAMPLE_BANNER = "CUDA-version: 10000 (10000), cuDNN: 7.4.2, CUDNN_HALF=1, GPU count: 1"
_SAMPLE_GPU = "0 : compute_capability = 750, cudnn_half = 1, GPU: GeForce RTX 2070"
_SAMPLE_REST = (
    "net.optimized_memory = 0",
    "mini_batch = 1, batch = 8, time_steps = 1, train = 0",
    "layer filters size/strd(dil) input output",
    "0 conv 32 3 x 3/ 1 608 x 608 x 3 -> 608 x 608 x 32 0.639 BF",
)
_SAMPLE = re.compile(
    rf"(?P<command>{_loosely(_SAMPLE_COMMAND)}\s*+)?{_loosely(_SAMPLE_BANNER)}\s*+"
    rf"(?:CUDNN_HALF=1\s*+)?{_loosely('OpenCV version: 4.2.0')}\s*+{_loosely(_SAMPLE_GPU)}"
    + "".join(rf"(?:\s*+{_loosely(line)})?+" for line in _SAMPLE_REST)
)
# The sample stops at layer 0. A real run on the same set-up goes on.
_RUN_GOES_ON = re.compile(r"\s*(?:SUPER|Ti\b|mini_batch|\d+\s+(?:conv|Create|CUDA|cuDNN))")

_BARE_NUMBER = re.compile(r"^ ?(?:\d\.|/) *$", re.MULTILINE)
_EMPTY_FIELD = re.compile(r"^(?:### .*\n\s*\n)?_No response_ *$", re.MULTILINE)
_UNTICKED = re.compile(r"^ {0,8}[-*] \[ \] .*", re.MULTILINE)
_NUMBER_FIELD = re.compile(r"^### (.{1,40})\n\n(v?\d.{0,30})$", re.MULTILINE)


def without_templates(text: str) -> str:
    text, prompts = _PROMPT.subn("", text)
    if prompts:
        text = _BARE_NUMBER.sub("", text)
    if "RTX 2070" in text:
        text = _SAMPLE.sub(lambda found: _without_sample(found, prompts > 0), text)
    text = _UNTICKED.sub("", _EMPTY_FIELD.sub(blank, text))
    return _NUMBER_FIELD.sub(r"\n\n\1: \2", text)  # An issue form's "CUDA version" and "11.4".


def blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _without_sample(found: re.Match[str], in_template: bool) -> str:
    is_sample = in_template or found["command"]
    return (
        blank(found)
        if is_sample and not _RUN_GOES_ON.match(found.string, found.end())
        else found[0]
    )
