"""Takes Markdown's marks off a post, sparing the many log lines that only look like Markdown."""

import re
from collections.abc import Iterator

from triage.intake.posts.issue_templates import blank

_FENCE = re.compile(r"\s*(`{3,}|~{3,4})\s*(?:[\w+#.-]{0,20})\s*$")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_LINE_BREAK_TAG = re.compile(r"<br ?/?>|</(?:p|li|tr|summary)>", re.IGNORECASE)
_TAG = re.compile(
    r"</?(?:details|summary|pre|code|p|b|i|u|em|strong|sub|sup|kbd|tt|div|span|font|a|ul|ol|li"
    r"|blockquote|h[1-6]|table|thead|tbody|tr|td|th)(?: open| [a-z]+=[^<>\n]{0,400})?>"
)
# One "#" starts a cfg comment as often as a heading, so it stays.
_LEADING_MARK = re.compile(r"\s*(?:#{2,6} +(?!\w+ ?= ?\S+\s*$)|[-*+] +(?![-*+] )(?:\[[xX]\] )?)")
_BOLD = re.compile(r"(?<!\*)(\*{2,3})(?=[^\s*:,)])([^*]{1,1000}?)\1(?<! \*\*(?=\w))(?!\*)")
_BOLD_EDGE = re.compile(r"^\s*\*\*(?=[^\s*])|(?<=[^\s*])\*\*\s*$")  # Bold over several lines.
_ITALIC = re.compile(r"(?<!\S)([*_])(?=[A-Za-z\"])([^*_]{1,300}[^\s*_/.]\.?)\1(?![^\s.,:;!?])")
_ESCAPED = re.compile(r"^\\(?=[#*>-])|(?<=[A-Za-z\d])\\(?=_[A-Za-z\d])")
_BACKTICKS = re.compile(
    r"""(?P<gnu_quote>(?<!`)`[^`'\s]{1,300}'(?!\w)
        | (?:(?<=Assertion[ ])|(?<=reference[ ]to[ ])|(?<=function[ ]))`[^`]{1,1000}'(?!\w))
      | `{1,4}(?P<command>[ !]*(?:sudo[ ])?\S{0,100}darknet\S{0,20}[ ]\w+[ ][^`']{1,1000})`+
      | `+""",
    re.VERBOSE,
)


def without_comments(text: str) -> str:
    return _COMMENT.sub(blank, text) if "<!--" in text else text


def marked_lines(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether a fence holds it. A fence that is never closed holds nothing."""
    fenced = [False] * len(lines)
    opening, mark = None, ""
    for index, line in enumerate(lines):
        fence = _FENCE.match(line) if len(line) < 200 else None
        if opening is None:
            if fence:
                opening, mark = index, fence[1]
        elif line.strip().strip(mark[0]) == "" and line.strip().startswith(mark):
            fenced[opening:index] = [True] * (index - opening)
            lines[opening] = lines[index] = ""
            opening = None
    if opening is not None:
        lines[opening] = ""
    for line, held in zip(lines, fenced, strict=True):
        yield (line.replace("```", "") if held else line), held


def plain_line(line: str) -> str:
    if "<" in line:
        line = _TAG.sub("", _LINE_BREAK_TAG.sub("\r", line))
    if mark := _LEADING_MARK.match(line):
        line = line[mark.end() :]
    if "*" in line or "_" in line:
        line = _ITALIC.sub(r"\2", _BOLD_EDGE.sub("", _BOLD.sub(r"\2", line)))
    if "\\" in line:
        line = _ESCAPED.sub("", line) if line.count("\\") == len(_ESCAPED.findall(line)) else line
    return _BACKTICKS.sub(_without_backticks, line) if "`" in line else line


def _without_backticks(found: re.Match[str]) -> str:
    if found["command"]:  # Its end is the only sign of where the sentence resumes.
        return f" {found['command'].strip()}\r"
    if found["gnu_quote"]:
        return found[0]
    around = found.string[max(found.start() - 1, 0) : found.end() + 1].replace("`", "")
    return " " if len(around) == 2 and around[0] != " " and around[1].isalnum() else ""
