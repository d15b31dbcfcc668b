"""The Markdown report, read back as the bot would read it."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.doctor.bench import SET_UP, edit, rules, weights, write
from tests.doctor.programs import PJREDDIE, elf, fatbin
from triage.darknet.findings.on_machine import ProgramOtherSystem
from triage.doctor import examine
from triage.doctor.examination import probed
from triage.doctor.issue_report import render_report
from triage.intake.source import Source
from triage.pipeline import assess_report, assess_sources
from triage.rendering.redaction import redact

pytestmark = pytest.mark.usefixtures("project")
MACHINE_ITEMS = {"os", "gpu", "capability", "cuda_version", "cudnn_version", "driver", "compiler"}


def report_of(examination):
    return render_report(examination, assess_report(examination.report, rules()))


def read_back(*posts):
    sources = [Source.from_post("post", post, part=part) for part, post in enumerate(posts)]
    return assess_sources(sources, rules())


def answers(assessment):
    given = assessment.diagnoses + assessment.possibilities + assessment.notes
    return [(each.rule, each.summary, each.fix, each.evidence) for each in given]


@pytest.mark.parametrize(
    "paste",
    [
        lambda text: text,
        lambda text: f"Here is what doctor printed.\n\n{text}".replace("\n", "\r\n"),
        lambda text: text.replace("```text\n", "").replace("```\n", ""),
        lambda text: " ".join(line for line in text.split("\n") if "doctor" in line),
    ],
    ids=["as printed", "from Windows", "unfenced", "on one line"],
)
def test_the_bot_reaches_the_same_answers(h200, paste):
    elf("darknet", PJREDDIE + fatbin("older-cubin"), ["libgone.so"])
    edit("obj.cfg", "filters=24", "filters=255")
    edit("train.txt", "\n", "\r\n")
    write("obj/1.txt", "1 8 5 8 8\n")
    examination = examine(map(Path, [*SET_UP, write("a.weights", weights(seen=10**7))]))
    original, pasted = (
        assess_report(examination.report, rules()),
        read_back(paste(report_of(examination))),
    )
    assert len(original.diagnoses) == 7
    assert answers(pasted) == answers(original)
    assert (pasted.environment, pasted.missing) == (original.environment, [])


@pytest.mark.parametrize("with_gpu", [False, True])
def test_nothing_is_left_to_ask_about_the_machine(request, with_gpu):
    if with_gpu:
        request.getfixturevalue("h200")
    failure = "It crashes on my GPU.\n```\nSegmentation fault (core dumped)\n```\n"
    assert MACHINE_ITEMS & set(read_back(failure).missing)
    assert not MACHINE_ITEMS & set(read_back(failure, report_of(examine())).missing)


def test_a_later_report_replaces_an_earlier_one():
    edit("obj.cfg", "filters=24", "filters=255")
    write("obj/1.txt", "1 8 5 8 8\n")
    faulty = report_of(examine(map(Path, SET_UP)))
    edit("obj.cfg", "filters=255", "filters=24")
    write("obj/1.txt", "")
    assert len(read_back(faulty).diagnoses) == 2
    assert read_back(faulty, report_of(examine(map(Path, SET_UP)))).diagnoses == []


@pytest.mark.linux
def test_it_is_redacted(h200, monkeypatch):
    monkeypatch.setenv("HOME", "/srv/people/maria")
    paths = ["/home/maria/a.jpg", r"C:\Users\maria\b.jpg", "/srv/people/maria/c.jpg"]
    write("train.txt", "\n".join([*paths, "https://maria:secret@example.org/d.jpg"]))
    text = report_of(examine(map(Path, SET_UP)))
    assert "/home/user/a.jpg" in text
    assert not any(private in text for private in ("maria", "secret", "someone", "GPU-0abc"))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from(
            ['"', "\\", "```", "</details>", "**", "&amp;", "CUDA Error: out of memory"]
        )
        | st.text(max_size=8).filter(str.isprintable),
        max_size=4,
    ).map("".join)
)
def test_quoted_text_stays_text(text):
    examination = examine()
    examination.find(ProgramOtherSystem(None, host=text), probed("file", text, 1))
    pasted = read_back(report_of(examination))
    assert pasted.report.findings[-1].values == {"host": redact(text)}
    assert pasted.verdict == "no-failure"
