"""What the bot adds to the rendered answer, and what it says when there is none."""

from collections.abc import Sequence

from triage.bot.policy.rulings import Ruled
from triage.bot.policy.settings import PATH
from triage.model.assessment import Assessment
from triage.rendering.markdown import MARKER, code, escape, render_comment
from triage.rendering.phrases import quiet_link
from triage.store.issues import SimilarIssue

_NO_FAILURE = f"""{MARKER}
### No failure to diagnose

If something fails, add the command and its console output, by editing your post or in a comment.

<sub>Automatic answer from darknet-triage.</sub>
"""


def for_reporter(ruled: Ruled, similar: Sequence[SimilarIssue], problems: Sequence[str]) -> str:
    comment = render_comment(ruled.assessment, ruled.named) or _NO_FAILURE
    paragraphs = [_led_by(ruled.remarks, comment).rstrip()]
    # By number only: a title would outlive its issue here.
    if links := [_link(issue.number, issue.url, issue.solved) for issue in similar if issue.url]:
        paragraphs.append(f"Earlier issues with this cause: {', '.join(links)}.")
    if problems:
        listed = "; ".join(code(problem[:200]) for problem in problems[:3])
        paragraphs.append(f"<sub>Maintainers: {code(PATH)} was partly ignored: {listed}</sub>")
    return "\n\n".join(paragraphs) + "\n"


def for_guest(login: str, assessment: Assessment) -> str:
    return _led_by([f"On the log that **{escape(login)}** posted:"], render_comment(assessment))


def _led_by(remarks: Sequence[str], comment: str) -> str:
    return MARKER + "".join(f"\n{remark}\n" for remark in remarks) + comment.removeprefix(MARKER)


def _link(number: int, url: str, solved: bool) -> str:
    """Never a direct link, which would leave a cross-reference on the earlier issue."""
    address = quiet_link(url)
    if address == url:  # GitHub Enterprise has no redirecting host.
        address = f"{url.rpartition('/')[0]}?q={number}"
    return f"[issue {number}]({address}){' (solved)' if solved else ''}"
