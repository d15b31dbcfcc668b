"""The cfgs and .data files among a report's sections, whole or in pasted pieces."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from triage.darknet.network.layer_shapes import HEADS, ShapedLayer, input_shape, shape_layers
from triage.darknet.network.options import kind_of
from triage.darknet.network.weight_counts import weight_count
from triage.engine.case import Case
from triage.model.report import Section

DATA_KEYS = frozenset({"train", "valid", "names", "labels", "backup"})


@dataclass
class Cfg:
    net: Section | None
    fork: str | None
    sections: list[Section] = field(default_factory=list)  # Its layers.

    @property
    def whole_file(self) -> bool:
        return (self.net or self.sections[0]).whole_file

    @cached_property
    def layers(self) -> list[ShapedLayer]:
        """With their shapes, up to the first gap in a paste."""
        if self.net is None:
            return []
        gaps = (at for at, section in enumerate(self.sections) if section.after_gap)
        unbroken = self.sections[: next(gaps, None)]
        return shape_layers(unbroken, input_shape(self.net), self.fork)

    @cached_property
    def heads(self) -> list[Section]:
        return [section for section in self.sections if section.name in HEADS]

    @cached_property
    def complete(self) -> bool:
        """It is a file, or a paste that runs from [net] to a head and hangs together."""
        layers = self.layers
        if self.whole_file or not layers:
            return bool(layers)
        reaches_head = len(layers) == len(self.sections) and layers[-1].kind in HEADS
        return reaches_head and len(layers) > 8 and all(layer.output for layer in layers)


def split_cfgs(sections: Iterable[Section], fork: str | None = None) -> list[Cfg]:
    """A new cfg begins with each source, and in a paste with each [net]."""
    cfgs: list[Cfg] = []
    source = None
    for section in sections:
        if not section.name:
            continue
        is_net = kind_of(section) == "net"
        if section.evidence.source != source or (is_net and not section.whole_file):
            cfgs.append(Cfg(section, fork) if is_net else Cfg(None, fork, [section]))
        else:
            cfgs[-1].sections.append(section)
        source = section.evidence.source
    return cfgs


def report_cfgs(case: Case) -> list[Cfg]:
    """Call it through `case.once`."""
    program = case.find("program")
    fork = program.value.partition("darknet-")[2] if program else None
    return split_cfgs(case.report.sections, fork or None)


def data_files(sections: Iterable[Section]) -> list[Section]:
    return [s for s in sections if not s.name and (s.whole_file or DATA_KEYS & s.options.keys())]


def weight_counts(sections: Iterable[Section], fork: str | None = None) -> list[int] | None:
    """The floats that each layer of a cfg takes from a weights file; None if any is unknown."""
    cfgs = split_cfgs(sections, fork)
    counts = [weight_count(layer, fork) for layer in cfgs[0].layers] if cfgs else []
    known = [count for count in counts if count is not None]
    return known if known and known == counts else None
