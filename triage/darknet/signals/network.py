"""The network's size and shapes, and the words of a cfg that darknet refused."""

import re

from triage.darknet.network import forks, stated, stock
from triage.darknet.network.checks.heads import FEWEST_CONVOLUTIONS
from triage.darknet.network.checks.joins import describe
from triage.darknet.network.stride import as_options, fits, rounded_down, rounded_up
from triage.darknet.network.table import (
    BrokenJoin,
    broken_join,
    last_table,
    odd_halving,
    resizing_pool,
)
from triage.engine.case import Case, signal
from triage.engine.symptom_signals import message_text

_DEEPEST_USUAL_ROUTE = 180  # Among the stock networks of stride 32.
# The routes after an upsample in YOLOv3, its tiny and SPP forms, and YOLOv4 and its tiny form.
_STOCK_ROUTES = {(85, 61), (97, 36), (19, 8), (92, 61), (104, 36), (120, 118), (33, 23)}
_REFUSED_WORD = re.compile(
    r'(?:recogni[sz]ed\W{0,3}\s*["\[]+|(?:layer|activation) (?:name|type) "\[?|function "?)(\w+)',
    re.IGNORECASE,
)


@signal("network.size", str, asks="cfg")
def network_size(case: Case) -> str | None:
    """The input size, as `width=416 height=416`."""
    size = stated.input_size(case)
    return as_options(size) if size else None


@signal("network.stride", int)
def network_stride(case: Case) -> int:
    """What width and height must be multiples of; 32 where nothing shows otherwise."""
    return stated.stride(case, case.once(stated.input_size))


@signal("network.size_valid", bool, asks="cfg")
def network_size_valid(case: Case) -> bool | None:
    """Width and height are multiples of the stride."""
    if size := stated.input_size(case):
        return fits(size, network_stride(case))
    odd = odd_halving(last_table(case.run))
    case.cite(odd.evidence if odd else None)
    return False if odd else None


@signal("network.smaller_size", str, asks="cfg")
def network_smaller_size(case: Case) -> str | None:
    """The nearest valid size below an invalid one."""
    size, stride = stated.input_size(case), network_stride(case)
    return as_options(rounded_down(size, stride)) if size and not fits(size, stride) else None


@signal("network.larger_size", str, asks="cfg")
def network_larger_size(case: Case) -> str | None:
    """The nearest valid size above an invalid one."""
    size, stride = stated.input_size(case), network_stride(case)
    return as_options(rounded_up(size, stride)) if size and not fits(size, stride) else None


@signal("network.join_fault", str, asks="cfg")
def network_join_fault(case: Case) -> str | None:
    """Why a route's inputs differ: `size` (the input size), `wiring` (the layers that it names)
    or `pooling` (an old darknet's padding)."""
    join = _join(case)
    if pool := resizing_pool(last_table(case.run)):
        case.cite(pool.evidence)
        return "pooling"
    if join and (join.reads_ahead or join.near_miss is False):
        return "wiring"
    valid = network_size_valid(case)
    if valid is False or (valid is None and join and join.near_miss):
        return "size"
    if not (valid and join):
        if stated.layers_edited(case):
            return "wiring"
        return "size" if join and tuple(join.layer.sources) in _STOCK_ROUTES else None
    # With its shapes left out, a very deep network may have a stride that the size does miss.
    return "wiring" if join.near_miss or join.layer.index < _DEEPEST_USUAL_ROUTE else None


@signal("network.join_layer", int, asks="log")
def network_join_layer(case: Case) -> int | None:
    """The index of the route at which the table shows shapes parting."""
    join = _join(case)
    return join.layer.index if join else None


@signal("network.join_shapes", str, asks="log")
def network_join_shapes(case: Case) -> str | None:
    """What that route joins, as `layer 19 (6 x 6 x 16) and layer 6 (12 x 12 x 16)`."""
    join = _join(case)
    return describe(join.shapes) if join and len(join.shapes) > 1 else None


@signal("network.join_ahead", int, asks="log")
def network_join_ahead(case: Case) -> int | None:
    """A layer that the route names although it does not come before it."""
    join = _join(case)
    return max(join.layer.sources) if join and join.reads_ahead else None


@signal("network.join_partner", int, asks="log")
def network_join_partner(case: Case) -> int | None:
    """The last earlier layer with the width and height of the route's first input."""
    join = _join(case)
    return join.partner if join else None


@signal("network.refused_word", str, asks="log")
def network_refused_word(case: Case) -> str | None:
    """The layer type or activation that the line says darknet does not know."""
    if case.message is None:
        return None
    if word := next((p.fields["word"] for p in case.message.parsed if "word" in p.fields), None):
        return word
    found = _REFUSED_WORD.search(case.message.text)  # Retyped, or in hank-ai's words.
    return found[1] if found else None


@signal("network.meant_word", str)
def network_meant_word(case: Case) -> str:
    """The known word that it is a slip for; empty if it is none. The word itself if only a
    comment or an invisible character beside it can be at fault."""
    word, line = network_refused_word(case) or "", message_text(case)
    if word in forks.OLDEST_WORDS or (word and re.search(rf"{word}\]?(#|\^M)", line)):
        return word
    return forks.meant_by(word, forks.ANY_LAYER | forks.ANY_ACTIVATION) or ""


@signal("network.fork_with_word", str)
def network_fork_with_word(case: Case) -> str:
    """`AlexeyAB/darknet` or `pjreddie/darknet` if one has that word today; else empty."""
    word = network_refused_word(case) or ""
    return forks.fork_with(word, forks.LAYERS) or forks.fork_with(word, forks.ACTIVATIONS) or ""


@signal("network.meant_key", str, internal=True)
def network_meant_key(case: Case) -> str | None:
    """The option that the line's unknown one is a slip for."""
    parsed = case.message.parsed if case.message else []
    return next((forks.key_near(p.fields["key"]) for p in parsed if "key" in p.fields), None)


@signal("network.same_filters", int, internal=True)
def network_same_filters(case: Case) -> int | None:
    """The number of filters that every convolution has, if that is also a detection layer's."""
    table = last_table(case.run)
    convolutions = [layer for layer in table if layer.kind.startswith("conv")]
    counts = {layer.filters for layer in convolutions}
    detects = any(layer.kind in ("yolo", "detection", "region") for layer in table)
    if len(counts) != 1 or len(convolutions) < FEWEST_CONVOLUTIONS or not detects:
        return None
    case.cite(convolutions[0].evidence)
    case.cite(convolutions[-1].evidence)
    return counts.pop()


@signal("network.stock_cfg", str, internal=True)
def network_stock_cfg(case: Case) -> str:
    """The stock cfg with as many layers as the table shows, else a placeholder."""
    table = last_table(case.run)
    name = stock.BY_LAYER_COUNT.get(table[-1].index + 1 if table else 0)
    return f"cfg/{name}.cfg" if name else "YOUR_STOCK.cfg"


def _join(case: Case) -> BrokenJoin | None:
    join = broken_join(last_table(case.run))
    case.cite(join.layer.evidence if join else None)
    return join
