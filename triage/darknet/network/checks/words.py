"""Checks of the words that a cfg uses: misspelt, or unknown to this fork."""

import re
from collections.abc import Iterator

from triage.darknet.findings.in_cfg import CfgNotACount, CfgSecondNet, ForkLacks, WordMisspelt
from triage.darknet.network import forks
from triage.darknet.network.cfgs import Cfg
from triage.darknet.network.checks.locating import placed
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
            yield placed(WordMisspelt(word=name, meant=f"[{meant}]"), section, evidence)
        elif kind_of(section) == "net":
            yield placed(CfgSecondNet(), section, evidence)
        elif name not in has and (cfg.whole_file or name in forks.ANY_LAYER or section.options):
            other = forks.fork_with(name, forks.LAYERS)
            yield placed(ForkLacks(word=f"[{name}]", other=other), section, evidence)


def check_activations(cfg: Cfg) -> Iterator[Finding]:
    has = forks.ACTIVATIONS.get(cfg.fork or "", forks.ANY_ACTIVATION)
    for section in cfg.sections:
        name, evidence = word(section, "activation", "linear"), lines(section, "activation")
        if cfg.whole_file and cfg.fork != "hank" and "activation" in section.options:
            name = section.options["activation"].value  # A comment becomes part of the word.
        if name in has or not (cfg.whole_file or name in forks.ANY_ACTIVATION):
            continue  # A paste may be cut in the middle of a word.
        if meant := forks.meant_by(name, forks.ANY_ACTIVATION):
            yield placed(WordMisspelt(word=name, meant=meant), section, evidence)
        else:
            other = forks.fork_with(name, forks.ACTIVATIONS)
            yield placed(ForkLacks(word=f"activation={name}", other=other), section, evidence)


def check_options(cfg: Cfg) -> Iterator[Finding]:
    lacking = forks.LACKING_OPTIONS.get(cfg.fork or "", frozenset())
    for section in filter(None, (cfg.net, *cfg.sections)):
        for key in sorted(lacking & section.options.keys()):
            theirs = key in forks.LACKING_OPTIONS["alexeyab"]
            other = "pjreddie/darknet" if theirs else "AlexeyAB/darknet"
            yield placed(ForkLacks(word=f"{key}=", other=other), section, lines(section, key))
        if cfg.whole_file:
            yield from _misread_options(section)


def _misread_options(section: Section) -> Iterator[Finding]:
    for key in section.options:
        evidence, meant = lines(section, key), forks.key_meant_by(key)
        if meant and meant not in section.options:
            yield placed(WordMisspelt(word=key, meant=meant), section, evidence)
        elif key in _COUNTS and not _COUNT.fullmatch(word(section, key)):
            yield placed(CfgNotACount(key=key, read=integer(section, key)), section, evidence)
