"""Reads the comment that the bot would post, as its reader does."""

import re
import textwrap
from dataclasses import dataclass

_STEP = re.compile(r"^\d+\. (.*)\n(?:    (`{3,})(\w*)\n((?:    .*\n)*?)    \2\n)?", re.MULTILINE)
_DOCTOR = re.compile(r"^```sh\n(triage doctor .*)\n```", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    text: str
    command: str

    @property
    def is_optional(self) -> bool:
        return self.text.startswith(("If ", "Or ", "Or, "))


def first_answer(comment: str) -> str:
    """What shows without unfolding anything; of several possibilities, the first."""
    shown = re.sub(r"(?s)<details>.*?</details>", "", comment)
    return (
        shown
        if _STEP.search(shown) or _DOCTOR.search(shown)
        else comment.partition("</details>")[0]
    )


def steps_of(answer: str) -> list[Step]:
    steps = [
        Step(found[1], textwrap.dedent(found[4]).strip() if found[3] == "sh" else "")
        for found in _STEP.finditer(answer)
    ]
    return steps or [Step("Run doctor.", command) for command in _DOCTOR.findall(answer)]


def rule_of(comment: str) -> str:
    found = re.search(r"Rule `([\w-]+)`", comment)
    return found[1] if found else ""
