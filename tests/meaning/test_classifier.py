import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from triage.engine.rules.shipped import shipped_rules
from triage.intake.source import Source
from triage.meaning.classifier import _solved
from triage.meaning.local_reader import read_meaning
from triage.meaning.word_index import WordIndex, word_parts
from triage.pipeline import parse_sources


def test_the_solver_agrees_with_numpy():
    chance = np.random.default_rng(1)
    points, targets = chance.normal(size=(80, 20)), chance.normal(size=(80, 3))
    kernel = points @ points.T / 20 + 0.3 * np.eye(80)
    solved = _solved(kernel.astype(np.float32), targets.astype(np.float32))
    assert np.allclose(solved, np.linalg.solve(kernel, targets), atol=0.01)


def test_a_misspelt_word_is_still_nearest_to_its_own_example():
    index = WordIndex(["calculate anchors", "resume training"], word_parts)
    assert index.likeness("calculate anchors").round(3).tolist() == [1, 0]
    assert index.likeness("resum trainning").argmax() == 1


@given(st.text(max_size=300), st.text(max_size=300))
def test_any_words_can_be_read(title, body):
    meaning = read_meaning(parse_sources([Source.from_post("issue", body, title)]), shipped_rules())
    assert all(shipped_rules().get(name) for name in meaning.likely)
    assert all(0 <= example.likeness <= 1 for example in meaning.nearest)
