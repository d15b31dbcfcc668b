"""What a printed layer table shows of the network, however much of it was pasted."""

from dataclasses import dataclass
from math import log2

from triage.darknet.network.layer_shapes import NO_IMAGE, partner_for
from triage.model.report import Layer, Run, Shape

HEAD_ROWS = ("yolo", "gaussian_yolo", "region", "detection")


@dataclass(frozen=True, slots=True)
class BrokenJoin:
    layer: Layer
    shapes: dict[int, Shape]  # Those of its sources that the table shows.
    partner: int | None  # An earlier layer that its first source could be joined with.

    @property
    def reads_ahead(self) -> bool:
        return any(source >= self.layer.index for source in self.layer.sources)

    @property
    def near_miss(self) -> bool | None:
        """Rounding parts two grids by a cell or so; a wrong index, by a factor of two."""
        if len({shape[:2] for shape in self.shapes.values()}) < 2:
            return None
        axes = ([shape[axis] for shape in self.shapes.values()] for axis in (0, 1))
        return all(max(sides) < 1.5 * min(sides) for sides in axes)


def last_table(run: Run) -> list[Layer]:
    return next((network.layers for network in reversed(run.networks) if network.layers), [])


def is_whole(table: list[Layer]) -> bool:
    unbroken = [layer.index for layer in table] == list(range(len(table)))
    return unbroken and bool(table) and table[-1].kind in (*HEAD_ROWS, "softmax", "cost")


def output_shapes(table: list[Layer]) -> dict[int, Shape]:
    """By index. Older tables print no shape for routes, shortcuts and heads."""
    shapes: dict[int, Shape] = {}
    for layer in table:
        if layer.input:
            shapes.setdefault(layer.index - 1, layer.input)
        joined = [shapes[source] for source in layer.sources if source in shapes]
        if layer.output:
            shapes[layer.index] = layer.output
        elif layer.kind != "route" and layer.index - 1 in shapes:
            shapes[layer.index] = shapes[layer.index - 1]
        elif joined and len(joined) == len(layer.sources):
            alike = len({shape[:2] for shape in joined}) == 1
            channels = sum(shape[2] for shape in joined)
            shapes[layer.index] = (*joined[0][:2], channels) if alike else NO_IMAGE
    return shapes


def input_row(table: list[Layer]) -> Layer | None:
    """Caffe numbers no rows, so there the image's three channels mark the first."""
    first = table[0] if table and table[0].index == 0 else None
    return first if first and (first.input or (first.output and first.output[2] == 3)) else None


def table_stride(table: list[Layer], width: int) -> int | None:
    grids = [shape[0] for shape in output_shapes(table).values() if shape[0] > 1]
    return 2 ** round(log2(width / min(grids))) if grids and width >= min(grids) else None


def odd_halving(table: list[Layer]) -> Layer | None:
    """A row that halves an odd size, which no multiple of the stride leads to."""
    halvings = (layer for layer in table if layer.kind in ("conv", "max") and layer.stride == 2)
    return next((h for h in halvings if h.input and (h.input[0] % 2 or h.input[1] % 2)), None)


def resizing_pool(table: list[Layer]) -> Layer | None:
    """A pooling of stride 1 that changes the size, as darknet's did before SPP."""
    pools = (row for row in table if row.kind == "max" and row.stride == 1 and (row.size or 0) > 2)
    return next((p for p in pools if p.input and p.output and p.input[0] != p.output[0]), None)


def broken_join(table: list[Layer]) -> BrokenJoin | None:
    """The first route whose inputs differ; else the last row, if the table stops at a route."""
    shapes = output_shapes(table)
    routes = [layer for layer in table if layer.kind == "route"]
    broken = [layer for layer in routes if shapes.get(layer.index) == NO_IMAGE]
    for layer in broken or [route for route in routes if route is table[-1]]:
        known = {s: shapes[s] for s in layer.sources if s < layer.index and s in shapes}
        known = {source: shape for source, shape in known.items() if min(shape) > 0}
        return BrokenJoin(layer, known, partner_for(layer.sources, shapes))
    return None


def head_convolution(table: list[Layer]) -> Layer | None:
    """The convolution before the head at which the table stops."""
    rows = table[:-1] if table and table[-1].kind in HEAD_ROWS else table
    follows = rows and table[-1].index - rows[-1].index <= 1
    return rows[-1] if follows and rows[-1].kind == "conv" and rows[-1].size == 1 else None
