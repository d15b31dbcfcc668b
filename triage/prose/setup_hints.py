"""Infers the system, the fork and the build tool from paths, prompts and names."""

import re
from collections.abc import Iterable

from triage.model.report import Evidence, Fact, FactName, Facts, Message, Report
from triage.patterns.keywords import Guarded
from triage.prose.other_setups import without_other_setups

Signs = dict[FactName, list[tuple[str, Guarded]]]


def _signs(*signs: tuple[str, str]) -> list[tuple[str, Guarded]]:
    """A fact's values from the surest sign to the least sure. Patterns are for lower case."""
    return [(value, Guarded(pattern)) for value, pattern in signs]


_SHOWN: Signs = {
    "platform": _signs(
        ("colab", r"colab|/content/|/mydrive|gdrive|!\./|!make"),
        ("jetson", r"jetson|(?<!in)tegra(?! tx)|jetpack|xavier|\borin\b|\btx[12]\b|\btk1\b|\bl4t"),
        ("raspberry-pi", r"raspberry|raspbian|raspi|\brpi|/home/pi/|\bpi ?[345]\b"),
        ("wsl", r"\bwsl|subsystem for linux|/mnt/c/"),
        ("docker", r"docker"),
    ),
    "os": _signs(
        ("macos", r"\.dylib|homebrew|/cellar/|xcode|dyld|abort trap|for architecture (x86|arm)"),
        ("windows", r"mingw|msys"),
        ("linux", r"bash: .{0,40}\.exe: "),  # A command from a guide for Windows.
        ("windows", r"\b[a-z]:[\\/](?!/)|\.exe\b|\.dll\b|vcxproj|\bmsb\d|\blnk\d|\\src\\"),
        ("linux", r"/home/(?!pjreddie)|/content/|\.so\b|linux-gnu|/root/|/media/|@[\w.-]+:[~/]"),
        ("macos", r"(?<!:)/users/"),
        ("linux", r"core dumped|核心已转储|assertion [`'].{1,200}' failed|gtk-warning"),
    ),
    "build_system": _signs(
        ("vcpkg", r"vcpkg(?! not found)|build\.ps1"),
        ("cmake", r"cmake|build_release|build\.sh"),
        ("msvc", r"vcxproj|\.sln\b|\bmsb\d|msvs|msvc|visual studio|\bvs ?20[12]\d|\.\.\\src\\"),
        ("make", r"makefile|\bmake: |^\W*make\b|\b(gpu|cudnn|opencv) ?= ?[01]\b|(?<![\w.])\./src/"),
    ),
    "program": _signs(
        ("caffe-yolov3", r"caffe|detectnet"),
        ("darknet-hank", r"hank[-.]ai|src-(lib|cli|python)|\bcm_\w+\.cmake|ccoderun"),
        ("darknet-hank", r"darknet_(try_|cuda_arch)|program files.darknet"),
        ("darknet-alexeyab", r"3rdparty|dark_cuda|alexeyab/darknet|http_stream|build\.ps1"),
        ("darknet-alexeyab", r"yolo_cpp_dll|darknet_no_gpu|build.darknet.(x64|darknet\.)"),
        ("darknet-alexeyab", r"darknet_(images|video)\.py|cdll\((cwd|\"\./lib)"),
        ("darknet-alexeyab", r"alexey ?(ab)?['’]?s? (darknet|fork|repo|version)"),
        ("darknet-pjreddie", r"-iinclude/ -isrc/|examples/\w+\.c|pjreddie/darknet|src/cuda\.c:36"),
        ("darknet-pjreddie", r"python/darknet\.py|examples/detector[\w-]*\.py"),
        # Its source has not changed since 2018, so it always fails on these lines.
        ("darknet-pjreddie", r"image_opencv\.cpp:12:|convolutional_layer\.c:153:13:"),
        ("darknet-pjreddie", r"pjreddie['’]?s? (darknet|fork|repo|version)"),
    ),
}
_NAMED_SYSTEM = Guarded(
    r"(?P<windows>windows(?! subsystem)(?<!the windows)|\bwin(dow)? ?(7|8|10|11)\b|visual studio"
    r"|\bvs ?20[12]\d|msvs|powershell|\bin cmd\b)"
    r"|(?P<linux>ubuntu|linux|debian|centos|fedora|manjaro|\bmint\b|red ?hat|rhel)"
    r"|(?P<macos>mac ?os|\bos ?x\b|\bmac\b|macbook|catalina|mojave|big sur|high sierra)"
)
# These yield to a system that the reporter names.
_SUGGESTED: Signs = {
    "os": _signs(
        (
            "windows",
            r"\.ps1\b|\.sln\b|\.cmd\b|\bdlls?\b|\w\\\w+\\\w|\w\\[\w-]+\.(cfg|data|weights)",
        ),
        ("windows", r"cygwin"),
        ("linux", r"apt(-get)? |bash: |\./darknet "),
        (
            "linux",
            r"~/\w|(?<![\w:/.])/[a-z][\w.-]+/\w|\bsudo |^-rw-|by signal \d",
        ),
        ("linux", r"^[iwef]\d{4} \d\d:\d\d|\bmake(\[\d\])?: "),
    )
}
_NAMES_AN_IMAGE = re.compile(r"load image|open label|imread_\(|open annotation")
_NOT_A_SIGN = re.compile(
    r"https?://(?!github\.com/(?:alexeyab|pjreddie|hank-ai)/darknet(?:\.git)?/?(?![/\w])"
    r"|codeberg\.org/ccoderun/darknet(?:\.git)?/?(?![/\w]))\S+"
    r"|#\s*(?:tegra|jetson|for )[^\n]*"
)


class _Text:
    """Many lines searched as one, with each hit traced back to its line."""

    def __init__(self, messages: Iterable[Message]) -> None:
        self._messages = list(messages)
        lines = (
            " ".join([without_other_setups(m), *(place.file for place in m.locations)]).lower()
            for m in self._messages
        )
        self.lowered = _NOT_A_SIGN.sub("", "\n".join(lines))

    def fact(self, value: str, position: int) -> Fact:
        found = self._messages[self.lowered.count("\n", 0, position)].evidence
        return Fact(value, Evidence(found.source, found.line, found.text, "inferred"))

    def infer(self, facts: Facts, signs: Signs) -> None:
        for name in signs.keys() - facts.keys() if self.lowered else ():
            for value, sign in signs[name]:
                if found := sign.search(self.lowered):
                    facts[name] = self.fact(value, found.start())
                    break


def read_hints(report: Report) -> None:
    facts, messages = report.facts, [message for run in report.runs for message in run.messages]
    for run in report.runs:
        shown = (m for m in run.messages if m.kind != "sentence" and not _is_from_a_list(m))
        _Text(shown).infer(run.facts, _SHOWN)
    everything = _Text(message for message in messages if not _is_from_a_list(message))
    if "os" not in facts and (named := _NAMED_SYSTEM.search(everything.lowered)):
        facts["os"] = everything.fact(named.lastgroup or "", named.start())
    # One reporter seldom has two systems, so a run that shows none takes another's.
    for run in report.runs:
        for name in run.facts.keys() & {*_SHOWN, "shell"}:
            facts.setdefault(name, run.facts[name])
    _Text(message for message in messages if message.kind == "sentence").infer(facts, _SHOWN)
    listed = _Text(filter(_is_from_a_list, messages))
    listed.infer(facts, {name: signs for name, signs in _SHOWN.items() if name != "os"})
    _infer_from_platform(report)
    for text, signs in ((everything, _SUGGESTED), (listed, _SHOWN), (listed, _SUGGESTED)):
        text.infer(facts, signs)
    if "program" not in facts and (at := everything.lowered.find("darknet")) >= 0:
        facts["program"] = everything.fact("darknet", at)


def _is_from_a_list(message: Message) -> bool:
    """An image list is often written on one system and read on another."""
    return message.kind != "sentence" and _NAMES_AN_IMAGE.search(message.text) is not None


def _infer_from_platform(report: Report) -> None:
    platform = report.facts.get("platform")
    if platform is None or platform.value == "docker":
        return
    linux = Fact("linux", platform.evidence)
    # Colab and WSL are Linux even when they are reached from Windows.
    if platform.value in ("colab", "wsl"):
        report.facts["os"] = linux
    report.facts.setdefault("os", linux)
