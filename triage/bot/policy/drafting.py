"""What we would say to the reporter now. Their posts are parsed only when that is needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import replace as replace_fields
from functools import cached_property

from msgspec.structs import replace

from triage.bot.conversation.commands import Command
from triage.bot.conversation.hidden_state import REPORTERS_SLOTS, State, advice_shown
from triage.bot.conversation.results import only_says_it_worked, outcome_between
from triage.bot.conversation.thread import Thread, for_reporter
from triage.bot.policy import comment_text, follow_ups
from triage.bot.policy.diagnosing import Parsed, assess_posts, parse_posts
from triage.bot.policy.occasion import Occasion
from triage.bot.policy.rulings import apply_rulings, leading_cause
from triage.bot.policy.settings import Settings
from triage.bot.policy.writing import digest_of
from triage.engine.rules.rule_set import RuleSet
from triage.forges.posts import Comment, Post
from triage.forges.protocol import Repository
from triage.model.assessment import Assessment
from triage.pipeline import assess_report


@dataclass(frozen=True, slots=True)
class Draft:
    text: str  # Empty when there is nothing to say.
    shown: Assessment
    state: State  # Its slot is a new one for a follow-up.


class Drafter:
    def __init__(
        self,
        repository: Repository,
        thread: Thread,
        commands: list[Command],
        settings: Settings,
        rules: RuleSet,
        occasion: Occasion,
    ) -> None:
        self.repository, self.thread, self.occasion = repository, thread, occasion
        self.settings, self.rules = settings, settings.applied_to(rules)
        self._nameable = rules.changed(settings.extra_rules)  # Answers that are off, too.
        self.commands = [c for c in commands if c.by_maintainer or thread.is_reporters(c.comment)]
        self.asked = [c for c in self.commands if c.verb in ("look", "cause", "answer")]
        self.ours = next(reversed(for_reporter(thread.answers())), None)
        self.was = follow_ups.state_as_of_today(self.ours, thread)
        self.posts = [p for p in thread.reporters_posts() if not only_says_it_worked(thread, p)]
        self.said = digest_of(thread.issue.title, [post.body for post in self.posts])
        # While this stays the same so does the comment, whatever the rules do.
        self.basis = digest_of(
            self.said, [(c.comment.id, c.verb, c.cause) for c in self.commands], settings
        )
        # A `/triage` reads the posts anew, with today's grammars.
        self.read_from = digest_of(self.said, len(self.asked), settings.options.fork)

    @cached_property
    def parsed(self) -> Parsed:
        return self.occasion.stored(self.read_from) or self._parse(self.posts)

    @cached_property
    def whole(self) -> Assessment:
        """Of all that the reporter has written."""
        return self._assess(self.parsed, self.posts)

    @cached_property
    def current(self) -> Assessment:
        """Of what our latest comment is about."""
        state = self.draft.state
        return follow_ups.newest_first(self._about(state.since), state.old)

    @property
    def lost_an_upload(self) -> bool:
        """One that our comment rests on cannot be downloaded just now."""
        return any(digest_of(address) in self.was.files for address in self.parsed.missed)

    def fall_back_to_stored(self) -> None:
        """To the reading that our comment was written from."""
        if stored := self.occasion.stored(None):
            self.parsed = replace_fields(stored, missed=self.parsed.missed)
            for name in ("whole", "current", "draft"):
                vars(self).pop(name, None)

    def assess_guest(self, posts: Sequence[Post]) -> Assessment:
        return self._assess(self._parse(posts), posts)

    @cached_property
    def draft(self) -> Draft:
        was, state = self.was, self._follow_up() or self.was
        found = follow_ups.newest_first(self._about(state.since), state.old)
        stood = was.cause if self.ours else leading_cause(found)
        wrong = (command.comment.id for command in self.commands if command.verb == "wrong")
        withdrawn = {command: was.withdrawn.get(command, stood) for command in wrong}
        # What a maintainer named was about the failure before a follow-up.
        rulings = [c for c in self.commands if c.verb == "wrong" or c.comment.id > state.opened]
        ruled = apply_rulings(found, rulings, set(withdrawn.values()), self.rules, self._nameable)
        shown, by_maintainer = ruled.assessment, any(c.cause for c in rulings)
        advice = "" if by_maintainer else shown.advice or ""
        # The first release noted only the cause.
        is_same = was.advice == advice if was.posts else was.cause == leading_cause(shown)
        same_advice = bool(self.ours) and state.guest == was.guest and is_same
        told = [*state.told, *follow_ups.failures_in(found), *follow_ups.failures_in(shown)]
        read = self.parsed.read
        state = replace(
            state,
            basis=self.basis,
            posts=self.said,
            seen=self.thread.newest,
            files=was.files if read is None else tuple(sorted(map(digest_of, read))),
            cause=leading_cause(shown),
            withdrawn=withdrawn,
            advice=advice,
            by_model=shown.by_model,
            advised=was.advised if same_advice else self.thread.newest,
            kind="diagnosis" if shown.diagnoses else "answer" if shown.answer_leads else "",
            told=tuple(dict.fromkeys(told))[-20:],
            trimmed=False,
        )
        has_reply = shown.verdict != "no-failure" or shown.answers
        if not (has_reply or self.ours or self.asked or self.settings.options.answer_questions):
            return Draft("", shown, state)
        since = advice_shown(state, self.ours)
        did_not_help = bool(advice) and outcome_between(self.thread, since) == "failed"
        similar = () if state.guest else self.occasion.similar(shown)
        text = comment_text.for_reporter(
            ruled, similar, self.settings.problems, bool(state.guest), did_not_help
        )
        return Draft(text, shown, state)

    def _follow_up(self) -> State | None:
        was, later = self.was, REPORTERS_SLOTS[REPORTERS_SLOTS.index(self.was.guest) + 1 :]
        was_removed = was.trimmed or any(slot in self.occasion.answered for slot in later)
        if not (self.ours and later and self.settings.options.follow_up) or was_removed:
            return None
        added = [post.id for post in self.posts if isinstance(post, Comment) and post.id > was.seen]
        edited = was.posts not in ("", self.said)
        is_named = any(c.verb != "look" and c.comment.id > was.opened for c in self.asked)
        with_context = [was.since] * ((edited or (added != [] and not was.kind)) and not is_named)
        # A cause is settled by all that they wrote. A new failure is in what they added.
        for since in [*added[:1], *with_context] if was.kind else [*with_context, *added[:1]]:
            report = follow_ups.from_part(self.parsed.report, self._part(since))
            found = assess_report(report, self.rules, reader=None) if since else self.whole
            if follow_ups.is_news(found, was):
                opened = self.thread.newest
                return replace(was, guest=later[0], old=was.told, opened=opened, since=since)
        return None

    def _about(self, since: int) -> Assessment:
        report = follow_ups.from_part(self.parsed.report, self._part(since))
        if not (since and report.runs):  # They may have deleted those comments.
            return self.whole
        return self._assess(Parsed(self.parsed.excerpt, report), self.posts)

    def _part(self, since: int) -> int:
        return since and sum(not isinstance(p, Comment) or p.id < since for p in self.posts)

    def _parse(self, posts: Sequence[Post]) -> Parsed:
        return parse_posts(self.thread.sources(posts), self.repository.downloads(posts))

    def _assess(self, parsed: Parsed, posts: Sequence[Post]) -> Assessment:
        second_reader = self.occasion.second_reader
        return assess_posts(parsed.report, posts, self.rules, self.settings.options, second_reader)
