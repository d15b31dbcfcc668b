import json

import pytest

from triage.cli import main

pytestmark = pytest.mark.usefixtures("filled_database")
OWN = """
title = "Our cluster"
summary = "Book a node first."
sources = ["https://example.org/cluster"]
examples = [
  "How do I book a node on the lab cluster?",
  "Where can I reserve the lab's cluster?",
  "Booking cluster time in the lab",
  "Who gives access to the cluster nodes?",
  "I need a node of the cluster for tonight",
]

[[step]]
text = "Ask the queue."
command = "squeue"
"""
ANCHORS = "# How to calculate anchors for my own dataset?\n"


@pytest.fixture
def parse(tmp_path, capsys):
    def run(text, *options):
        (path := tmp_path / "post.md").write_text(text)
        main(["parse", str(path), "--format", "json", *options])
        return json.loads(capsys.readouterr().out)

    return run


def topics(result):
    return [answer["topic"] for answer in result["answers"]]


def test_an_answer_does_not_change_the_verdict(parse):
    result = parse(ANCHORS)
    assert (result["verdict"], topics(result)[0]) == ("no-failure", "compute-anchors")
    assert result["answers"][0].keys() == {"topic", "title", "text", "sources"}
    assert "calc_anchors" in result["answers"][0]["text"]


def test_explain_shows_the_nearest_examples(parse):
    assert "nearest_examples" not in parse(ANCHORS)
    assert parse(ANCHORS, "--explain")["nearest_examples"][0]["owner"] == "compute-anchors"


def test_ask_always_gives_the_nearest(capsys):
    assert main(["ask", "what", "is", "the", "weather", "like"]) == 0
    text = capsys.readouterr().out
    assert "Nearest answer: " in text
    assert "may not help" in text


def test_ask_takes_a_topics_id(capsys):
    main(["ask", "licence", "--format", "json"])
    assert topics(json.loads(capsys.readouterr().out)) == ["licence"]


def test_ask_diagnoses_an_error_too(capsys):
    main(["ask", "CUDA Error: out of memory"])
    assert capsys.readouterr().out.startswith("The GPU ran out of memory")


@pytest.mark.parametrize(
    ("arguments", "points_to_ask"),
    [
        (["CUDA Error: out of memory"], True),
        (["how", "do", "I", "train"], True),
        (["怎么训练自己的数据"], True),
        (["my old training log.txt"], False),
        (["gone"], False),
    ],
)
def test_parse_points_to_ask_for_a_sentence(capsys, arguments, points_to_ask):
    assert main(["parse", *arguments]) == 2
    assert ("triage ask" in capsys.readouterr().err) == points_to_ask


def test_a_disabled_answers_posts_go_to_no_other(kb, parse):
    assert kb("disable", "compute-anchors")[0] == 0
    assert topics(parse(ANCHORS)) == []


@pytest.mark.slow
def test_an_own_answer_is_added_listed_matched_and_removed(kb, parse, tmp_path):
    (path := tmp_path / "our-cluster.toml").write_text(OWN)
    post = "# Can I book a node of the lab cluster for tomorrow?\n"
    assert kb("add", path) == (0, "Added our-cluster.\n")
    assert "our-cluster" in kb("list", "answers")[1]
    assert topics(parse(post))[0] == "our-cluster"
    kb("remove", "our-cluster")
    assert topics(parse(post)) == []


@pytest.mark.slow
def test_one_more_sentence_in_an_override_teaches_it(kb, parse, tmp_path):
    sentence = "May the purchasing office sign off on this?"
    assert topics(parse(f"# {sentence}\n")) == []
    shipped = kb("show", "licence")[1].replace("examples = [", f'examples = ["{sentence}",')
    (path := tmp_path / "licence.toml").write_text(shipped, encoding="utf-8")
    assert kb("add", path)[0] == 0
    assert topics(parse(f"# {sentence}\n"))[0] == "licence"


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('  "Booking cluster time in the lab",\n', "", "examples: give at least 5"),
        ("squeue", "{{ gpu.naem }}", "step[0].command: unknown signal"),
        ("[[step]]", "[[fix]]", "unknown field `fix`"),
    ],
)
def test_check_names_an_answers_fault(kb, tmp_path, old, new, fault):
    (path := tmp_path / "our-cluster.toml").write_text(OWN.replace(old, new))
    status, text = kb("check", path)
    assert (status, fault in text) == (1, True)


def test_eval_scores_topics(kb, tmp_path):
    (tmp_path / "a.md").write_text(ANCHORS)
    labels = ({"file": "a.md", "topic": topic} for topic in ("compute-anchors", "none"))
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, labels)))
    text = " ".join(kb("eval", tmp_path)[1].split())
    assert "answered 100.0% 1/1" in text
    assert "answer_precision 50.0% 1/2" in text
