"""Output of the tools that people run beside darknet, and the build settings that they paste."""

import re
from typing import get_args

from triage.darknet.gpu.catalogue import look_up
from triage.model.report import Fact, FactName
from triage.parsing.reader_registry import reads
from triage.parsing.report_state import Reading
from triage.parsing.statement import Statement

MAX_ARCHITECTURES = 40
_FACT_NAMES: tuple[FactName, ...] = get_args(FactName)
_TARGET = re.compile(r"(?:sm|compute)_[0-9]{2,3}[af]?(?![0-9\ufffd])")


def stated_facts(reading: Reading, statement: Statement) -> None:
    """Reads any `fact` statement: its fields are named after the facts that they give."""
    for name in _FACT_NAMES:
        reading.learn_from_tool(name, statement.get(name), statement)


@reads("smi_device", "smi_listing", "device_query_name")
def device(reading: Reading, statement: Statement) -> None:
    name = next(filter(None, map(statement.get, ("name", "listed_name", "quoted_name"))), "")
    if not name.endswith("...") or look_up(name):  # nvidia-smi cuts long names short.
        reading.learn_from_tool("gpu", name.strip('"'), statement)


@reads("smi_memory")
def memory(reading: Reading, statement: Statement) -> None:
    used, total = statement.integer("used"), statement.integer("total")
    if used is not None and total:
        reading.learn_from_tool("gpu_memory", str(total), statement)
        reading.learn_from_tool("gpu_memory_free", str(max(total - used, 0)), statement)


@reads("device_query_capability")
def capability(reading: Reading, statement: Statement) -> None:
    reading.learn_from_tool("compute_capability", statement.get("capability"), statement)


@reads("cudnn_define")
def cudnn_define(reading: Reading, statement: Statement) -> None:
    reading.scratch[statement.every("part")[0].upper()] = statement.get("number") or ""
    parts = [reading.scratch.get(f"CUDNN_{part}", "") for part in ("MAJOR", "MINOR", "PATCHLEVEL")]
    if all(parts):
        reading.learn_from_tool("cudnn", ".".join(parts), statement)


@reads("gencode", "code_generation")
def gencode(reading: Reading, statement: Statement) -> None:
    if not _commented_out(statement):
        _add_architectures(
            reading,
            _TARGET.findall(statement.get("code") or statement.get("pairs") or ""),
            statement,
        )


@reads("cmake_architectures")
def cmake_architectures(reading: Reading, statement: Statement) -> None:
    targets = re.findall(r"([0-9]+)(-real|-virtual)?", statement.get("targets") or "")
    kinds = {"-real": ["sm"], "-virtual": ["compute"], "": ["sm", "compute"]}
    built = [f"{kind}_{number}" for number, suffix in targets for kind in kinds[suffix]]
    _add_architectures(reading, built, statement)


def _commented_out(statement: Statement) -> bool:
    before = statement.line[max(statement.match.start - 200, 0) : statement.match.start]
    return statement.has("comment") or bool(re.search(r"#\s*(ARCH|-gencode)[^#]*$", before))


def _add_architectures(reading: Reading, targets: list[str], statement: Statement) -> None:
    earlier = reading.report.facts.get("architectures")
    known = list(dict.fromkeys([*(earlier.value.split() if earlier else []), *targets]))
    if known:
        evidence = earlier.evidence if earlier else statement.evidence("tool")
        reading.report.facts["architectures"] = Fact(" ".join(known[:MAX_ARCHITECTURES]), evidence)
