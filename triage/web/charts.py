"""The geometry of the charts, as percentages of their box. Templates draw them as SVG."""

import math
from dataclasses import dataclass

from triage.darknet.gpu.catalogue import generation
from triage.store.queries.named import VERDICTS, Row, natural

HEAT_LEVELS = 5
_GENERATIONS = list(dict.fromkeys(generation(f"{n // 10}.{n % 10}") for n in range(200, 19, -1)))


@dataclass(frozen=True, slots=True)
class Segment:
    verdict: str
    count: int
    y: float
    height: float


@dataclass(frozen=True, slots=True)
class Column:
    period: Row
    x: float
    width: float
    segments: list[Segment]


@dataclass(frozen=True, slots=True)
class Timeline:
    columns: list[Column]
    top: int


@dataclass(frozen=True, slots=True)
class Grid:
    generations: list[str | None]
    versions: list[str | None]
    cells: dict[tuple[str | None, str | None], tuple[int, int]]  # Count and heat level.


@dataclass(frozen=True, slots=True)
class Curve:
    points: str
    low: float
    high: float


def timeline(periods: list[Row]) -> Timeline:
    counts = [[period[verdict.replace("-", "_")] for verdict in VERDICTS] for period in periods]
    top = _round_up(max(map(sum, counts)))
    slot = 100 / len(periods)
    width = min(slot * 0.72, 9)
    columns = []
    for place, (period, stack) in enumerate(zip(periods, counts, strict=True)):
        segments = [
            Segment(verdict, count, 100 - 100 * sum(stack[: level + 1]) / top, 100 * count / top)
            for level, (verdict, count) in enumerate(zip(VERDICTS, stack, strict=True))
        ]
        columns.append(Column(period, (place + 0.5) * slot - width / 2, width, segments))
    return Timeline(columns, top)


def grid(rows: list[Row]) -> Grid:
    """The newest generation first, and the unknown last."""
    seen, most = {row["generation"] for row in rows}, max(row["count"] for row in rows)
    generations = [name for name in (*filter(None, _GENERATIONS), None) if name in seen]
    cells = {
        (row["generation"], row["cuda"]): (
            row["count"],
            math.ceil(HEAT_LEVELS * math.sqrt(row["count"] / most)),
        )
        for row in rows
    }
    return Grid(generations, sorted({row["cuda"] for row in rows}, key=natural), cells)


def loss_curve(curve: list[tuple[int, float]]) -> Curve:
    """On a log scale, as a loss falls by orders of magnitude in its first iterations."""
    losses = [loss for _, loss in curve]
    xs = _spread([float(iteration) for iteration, _ in curve])
    ys = _spread([math.log(max(loss, 1e-6)) for loss in losses])
    points = " ".join(f"{x:.2f},{100 - y:.2f}" for x, y in zip(xs, ys, strict=True))
    return Curve(points, min(losses), max(losses))


def _spread(values: list[float]) -> list[float]:
    low, span = min(values), max(values) - min(values)
    return [100 * (value - low) / span if span else 50 for value in values]


def _round_up(count: int) -> int:
    """To a round number that halves evenly, for the axis."""
    scale: int = 10 ** (len(str(count)) - 1)
    tops = (int(scale * step) for step in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10))
    return next(top for top in tops if top >= count and top % 2 == 0)
