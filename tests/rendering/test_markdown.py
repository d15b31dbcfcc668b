import re
from html import unescape

import cmarkgfm
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reports import SAMPLE, assessed, rules_from
from triage.model.passage import Passage
from triage.parsing.report_reader import read_report
from triage.pipeline import assess_report
from triage.rendering.markdown import MARKER, escape, fence, render_comment

TRICKS = [
    "`",
    "```",
    "\n",
    "@octocat",
    "#12",
    "[a](https://e.org)",
    "<img src=x>",
    "www.e.org",
    "*",
    "\\",
    " ",
    "](",
    "<!--",
    "a@e.org",
    "~~~",
    "\r",
    "&amp;",
    "|",
    "_",
]
HOSTILE = st.lists(st.sampled_from(TRICKS) | st.text(max_size=4), max_size=12).map("".join)
QUOTING = rules_from(
    quoting="pattern = 'boom (?P<rest>.*)'\n"
    "summary = 'Saw {{ match.rest }} and `{{ match.rest }}`.'\n"
    "[[fix]]\ntext = 'Open {{ match.rest }}'\ncommand = 'cat {{ match.rest }}'"
)


def html(markdown):
    return cmarkgfm.github_flavored_markdown_to_html(markdown)


def outside_code(rendered):
    return unescape(re.sub(r"(?s)<code>.*?</code>", " ", rendered))


def assert_inert(rendered):
    assert not re.search(r"<(a|img|em|del|table|blockquote)\b", rendered)
    assert not re.search(r"@\w|#\d", outside_code(rendered))


@given(HOSTILE)
def test_escaped_text_cannot_link_mention_or_format(text):
    assert_inert(html(f"Said {escape(text)}"))


@given(HOSTILE)
def test_fenced_text_stays_in_its_fence(text):
    assert re.fullmatch(
        r"(?s)<pre><code>[^<]*</code></pre>\n<p>after</p>\n", html(fence(text) + "\nafter")
    )


@given(HOSTILE)
def test_a_reporters_text_stays_text_throughout_the_comment(text):
    rendered = html(
        render_comment(
            assess_report(read_report([Passage("log", 1, f"boom x{text}", "console")]), QUOTING)
        )
    )
    assert_inert(rendered)
    assert "Automatic answer" in outside_code(rendered)


def test_the_comment_gives_cause_evidence_and_numbered_steps_on_one_screen():
    comment = render_comment(assessed(SAMPLE.read_text()))
    assert comment.startswith(MARKER + "\n### ")
    assert "CUDA Error: no kernel image" in comment
    assert re.search(r"(?s)<ol>.*<pre lang=.sh.><code>[^<]*compute_90", html(comment))
    assert comment.count("\n") < 40


def test_the_checklist_is_a_task_list():
    comment = render_comment(assessed("I am on Ubuntu and get\n\nCUDA Error: odd", rules_from()))
    assert "- [x] Your operating system: linux" in comment
    assert "- [ ] Your GPU: `nvidia-smi`" in comment


def test_a_source_thread_is_not_cross_referenced():
    rules = rules_from(a='pattern = "boom"\nsources = ["https://github.com/o/r/issues/1"]')
    assert "(https://redirect.github.com/o/r/issues/1)" in render_comment(assessed("boom", rules))


@pytest.mark.parametrize("text", ["# Why is the loss derived like this?\n", "Total BFLOPS 5.448\n"])
def test_silence_when_nothing_failed(text):
    assert render_comment(assessed(text)) == ""
