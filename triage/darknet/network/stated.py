"""What a report says of its network, from the firmest source that it has: log, cfg, then words."""

import re
from collections.abc import Iterator

from triage.darknet.network.cfgs import Cfg, report_cfgs
from triage.darknet.network.options import integer
from triage.darknet.network.stride import USUAL_STRIDE, Size, cfg_stride
from triage.darknet.network.table import input_row, is_whole, last_table, table_stride
from triage.engine.case import Case
from triage.model.report import Message
from triage.prose import circumstances

_SIZE_WARNING = re.compile(r"width=(\d{1,5}) and height=(\d{1,5}) in cfg")
_DEEP_MODEL = re.compile(r"(?:v4|csp\w?)[-_ ]?p([67])(?![a-z\d])", re.IGNORECASE)


def only_cfg(case: Case) -> Cfg | None:
    """The report's one complete cfg. Of several, none is known to be the one that ran."""
    complete = [cfg for cfg in case.once(report_cfgs) if cfg.complete]
    return complete[0] if len(complete) == 1 else None


def setting(case: Case, key: str) -> int | None:
    """A positive value that the cfg gives this key, or else all of the reporter's mentions do."""
    holders = [section for section in case.report.sections if integer(section, key) > 0]
    holders = [section for section in holders if section.name] or holders
    if len({integer(section, key) for section in holders}) != 1:
        return None
    case.cite(holders[0].options[key].evidence)
    return integer(holders[0], key)


def messages(case: Case) -> Iterator[Message]:
    return (message for run in case.report.runs for message in run.messages)


def input_size(case: Case) -> Size | None:
    if (row := input_row(last_table(case.run))) and (shape := row.input or row.output):
        case.cite(row.evidence)
        return shape[:2]
    if printed := _size_in(case, _SIZE_WARNING):
        return printed
    width, height = setting(case, "width"), setting(case, "height")
    if width and height:
        return width, height
    return _size_in(case, circumstances.SIZE_AFTER_WORDS) or _size_in(
        case, circumstances.SIZE_BEFORE_WORDS
    )


def layers_edited(case: Case) -> bool:
    """The reporter says that they added layers or took some out."""
    sentences = (message for message in messages(case) if message.kind == "sentence")
    edit = next(
        (message for message in sentences if circumstances.LAYERS_EDITED.search(message.text)), None
    )
    case.cite(edit.evidence if edit else None)
    return edit is not None


def stride(case: Case, size: Size | None) -> int:
    """A cut table may lack the deepest rows, so it can only raise the stride."""
    table, cfg = last_table(case.run), only_cfg(case)
    shown = table_stride(table, size[0]) if size else None
    if exact := (shown if is_whole(table) else None) or (cfg and cfg_stride(cfg)):
        return exact
    named = _DEEP_MODEL.search(cfg_name(case))
    return max(shown or 0, 2 ** int(named[1]) if named else USUAL_STRIDE)


def cfg_name(case: Case) -> str:
    """The cfg's name in the command; without one, the title and any that a line gives."""
    lines = [case.run.command.value] if case.run.command else [m.text for m in messages(case)]
    words = (word for line in lines if ".cfg" in line for word in line.split() if ".cfg" in word)
    return re.split(r"[/\\]", next(words, ""))[-1] or case.report.title


def _size_in(case: Case, pattern: re.Pattern[str]) -> Size | None:
    for message in messages(case):
        if found := pattern.search(message.text):
            case.cite(message.evidence)
            return int(found[1]), int(found[2] or found[1])
    return None
