"""Which GPU the reporter has. A log outranks their words."""

from collections.abc import Iterable

from triage.darknet.gpu.catalogue import Model, find_models, generation, look_up
from triage.engine.case import Case, signal
from triage.engine.symptom_signals import prose_text
from triage.model.report import FactName
from triage.model.version import Version
from triage.prose.other_setups import own_clauses


def agreed(answers: Iterable[bool | None]) -> bool | None:
    """The answer, if it is the same for everything that the report leaves open."""
    distinct = set(answers)
    return distinct.pop() if len(distinct) == 1 else None


def capabilities(case: Case) -> tuple[Version, ...]:
    """Every compute capability that the GPU may have; none if nothing says."""
    stated = Version.parse(case.fact("compute_capability"))
    if stated and is_shown(case, "compute_capability"):
        return (stated,)
    listed = sorted({value for model in _candidates(case) for value in model.capabilities})
    if stated is None or (listed and stated not in listed):
        return tuple(_of_generation_named(case, listed) if len(listed) > 1 else listed)
    # Whoever looks up a GT 730 finds its newest chip's number, whichever chip they have.
    one_name = len(_candidates(case)) == 1
    return tuple(value for value in listed if one_name and value <= stated) or (stated,)


def is_shown(case: Case, name: FactName) -> bool:
    """A program printed the fact; it is not just the reporter's word."""
    found = case.find(name)
    return found is not None and found.evidence.origin != "prose"


@signal("gpu.name", str, asks="gpu")
def gpu_name(case: Case) -> str | None:
    """The GPU's model; unknown if the log's compute capability contradicts the name."""
    name = case.fact("gpu")
    if name is None:
        return None
    model = look_up(name)
    if model and not _fits_log(case, model):
        return next((other.name for other in _candidates(case) if _fits_log(case, other)), None)
    if name.endswith("..."):
        return model.name if model else None
    return name


@signal("gpu.capability", Version, asks="gpu")
def gpu_capability(case: Case) -> Version | None:
    """Its compute capability: the log's, else the model's if that has only one."""
    possible = capabilities(case)
    if len(possible) == 1:
        return possible[0]
    stated = Version.parse(case.fact("compute_capability"))
    return stated if stated in possible else None


@signal("gpu.capabilities", str, asks="gpu")
def gpu_capabilities(case: Case) -> str | None:
    """Every compute capability that it may have, in words: `2.1, 3.0 or 3.5`."""
    return in_words(capabilities(case), "or")


@signal("gpu.label", str)
def gpu_label(case: Case) -> str:
    """For sentences, whatever is known: `GeForce GTX 960M (compute capability 5.0)`, or `GPU`."""
    several = len(_candidates(case)) > 1 and not is_shown(case, "compute_capability")
    name, possible = None if several else gpu_name(case), gpu_capabilities(case)
    return (name or "GPU") + (f" (compute capability {possible})" if possible else "")


@signal("gpu.fermi", bool, asks="gpu")
def gpu_fermi(case: Case) -> bool | None:
    """Its compute capability is below 3.0, where no cuDNN and no CUDA after 8 runs."""
    return agreed(value.major < 3 for value in capabilities(case))


@signal("gpu.may_be_fermi", bool)
def gpu_may_be_fermi(case: Case) -> bool:
    """Its name was sold both with a chip below compute capability 3.0 and with a later one."""
    return len(_candidates(case)) == 1 and bool(capabilities(case)) and gpu_fermi(case) is None


@signal("gpu.misnamed_as", str)
def gpu_misnamed_as(case: Case) -> str | None:
    """The card that the reporter names, if the log rules it out: `Tesla K80 (3.7)`."""
    named = case.once(_named_in_prose)
    if not named or any(_fits_log(case, model) for model in named):
        return None
    claim = case.report.facts.get("gpu")
    case.cite(claim.evidence if claim and claim.evidence.origin == "prose" else None)
    return f"{named[0].name} ({in_words(named[0].capabilities, 'or')})"


@signal("gpu.memory", int, asks="gpu")
def gpu_memory(case: Case) -> int | None:
    """Its memory in MiB: as printed, else that of the model's usual variant."""
    if printed := Version.parse(case.fact("gpu_memory")):
        return printed.major
    model = look_up(gpu_name(case) or "")
    return model.memory if model else None


@signal("gpu.count", int, asks="gpu")
def gpu_count(case: Case) -> int | None:
    """How many GPUs CUDA sees."""
    count = Version.parse(case.fact("gpu_count"))
    return count.major if count else None


def in_words(values: Iterable[Version], conjunction: str) -> str | None:
    *others, last = [str(value) for value in values] or [""]
    return (f"{', '.join(others)} {conjunction} {last}" if others else last) or None


def _candidates(case: Case) -> list[Model]:
    """The card that a program names, else all that the reporter does: any may be the one in use."""
    model = look_up(case.fact("gpu") or "")
    if model is None or is_shown(case, "gpu"):
        return [model] if model else []
    others = (m for m in case.once(_named_in_prose) if not _alike(m, model))
    return [model, *others]


def _alike(one: Model, other: Model) -> bool:
    """They may be one card named twice, such as "the 920" and "GeForce 920M"."""
    return one == other or bool({*one.capabilities} & {*other.capabilities})


def _of_generation_named(case: Case, listed: list[Version]) -> list[Version]:
    """The word Fermi beside a GT 630 settles which chip it is."""
    prose = prose_text(case).lower()
    return [value for value in listed if str(generation(str(value))).lower() in prose] or listed


def _named_in_prose(case: Case) -> list[Model]:
    """The cards in the reporter's own words, but for those on which they say that it works."""
    lines = (
        message.text
        for run in case.report.runs
        for message in run.messages
        if message.kind == "sentence" or not (message.source or message.text.startswith("#"))
    )
    return list(dict.fromkeys(find_models(own_clauses(lines))))


def _fits_log(case: Case, model: Model) -> bool:
    if not (model.capabilities and is_shown(case, "compute_capability")):
        return True
    return Version.parse(case.fact("compute_capability")) in model.capabilities
