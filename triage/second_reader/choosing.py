"""The second reader: asks once for each text, keeps the choice, and may fail freely."""

import hashlib
import logging
import time
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import Engine

from triage.engine.rules.rule_set import RuleSet
from triage.errors import TriageError
from triage.model.meaning import Meaning
from triage.model.report import Report
from triage.second_reader import prompt
from triage.second_reader.chat import Chat, NoReply, configured_chat
from triage.store import model_choices
from triage.store.database import open_database

log = logging.getLogger(__name__)


@dataclass(slots=True)
class SecondReader:
    """A `Reader`. Where it returns None, the local reading stands."""

    engine: Engine
    chat: Chat | None  # Without one, only stored choices are used.
    failures: int = 0
    _paused_until: float = 0

    def __call__(self, report: Report, rules: RuleSet) -> Meaning | None:
        lines, entries = prompt.post_lines(report), prompt.catalogue(rules)
        post = "\n".join(line.text for line in lines)
        digest = hashlib.sha256(post.encode()).hexdigest()
        stored = model_choices.recall(self.engine, digest, self.chat.model if self.chat else None)
        if stored is None and self.chat and post:
            reply = self._ask(self.chat, prompt.instructions(entries), post)
            if reply is None:
                self.failures += 1
                return None
            choice = prompt.choice_in(reply, lines, entries)
            if choice is None:
                self.failures += 1
                log.warning(
                    "triage: the model's reply could not be used; the local answer is given"
                )
            ids, line = (choice.ids, choice.line) if choice else (None, 0)
            stored = model_choices.keep(self.engine, digest, self.chat.model, ids, line)
        if stored is None or stored.ids is None:
            return None
        chosen = [entries[name] for name in stored.ids if name in entries]
        if stored.ids and not chosen:  # They have been switched off since.
            return None
        from triage.meaning.best_fix import best_first

        likely = (rule.id for own in chosen for rule in best_first(own, report, rules, post))
        return Meaning("unstated", tuple(likely), by_model=True, quoted=lines[stored.line])

    def _ask(self, chat: Chat, instructions: str, post: str) -> str | None:
        if time.monotonic() < self._paused_until:
            return None
        try:
            if not model_choices.count_request(self.engine, chat.daily_limit):
                raise NoReply(f"TRIAGE_MODEL_DAILY_LIMIT allows {chat.daily_limit} requests a day")
            return chat.ask(instructions, post)
        except NoReply as error:
            self._paused_until = time.monotonic() + error.pause
            log.warning("triage: no reply from the model (%s); the local answer is given", error)
            return None


def second_reader(engine: Engine | None = None) -> SecondReader | None:
    """None unless a model is configured."""
    chat = configured_chat()
    return _shared(engine or open_database(), chat) if chat else None


_shared = lru_cache(maxsize=1)(SecondReader)  # So that a worker remembers a pause.


def for_history(engine: Engine, may_ask: bool) -> SecondReader:
    """Work on many stored issues keeps the model's earlier choices, and asks only if told to."""
    chat = configured_chat() if may_ask else None
    if may_ask and not chat:
        raise TriageError("--ask-model needs TRIAGE_MODEL_URL and TRIAGE_MODEL")
    return SecondReader(engine, chat)
