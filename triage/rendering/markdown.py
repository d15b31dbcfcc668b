"""The bot's comment. Nothing quoted in it can mention, link, or leave its fence."""

import re
from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from triage.model.assessment import Assessment, Step
from triage.rendering import home_folders, phrases
from triage.rendering.redaction import redact

MARKER = "<!-- darknet-triage -->"
_LANGUAGES = {"bash": "sh", "colab": "sh", "cmd": "bat"}
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$!#]")
# Forges link these even when escaped; only a code span stops it.
_SELF_LINKING = re.compile(r"\S*(?:@\w|[#!]\d|://|www\.|\bGH-\d|\b[0-9a-f]{7,40}\b|:\w+:)\S*", re.I)


def render_comment(assessment: Assessment, named: bool = False) -> str:
    """Empty when the bot would stay silent. An answer that a maintainer `named` is no guess."""
    if assessment.verdict == "no-failure" and not assessment.answers:
        return ""
    template = _environment().get_template("comment.md.j2")
    text = template.render(a=assessment, marker=MARKER, named=named)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def escape(text: str) -> str:
    """Anyone's text, as one line of Markdown that shows just that text."""
    plain = phrases.printable(redact(text))[:4000]
    pieces, position = [], 0
    for word in re.finditer(r"\S+", plain):
        if _SELF_LINKING.match(word[0][:300]) or len(word[0]) > 300:
            pieces += [_MARKUP.sub(r"\\\g<0>", plain[position : word.start()]), _span(word[0])]
            position = word.end()
    return "".join([*pieces, _MARKUP.sub(r"\\\g<0>", plain[position:])])


def code(text: str) -> str:
    return _span(phrases.printable(redact(text)))


def fence(text: str, language: str = "") -> str:
    lines = "\n".join(map(phrases.printable, redact(text).split("\n")))
    edge = "`" * max(3, _longest_backticks(lines) + 1)
    return f"{edge}{language}\n{lines}\n{edge}"


def block(step: Step) -> str:
    """A step's command or snippet. The language tells them apart, and colours a command."""
    shell = step.shell or ""
    text = home_folders.in_block(step.command or "", shell)
    return fence(text, _LANGUAGES.get(shell, shell))


def _span(text: str) -> str:
    edge = "`" * (_longest_backticks(text) + 1)
    return f"{edge} {text} {edge}" if "`" in text or not text.strip() else f"{edge}{text}{edge}"


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


@lru_cache(maxsize=512)  # Most steps read the same for everyone.
def _rule_text(text: str) -> str:
    """A rule's sentence: its code spans and links stand, and the rest is escaped."""
    rendered = ""
    for kind, body, address in phrases.spans(home_folders.in_sentence(text)):
        if kind == "link":
            piece = f"[{escape(body)}]({address})"
        else:
            piece = code(body) if kind == "code" else escape(body)
        # Two spans that touch would read as one longer run of backticks.
        rendered += " " + piece if rendered.endswith("`") and piece.startswith("`") else piece
    return rendered


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("triage.rendering"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        plain=escape, code=code, fence=fence, block=block, rule_text=_rule_text
    )
    environment.globals["phrases"] = phrases
    return environment
