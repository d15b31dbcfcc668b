"""Every example of every rule, retold on each system: no step may belong to another one."""

import re

import pytest

from triage.engine.rules.schema import Example
from triage.engine.rules.shipped import shipped_rules
from triage.intake.source import Source
from triage.model.report import Evidence, Fact, Finding
from triage.pipeline import assess_report, parse_sources

UNIX = r"sudo |apt-get|\bsed -i|\bperl |\bldd |LD_LIBRARY_PATH|/usr/local|make clean|chmod"
MAKEFILE = r"\bmake (clean|-C (?!darknet-new)|[A-Z]+=)|\b(GPU|CUDNN|OPENCV|LIBSO|ARCH)=|build\.ps1"
WINDOWS = r"Visual Studio|\.sln\b|\.vcxproj|\.exe\b|%CUDA_PATH%"
INVENTED = r"\bobj\.(data|cfg|names|weights)|yolo-obj|image\.jpg|video\.mp4|/path/to|your\.cfg"
# Facts that the set-up forces, words that are added to the post, and what may then not be said.
SET_UPS = {
    "windows": ({"os": "windows", "shell": "cmd"}, "", UNIX),
    "macos": ({"os": "macos"}, "", rf"apt-get|\bldd |ldconfig|{WINDOWS}"),
    "linux": ({"os": "linux"}, "", WINDOWS),
    "fedora": ({"os": "linux"}, "This is Fedora.", "apt-get"),
    "hank": ({"program": "darknet-hank"}, "", MAKEFILE),
    "ros": ({}, "I use darknet_ros.", MAKEFILE + r"|cmake -S"),
    "c#": ({"os": "windows"}, "I use Alturos.Yolo.", rf"{UNIX}|{MAKEFILE}|darknet\.py|cmake -S"),
}
# What shows that an example cannot happen there, so that it is not retold.
_OF_UNIX = (
    r"\.so\b|/usr/|/home/|\$ |bash|make|gcc|g\+\+|clang|GNU|colab|/content|jetson|ubuntu|mac"
    r"|\./src/|-Iinclude|dyld|permission denied|(GPU|CUDNN)=1"
)
_OF_WINDOWS = (
    r"\\|\.exe|dll|MSB|LNK|[CD]\d{4}|vcpkg|visual|ps1|windows|\.sln|0x|CUDA toolset|MinGW"
    r"|WinError|Test-Path|internal or external|clockid_t|subdirectory or file|CreateProcess"
)
_OF_CAFFE = r"caffe|Check failed"
_OF_MAKEFILES = r"make|obj/|GPU ?=|CUDNN ?=|OPENCV ?=|\./src|BFLOPs|pjreddie|LIBSO|\.sln|ps1"
_NOT_IN_HANK = (
    r"\[detection\]|going with ReLU|Unused field|\d max  |nothing happens|Type not|Layer before"
)
CLASHES = {
    "windows": rf"{_OF_UNIX}|{_OF_CAFFE}",
    "macos": rf"{_OF_WINDOWS}|\.so\b|cuda|cudnn|gpu|nvcc|colab|jetson|ubuntu",
    "linux": _OF_WINDOWS,
    "fedora": rf"{_OF_WINDOWS}|colab|jetson|ubuntu",
    "hank": rf"{_OF_MAKEFILES}|{_OF_CAFFE}|{_NOT_IN_HANK}",
    "ros": rf"{_OF_WINDOWS}|{_OF_CAFFE}|obj/|darknet\S* detect|Makefile|GPU=1|hank|src-lib|\.py",
    "c#": rf"{_OF_UNIX}|{_OF_CAFFE}|ps1|\.py|module|Error 126|hank|src-lib",
}


def examples():
    for rule in shipped_rules():
        for example in rule.examples.matches if rule.fix else ():
            yield rule, example if isinstance(example, Example) else Example(text=example)


def advice(example, facts, words):
    report = parse_sources([Source.from_post("post", f"{words}\n\n{example.text}")])
    told = Evidence("test", None, "", "probe")
    for owner in (report, *report.runs):
        owner.facts |= {name: Fact(value, told) for name, value in facts.items()}
    if example.finding:
        report.findings.append(Finding(example.finding, [told], dict(example.values)))
    assessment = assess_report(report, shipped_rules())
    for answer in assessment.diagnoses + assessment.possibilities:
        yield from ((answer.rule, f"{step.text} {step.command or ''}") for step in answer.fix)


@pytest.mark.slow
@pytest.mark.parametrize("name", SET_UPS)
def test_no_step_is_for_another_system(name):
    facts, words, wrong = SET_UPS[name]
    retold = [
        example
        for rule, example in examples()
        if not example.finding and not re.search(CLASHES[name], example.text, re.IGNORECASE)
    ]
    assert len(retold) > 150
    given = (step for example in retold for step in advice(example, facts, words))
    assert (
        sorted({(rule, found[0]) for rule, text in given if (found := re.search(wrong, text))})
        == []
    )


@pytest.mark.slow
def test_no_step_invents_a_file_name():
    invented = {
        (rule, name[0])
        for _, example in examples()
        for rule, text in advice(example, {}, "")
        for name in re.finditer(INVENTED, text)
        if name[0] not in f"{example.text} {example.values}"
    }
    assert sorted(invented) == []
