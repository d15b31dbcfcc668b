"""posts.jsonl is model-written and model-labelled, with no sight of the example sentences.

Real posts are harder. These floors only show that matching has not got worse.
"""

import json
from pathlib import Path

import pytest

from tests.reports import assessed

POSTS = [*map(json.loads, (Path(__file__).parent / "posts.jsonl").read_bytes().splitlines())]


def shares():
    hits = {"answered": [], "precision": [], "failures seen": [], "quiet": []}
    for post in POSTS:
        assessment = assessed(f"# {post['title']}\n\n{post['body']}\n")
        first = next((answer.topic for answer in assessment.answers), None)
        if post.get("topic", "none") != "none":
            hits["answered"].append(first == post["topic"])
        if first and "topic" in post:
            hits["precision"].append(first == post["topic"])
        if post["kind"] in ("failure", "quality"):
            hits["failures seen"].append(assessment.verdict != "no-failure")
        else:
            hits["quiet"].append(assessment.verdict == "no-failure")
    return {name: sum(each) / len(each) for name, each in hits.items()}


def below(floors):
    return {name: share for name, share in shares().items() if share < floors[name]}


def test_with_the_model(with_model):
    assert below({"answered": 0.85, "precision": 0.94, "failures seen": 0.96, "quiet": 0.87}) == {}


@pytest.mark.slow
def test_by_words_alone():
    assert below({"answered": 0.68, "precision": 0.94, "failures seen": 0.92, "quiet": 0.88}) == {}
