"""The circumstances of a failure, as people word them. Signals ask whether each was said."""

import re

# ---- What the post is about

BUILDING = re.compile(r"\b(compil(e|ing|ation)|build(ing)?|make|cmake)\b", re.IGNORECASE)
GPU_OR_CRASH = re.compile(
    r"gpu|cuda|cudnn|cublas|nvidia|nvcc|segmentation|crash|core dump", re.IGNORECASE
)
# A wrapper's command line, or `make` named in passing.
OTHER_COMMAND = re.compile(
    r"\.(cfg|prototxt)\S{0,3} \S{0,200}\.(weights|names|caffemodel)|roslaunch |darknet_\d\d_"
    r"|\b(and|run|ran|running|type|sudo|then) [`'\"]?make\b(?! (it|a|the|sure)\b)"
    r"|darknet detector -"
)
POOR_RESULTS = re.compile(
    r"(\bno|\bnot|n't|\bwithout|\bzero|\bnever|\bcannot)\b[^.\n]{0,30}"
    r"\b(detect(s|ed|ing|ions?)?|predictions?|box(es)?)\b|detects? nothing|nothing is detected"
    r"|[检测别]不[到出]|没有(检测)?(结果|框)",
    re.IGNORECASE,
)
TRAINING = re.compile(r"\btrain(ing)?\b", re.IGNORECASE)

# ---- Where and when it fails

OTHER_FRAMEWORK = re.compile(r"tensorflow|torch|tensorrt|keras|darkflow|ultralytics", re.IGNORECASE)
HOST_PROGRAM = re.compile(
    r"\bzed|python|\.py\b|wrapper|\b(lib)?darknet\.so|dll\b|\bros\b|_ros|\bunity\b|c#|flask|django"
    r"|\b(my|our) (own )?(c\+\+ )?(app|application|program|code|project)\b|Try to load cfg",
    re.IGNORECASE,
)
THREADS = re.compile(
    r"multi-? ?thread|threading|std::thread|qthread|thread ?pool|\bthread ?[12]\b|多线程"
    r"|\b(two|2|multiple|several|different|separate|second|each|main|child|worker|background)"
    r" threads?\b|\b(call|detect|predict)\w* (\w+ ){0,2}(from|in) (another|a new) thread",
    re.IGNORECASE,
)
FAILING = re.compile(r"memory|oom|error|fail|crash|cuda|n'?o?t\b", re.IGNORECASE)
ASKING_MORE = re.compile(
    r"(bigger|larger|higher|increas|rais)[^.]{0,30}(batch|size|resolution)"
    r"|(smaller|lower|decreas|reduc)[^.]{0,20}subdivision|\botherwise\b",
    re.IGNORECASE,
)
AT_MAP_PASS = re.compile(
    r"\b(when|while|during|at|in|on|after|before|first|starts?)\b[^.\n]{0,30}"
    r"((calculat|comput|evaluat)\w* (of )?(the )?mAP\b|\bmAP%? (is |calc|comput|eval|pass|step))"
    r"|without (the )?`?-map\b[^.\n]{0,30}\b(fine|works?|ok|no (error|problem))"
    r"|\b(fine|works?|ok)\b[^.\n]{0,30}without (the )?`?-map\b"
    r"|\bonly\b[^.\n]{0,40}(?<!\w)-map\b|\b(remov|dropp)\w+ (the )?`?-map\b|计算 ?mAP",
    re.IGNORECASE,
)
# A title that pastes the command names -map without blaming it.
MAP_IN_TITLE = re.compile(
    r"(?!.*(detector |without|feature map))(?=.*(error|crash|fail|cudnn)).*\bmAP\b", re.IGNORECASE
)
AT_BURN_IN = re.compile(r"\b1,?000(th)? iter|\biter\w* #?1,?000\b", re.IGNORECASE)

# ---- Their network

SIZE_AFTER_WORDS = re.compile(
    r"(?:width\W{1,3}(?:and\W)?height|height\W{1,3}(?:and\W)?width|(?:network|input) "
    r"(?:size|resolution)|(?:chang|increas|set)\w* (?:the )?resolution)\b[^.\n]{0,40}?"
    r"(?:\bto|\bas|=)\W{1,3}(\d{3,4})(?:\s?[x×*,]\s?(\d{3,4}))?\b",
    re.IGNORECASE,
)
SIZE_BEFORE_WORDS = re.compile(
    r"\b(\d{3,4})\s?[x×*]\s?(\d{3,4}) (?:as |for )?(?:the |my )?(?:network|input) (?:size|res)",
    re.IGNORECASE,
)
LAYERS_EDITED = re.compile(
    r"\b(?:add|remov|delet|insert|prun|concatenat)(?:ed|ing)\b[^.\n]{0,40}\b(?:layer|route|head)"
    r"|\bmodif\w+ (?:the )?(?:\S+ )?(?:architecture|backbone|structure)",
    re.IGNORECASE,
)
SUBDIVISIONS_TRIED = re.compile(
    r"(?<!try to set )\bsubdivisions?(?: is| was| to| already| at| ?=){1,3} ?(\d{1,3})\b",
    re.IGNORECASE,
)
_CLASSES_IN_WORDS = re.compile(
    r"\b(\d{1,4}|one|single|two|three|four|five)[ -](?:object )?class(?:es)?\b", re.IGNORECASE
)
_NUMBERS = {"one": 1, "single": 1, "two": 2, "three": 3, "four": 4, "five": 5}


def class_count(text: str) -> int | None:
    """The number of classes, if the text gives only one."""
    counts = {_NUMBERS.get(word.lower()) or int(word) for word in _CLASSES_IN_WORDS.findall(text)}
    return counts.pop() if len(counts) == 1 else None
