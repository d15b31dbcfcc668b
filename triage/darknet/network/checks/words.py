"""Checks of the words that a cfg uses: misspelt, or unknown to this fork."""

import re
from collections.abc import Iterator

from triage.darknet.network import forks
from triage.darknet.network.cfgs import Cfg
from triage.darknet.network.checks.places import found
from triage.darknet.network.options import integer, kind_of, lines, word
from triage.model.report import Finding, Section

_COUNTS = ("filters", "size", "stride", "classes", "num", "groups")
_COUNT = re.compile(r"[+-]?0*[1-9][0-9]*(\.0*)?")


def check_layer_names(cfg: Cfg) -> Iterator[Finding]:
    has = forks.LAYERS.get(cfg.fork or "", forks.ANY_LAYER)
    for section in cfg.sections:
        name, evidence = section.name, [section.evidence]
        if cfg.fork == "hank" and "]#" in name:
            continue  # Only there may a comment follow a header.
        if meant := forks.meant_by(name, forks.ANY_LAYER):
            yield found("word-misspelt", section, evidence, word=name, meant=f"[{meant}]")
        elif kind_of(section) == "net":
            yield found("cfg-second-net", section, evidence)
        elif name not in has and (cfg.whole_file or name in forks.ANY_LAYER or section.options):
            other = forks.fork_with(name, forks.LAYERS)
            yield found("fork-lacks", section, evidence, word=f"[{name}]", other=other)


def check_activations(cfg: Cfg) -> Iterator[Finding]:
    has = forks.ACTIVATIONS.get(cfg.fork or "", forks.ANY_ACTIVATION)
    for section in cfg.sections:
        name, evidence = word(section, "activation", "linear"), lines(section, "activation")
        if cfg.whole_file and cfg.fork != "hank" and "activation" in section.options:
            name = section.options["activation"].value  # A comment becomes part of the word.
        if name in has or not (cfg.whole_file or name in forks.ANY_ACTIVATION):
            continue  # A paste may be cut in the middle of a word.
        if meant := forks.meant_by(name, forks.ANY_ACTIVATION):
            yield found("word-misspelt", section, evidence, word=name, meant=meant)
        else:
            other = forks.fork_with(name, forks.ACTIVATIONS)
            yield found("fork-lacks", section, evidence, word=f"activation={name}", other=other)


def check_options(cfg: Cfg) -> Iterator[Finding]:
    lacking = forks.LACKING_OPTIONS.get(cfg.fork or "", frozenset())
    for section in filter(None, (cfg.net, *cfg.sections)):
        for key in sorted(lacking & section.options.keys()):
            theirs = key in forks.LACKING_OPTIONS["alexeyab"]
            other = "pjreddie/darknet" if theirs else "AlexeyAB/darknet"
            yield found("fork-lacks", section, lines(section, key), word=f"{key}=", other=other)
        if cfg.whole_file:
            yield from _misread_options(section)


def _misread_options(section: Section) -> Iterator[Finding]:
    for key in section.options:
        evidence, meant = lines(section, key), forks.key_meant_by(key)
        if meant and meant not in section.options:
            yield found("word-misspelt", section, evidence, word=key, meant=meant)
        elif key in _COUNTS and not _COUNT.fullmatch(word(section, key)):
            yield found("cfg-not-a-count", section, evidence, key=key, read=integer(section, key))
