"""The number of classes: in the names, the .data file and the cfg, and the filters that follow."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from triage.darknet.network.cfgs import Cfg, split_cfgs
from triage.darknet.network.checks import heads
from triage.darknet.network.checks.locating import listed
from triage.darknet.network.options import integer, kind_of, word
from triage.doctor.examination import counted
from triage.doctor.mending.cfg_edits import cfg_edit, set_option
from triage.doctor.mending.data_edits import with_setting
from triage.doctor.mending.set_up import SetUp
from triage.edits.edit import Edit
from triage.edits.text_lines import as_text
from triage.parsing.cfg import MAX_LINES, read_cfg

_USUAL_ITERATIONS = 2000  # For each class, by AlexeyAB's README; and at least three times that.
_STOCK_ITERATIONS = 500_000


def _blank_names(set_up: SetUp) -> Iterator[Edit]:
    path = set_up.named("names")
    if not (path and (lines := set_up.lines(path))):
        return
    rows, names = lines.numbered(), len(set_up.entries("names"))
    blank = [number for number, line in rows if not line.strip()]
    if not blank or not names or (set_up.fork == "pjreddie" and blank[0] > names):
        return
    for number in blank:
        lines.replace(number)
    votes = set_up.votes()
    is_slip = blank[0] > names or names in votes.heads | {votes.data}
    doubt = "" if is_slip else "A blank line may stand for a class whose name is missing."
    yield Edit(f"Remove the blank lines from {path}.", {path: lines.content()}, doubt=doubt)


def _names_on_one_line(set_up: SetUp) -> Iterator[Edit]:
    path, entries = set_up.named("names"), set_up.entries("names")
    if not (path and len(entries) == 1 and (lines := set_up.lines(path))):
        return
    votes, line = set_up.votes(), entries[0].strip()
    parted = re.search("[,;]", line)
    names = [name.strip(" \t'\"[]") for name in re.split("[,;]" if parted else r"\s+", line)]
    names = [name for name in names if name]
    if len(names) > 1 and len(names) in {votes.data, *votes.heads} and votes.data != 1:
        lines.replace(next(number for number, text in lines.numbered() if text.strip()), *names)
        doubt = "" if parted else "It may be one name of several words."
        yield Edit(f"Give each name in {path} its own line.", {path: lines.content()}, doubt=doubt)


def _classes(set_up: SetUp) -> Iterator[Edit]:
    decision, cfg, lines = set_up.classes(), set_up.cfg(), set_up.lines(set_up.given("cfg"))
    if not decision:
        return
    count = decision.classes
    files: dict[str, bytes] = {}
    if set_up.settings() and set_up.votes().data != count:
        files |= with_setting(set_up, "classes", count)
    if cfg and lines:
        for head in (head for head in cfg.heads if word(head, "classes") != str(count)):
            if "classes" in head.options or heads.classes_of(head) != count:
                set_option(lines, head, "classes", count)
        files |= {set_up.given("cfg") or "": lines.content()} if lines.changed else {}
    if files:
        what = f"Set classes={count} in {' and '.join(files)}{_reason(set_up, count)}."
        yield Edit(what, files, doubt=decision.doubt)


def _reason(set_up: SetUp, count: int) -> str:
    votes = set_up.votes()
    voters = {"the names": votes.names, "the .data file": votes.data, "the labels": votes.used}
    agreeing = [name for name, vote in voters.items() if vote == count]
    agreeing += ["the cfg"] * (votes.heads == {count})
    return f", to agree with {listed([*agreeing])}" if agreeing else ""


def _filters(set_up: SetUp) -> Iterator[Edit]:
    decision, cfg, lines = set_up.classes(), set_up.cfg(), set_up.lines(set_up.given("cfg"))
    if not (cfg and lines and decision and set_up.votes().heads == {decision.classes}):
        return
    for feed in heads.feeds_of(cfg):
        needed, written = heads.filters_for(feed.head), word(feed.feeder, "filters")
        is_right = feed.channels == needed and re.fullmatch(r"[\d.]+", written)
        if kind_of(feed.feeder) == "convolutional" and not is_right:
            set_option(lines, feed.feeder, "filters", needed)
    what = f"Set filters= before each detection layer to suit {counted(decision.classes, 'class')}."
    yield from cfg_edit(set_up, lines, what, decision.doubt)


def _other_filters(set_up: SetUp) -> Iterator[Edit]:
    """After a replace-all, a cfg with the same layers in the same folder still has the numbers."""
    cfg, path = set_up.cfg(), set_up.given("cfg")
    if not (cfg and path and any(heads.check_every_filters(cfg)) and (lines := set_up.lines(path))):
        return
    feeders = [feed.feeder for feed in heads.feeds_of(cfg)]
    folders = dict.fromkeys([os.path.dirname(path), set_up.at("cfg")])
    for other in (
        p for at in folders for p in sorted(glob.glob(os.path.join(glob.escape(at), "*.cfg")))
    ):
        twin = _twin(set_up, cfg, other)
        for own, stock in zip(cfg.sections, twin.sections if twin else (), strict=False):
            if "filters" in stock.options and own not in feeders:
                set_option(lines, own, "filters", integer(stock, "filters"))
        if twin:
            what = f"Copy the other layers' filters= back from {other}."
            yield from cfg_edit(set_up, lines, what, "You may have started from a different cfg.")
            return


def _twin(set_up: SetUp, cfg: Cfg, path: str) -> Cfg | None:
    text = as_text(set_up.draft.read(path) or b"")
    read = read_cfg(Path(path).name, text).sections if text.count("\n") < MAX_LINES else []
    other = next(iter(split_cfgs(read, set_up.fork)), None)
    if not other or any(heads.check_every_filters(other)):
        return None
    own, theirs = (
        [
            (kind_of(s), word(s, "size"), word(s, "stride"), word(s, "activation"))
            for s in c.sections
        ]
        for c in (cfg, other)
    )
    return other if own == theirs else None


def _stock_schedule(set_up: SetUp) -> Iterator[Edit]:
    """Only with a change of classes: a cfg that works is left as it is."""
    cfg, lines, votes = set_up.cfg(), set_up.lines(set_up.given("cfg")), set_up.votes()
    adapted = any(
        edit.what.startswith("Set classes=") and set_up.given("cfg") in edit.files
        for edit in set_up.draft.edits
    )
    if not (adapted and set_up.trains and cfg and cfg.net and lines and len(votes.heads) == 1):
        return
    last = max(_USUAL_ITERATIONS * max(*votes.heads, 3), len(set_up.entries("train")))
    if integer(cfg.net, "max_batches") >= _STOCK_ITERATIONS > last:
        set_option(lines, cfg.net, "max_batches", last)
        if word(cfg.net, "steps").count(",") == 1:
            set_option(lines, cfg.net, "steps", f"{last * 8 // 10},{last * 9 // 10}")
        doubt = (
            "That is the usual length for a data set like yours. The original value takes weeks."
        )
        yield from cfg_edit(set_up, lines, f"Train for {last:,} iterations.", doubt)


OF_NAMES = (_blank_names, _names_on_one_line)
OF_NUMBERS = (_other_filters, _classes, _filters, _stock_schedule)
