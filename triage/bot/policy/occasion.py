"""What a thread itself cannot tell about why we are visiting it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from triage.bot.policy.diagnosing import Parsed
from triage.engine.offering import Reader
from triage.forges.posts import Comment, Post
from triage.model.assessment import Assessment
from triage.store.issues import SimilarIssue

CATCH_UP_WITHIN = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Occasion:
    new: bool = False  # The issue may get a comment that nobody asked for.
    # Who has had an answer, with the newest comment seen while it stood.
    answered: Mapping[str, int] = field(default_factory=dict)
    posted: Collection[int] | None = None  # The ids of our comments; None with no memory.
    # Which `/triage` may start a comment. With no memory, an old one may have been answered.
    fresh: Callable[[Comment], bool] = lambda _: True
    in_workflow: bool = False  # An earlier run for this issue may have failed or been dropped.
    after_deletion: bool = False
    rewrite: bool = False  # Even if nobody has said anything since.
    dry_run: bool = False
    similar: Callable[[Assessment], Sequence[SimilarIssue]] = lambda _: ()
    second_reader: Reader | None = None
    # What was parsed from the posts with this digest; with None, from whichever came last.
    stored: Callable[[str | None], Parsed | None] = lambda _: None

    def may_have_missed(self, post: Post) -> bool:
        recent = datetime.now(UTC) - post.created_at < CATCH_UP_WITHIN
        return self.in_workflow and recent and not self.after_deletion
