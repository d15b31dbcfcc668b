"""What the bot adds to the rendered answer, and what it says when there is none."""

import re
from collections.abc import Sequence

from triage.bot.policy.rulings import Ruled
from triage.model.assessment import Assessment
from triage.rendering.markdown import MARKER, code, escape, render_comment
from triage.rendering.phrases import quiet_link
from triage.store.issues import SimilarIssue

_NO_FAILURE = f"""{MARKER}
### No failure to diagnose

If something fails, add the command and its console output, by editing your post or in a comment.

<sub>Automatic answer from darknet-triage.</sub>
"""
_FOLLOW_UP = "Thank you. This is about what you added."
_DID_NOT_HELP = "**The reporter says that this did not help, so it needs a maintainer.**"


def for_reporter(
    ruled: Ruled,
    similar: Sequence[SimilarIssue],
    problems: Sequence[str],
    is_follow_up: bool,
    did_not_help: bool,
) -> str:
    remarks = [_DID_NOT_HELP] if did_not_help else [_FOLLOW_UP] * is_follow_up
    comment = render_comment(ruled.assessment, ruled.named) or _NO_FAILURE
    paragraphs = [_led_by(remarks + ruled.remarks, comment).rstrip()]
    # By number only: a title would outlive its issue here.
    if links := [_link(issue.number, issue.url, issue.solved) for issue in similar if issue.url]:
        paragraphs.append(f"Earlier issues with this cause: {', '.join(links)}.")
    if problems:
        listed = "; ".join(code(problem[:200]) for problem in problems[:3])
        paragraphs.append(f"<sub>Maintainers: `triage.yml` was partly ignored: {listed}</sub>")
    return "\n\n".join(paragraphs) + "\n"


def trimmed(text: str, kind: str, newer: str | None) -> str:
    heading = re.search(r"(?m)^### (.+)", text)
    earlier = f"Earlier: {heading[1]}. " if kind and heading else ""
    # Only the fragment: a whole address would be a cross-reference.
    anchor = re.search(r"#issuecomment-\d+$", newer or "")
    below = f"[below]({anchor[0]})" if anchor else "below"
    return f"{MARKER}\n{earlier}The reporter added more, and the newer answer is {below}.\n"


def for_guest(login: str, assessment: Assessment) -> str:
    return _led_by([f"On the log that **{escape(login)}** posted:"], render_comment(assessment))


def _led_by(remarks: Sequence[str], comment: str) -> str:
    return MARKER + "".join(f"\n{remark}\n" for remark in remarks) + comment.removeprefix(MARKER)


def _link(number: int, url: str, solved: bool) -> str:
    """Never a direct link, which would leave a cross-reference on the earlier issue."""
    address = quiet_link(url)
    if address == url:  # Only github.com has a redirecting host.
        address = f"{url.rpartition('/')[0]}?q={number}&state=all"
    return f"[issue {number}]({address}){' (solved)' if solved else ''}"
