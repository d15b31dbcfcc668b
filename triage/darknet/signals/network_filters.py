"""The filters that a detection layer gets, and those that it needs."""

import re
from math import gcd, isqrt

from triage.darknet.network import stated
from triage.darknet.network.cfgs import report_cfgs
from triage.darknet.network.checks.heads import box_values, boxes_of
from triage.darknet.network.table import head_convolution, last_table
from triage.engine.case import Case, signal
from triage.engine.symptom_signals import prose_text
from triage.prose.circumstances import class_count

# hank-ai prints the floats that reach the head, then those it needs; for [region], the reverse.
_TOTALS = re.compile(
    r"inputs=(\d{1,10}), outputs=(\d{1,10})|layer \((\d{1,10})\) does[^(]{1,60}\((\d{1,10})\)"
    r"|\((\d{1,10}) vs (\d{1,10})\)"
)
_REFUSAL = re.compile(
    r"params\.inputs|parse_?region|filters\W+in (the )?\[?convolutional", re.IGNORECASE
)
_UNEDITED_FILTERS = (255, 340, 75, 425, 125, 57, 1)  # The stock cfgs' own, and darknet's default.


@signal("network.head", str)
def network_head(case: Case) -> str:
    """The kind of detection layer that the error names: `yolo`, `Gaussian_yolo` or `region`."""
    lines = (m.text for m in stated.messages(case) if _REFUSAL.search(m.text))
    text = " ".join(lines).lower()
    return "Gaussian_yolo" if "gaussian_yolo" in text else "region" if "region" in text else "yolo"


@signal("network.boxes", int)
def network_boxes(case: Case) -> int:
    """Boxes per cell: the head's masks or `num`, else as many as the stock cfgs have."""
    heads = (head for cfg in case.once(report_cfgs) for head in cfg.heads)
    if shown := next(filter(None, map(boxes_of, heads)), None):
        return shown
    if network_head(case) == "region":
        return stated.setting(case, "num") or 5
    return 4 if re.search(r"p[5-7]\b", stated.cfg_name(case), re.IGNORECASE) else 3


@signal("network.filters", int, asks="cfg")
def network_filters(case: Case) -> int | None:
    """The filters that darknet found before the head that it refused."""
    if convolution := head_convolution(last_table(case.run)):
        case.cite(convolution.evidence)
        return convolution.filters
    totals = _totals(case)
    return totals[0] // cells if totals and (cells := _cells(case, *totals)) else None


@signal("network.filters_needed", int, asks="cfg")
def network_filters_needed(case: Case) -> int | None:
    """The filters that the head needs: by darknet's own figures, else by the classes stated."""
    if (totals := _totals(case)) and (cells := _cells(case, *totals)):
        return totals[1] // cells
    classes = stated.setting(case, "classes") or class_count(prose_text(case))
    return (classes + box_values(network_head(case))) * network_boxes(case) if classes else None


@signal("network.classes_needing", int, asks="cfg")
def network_classes_needing(case: Case) -> int | None:
    """The number of classes that `network.filters_needed` is for."""
    return _classes_for(case, network_filters_needed(case))


@signal("network.classes_suited", int, asks="cfg")
def network_classes_suited(case: Case) -> int | None:
    """The number of classes that `network.filters` would suit."""
    return _classes_for(case, network_filters(case))


def _classes_for(case: Case, filters: int | None) -> int | None:
    each, rest = divmod(filters or 0, network_boxes(case))
    classes = each - box_values(network_head(case))
    return classes if classes > 0 and not rest else None


def _totals(case: Case) -> tuple[int, int] | None:
    found = _TOTALS.search(case.message.text) if case.message else None
    if found is None:
        return None
    first, second = (int(number) for number in found.groups() if number)
    return (second, first) if found[5] else (first, second)


def _cells(case: Case, given: int, needed: int) -> int | None:
    """The head's width times its height, which divides both totals."""
    common = gcd(given, needed)
    row = head_convolution(last_table(case.run))
    choices = [row.output[0] * row.output[1]] if row and row.output else []
    choices += [given // filters for filters in _UNEDITED_FILTERS if given % filters == 0]
    choices += [side**2 for side in range(min(isqrt(common), 300), 6, -1)]
    fitting = (cells for cells in choices if cells and common % cells == 0)
    return next((cells for cells in fitting if _classes_for(case, needed // cells)), None)
