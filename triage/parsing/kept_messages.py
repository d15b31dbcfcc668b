"""A run's messages, capped: the first and last of each kind are kept and repeats are counted."""

from collections import defaultdict

from triage.model.report import Message, MessageKind

# This many from the start of a run, and as many from its end.
KEPT: dict[MessageKind, int] = {"error": 20, "warning": 20, "output": 120, "sentence": 100}


class Journal:
    def __init__(self) -> None:
        self._first: dict[MessageKind, dict[str, Message]] = defaultdict(dict)
        self._last: dict[MessageKind, dict[str, Message]] = defaultdict(dict)
        self.capped: set[MessageKind] = set()

    def add(self, message: Message) -> Message:
        """Returns the message that is kept for it, which is an earlier one if it repeats."""
        first, last = self._first[message.kind], self._last[message.kind]
        # A line quoted in a sentence must not stand in for the same line in the log.
        key = message.evidence.origin[0] + message.text
        if earlier := first.get(key) or last.get(key):
            earlier.count += 1
            return earlier
        room = KEPT[message.kind]
        if len(first) < room:
            first[key] = message
            return message
        last[key] = message
        if len(last) > room:
            del last[next(iter(last))]
            self.capped.add(message.kind)
        return message

    def messages(self) -> list[Message]:
        groups = (*self._first.values(), *self._last.values())
        return sorted((m for group in groups for m in group.values()), key=lambda m: m.order)
