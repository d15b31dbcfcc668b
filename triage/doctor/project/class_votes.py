"""Weighs what each file says about the number of classes."""

from dataclasses import dataclass

from triage.darknet.network.cfgs import Cfg
from triage.darknet.network.checks.heads import feeds_of
from triage.darknet.network.options import integer

STOCK = frozenset({80, 20})  # COCO's and Pascal VOC's, which the stock files come with.


@dataclass(frozen=True, slots=True)
class Decision:
    classes: int
    doubt: str = ""


@dataclass(frozen=True, slots=True)
class Votes:
    cfg: Cfg | None
    data: int | None
    names: int | None
    label_ids: frozenset[int]
    weights: int | None  # What the whole trained model that was given is for.
    detect: bool

    @property
    def heads(self) -> set[int]:
        return {integer(head, "classes") for head in self.cfg.heads} - {0} if self.cfg else set()

    @property
    def stated(self) -> set[int]:
        return self.heads | {count for count in (self.data, self.names) if count}

    @property
    def used(self) -> int | None:
        """The fewest classes that the labels need."""
        return max(self.label_ids) + 1 if self.label_ids else None


def decide(votes: Votes) -> Decision | None:
    """None where the files do not decide it."""
    if not (votes.data or votes.names):
        return _by_cfg_alone(votes)
    if len(votes.stated) == 1:
        return Decision(min(votes.stated))
    decision = _by_agreement(votes)
    return decision and Decision(
        decision.classes, decision.doubt or _doubt(decision.classes, votes)
    )


def _by_agreement(votes: Votes) -> Decision | None:
    data, names, heads, used = votes.data, votes.names, votes.heads, votes.used
    if names and names == data:
        return Decision(names)
    own = names or data
    if own and own == used and own not in heads | ({data} if names else set()):
        if votes.stated - {own} <= STOCK:
            return Decision(own)
        return Decision(own, "The labels use that many, but a class may be missing from them.")
    if names in heads and used == data:
        return None  # Such as COCO's names and cfg, with their own .data file and labels.
    agreed = next((count for count in (names, data) if count and count in heads), None)
    return Decision(agreed) if agreed else None


def _doubt(classes: int, votes: Votes) -> str:
    if votes.used and (votes.used > classes or votes.used in votes.stated - {classes}):
        return f"But the labels' class ids go up to {votes.used - 1}."
    if votes.heads <= {classes}:
        return ""
    if votes.weights and votes.weights != classes:
        return f"But the weights were trained for {votes.weights} classes."
    if votes.detect and not votes.weights:
        return "The cfg must be the one that the weights were trained with."
    return ""


def _by_cfg_alone(votes: Votes) -> Decision | None:
    """The one number that was changed from a stock value is the one that is meant."""
    heads = votes.heads
    suited = {feed.suited_classes for feed in feeds_of(votes.cfg)} if votes.cfg else set()
    own = {count for count in heads | suited if count and count not in STOCK}
    if len(heads) == 1 and (heads <= suited or heads == own):
        return Decision(min(heads))
    if len(heads) > 1 and len(suited) == 1 and own == suited <= heads:
        return Decision(min(own))
    meant = own if len(own) == 1 else heads
    doubt = "Give the .data file too: the cfg alone does not show how many classes you have."
    return Decision(min(meant), doubt=doubt) if len(meant) == 1 else None
