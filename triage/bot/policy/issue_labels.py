"""Labels. We take off only our own, and never put back one that somebody removed."""

from msgspec.structs import replace

from triage.bot.conversation.hidden_state import State
from triage.bot.policy.settings import Labels
from triage.forges.posts import Issue
from triage.forges.protocol import Repository
from triage.model.assessment import Assessment

EXTRA_ITEM = "extra"  # The id of a repository's own checklist items, which hold no label in place.
_MAX_NAME = 50


def wanted_labels(assessment: Assessment, names: Labels) -> list[str]:
    if assessment.diagnoses:
        label = names.area.replace("{area}", assessment.diagnoses[0].area)
    elif assessment.verdict == "needs-info" and set(assessment.missing) - {EXTRA_ITEM}:
        label = names.needs_info
    else:
        label = ""
    return [label[:_MAX_NAME].strip()] if label.strip() else []


def apply_labels(
    repository: Repository, issue: Issue, shown: Assessment, names: Labels, state: State
) -> State:
    """Make the issue's labels match what is shown, and return the state that records it."""
    ours = {name.lower(): name for name in state.labels}
    spelling = ours if issue.labels is None else issue.label_names
    present, recorded = set(spelling), set(ours)
    declined = {*state.declined, *(recorded - present)}
    keep = [name for name in wanted_labels(shown, names) if name.lower() not in declined]
    if add := [name for name in keep if name.lower() not in present]:
        repository.add_labels(issue.number, add)

    spare = present - {name.lower() for name in keep}
    # An earlier attempt may have added a label and failed before the comment could record it.
    if unrecorded := {name for name in spare - recorded if _named_like_ours(name, names)}:
        recorded |= unrecorded & repository.labelled_by_us(issue.number)
    for name in sorted(spare & recorded):
        repository.remove_label(issue.number, spelling[name])
    return replace(state, labels=tuple(keep), declined=tuple(sorted(declined)))


def has_our_labels(repository: Repository, issue: Issue, names: Labels) -> bool:
    """Or once had."""
    return any(_named_like_ours(name, names) for name in repository.labelled_by_us(issue.number))


def _named_like_ours(name: str, names: Labels) -> bool:
    before, _, after = names.area.lower().partition("{area}")
    is_area = bool(names.area) and name.startswith(before) and name.endswith(after)
    return is_area or name == names.needs_info.lower()
