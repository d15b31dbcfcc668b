import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.engine.rules.conditions import judge, parse
from triage.model.version import Version
from triage.patterns.backtracking import danger_in
from triage.patterns.compiling import compile_pattern
from triage.patterns.keywords import KeywordIndex, required_words


class Scope(dict):
    value = dict.get

    def capture(self, found):
        self.update(found.groupdict())


SIGNALS = {"yes": True, "no": False, "n": 9, "name": "Tesla T4", "v": Version((8, 10, 2))}


@pytest.mark.parametrize(
    ("condition", "truth"),
    [
        ("yes and not no", True),
        ("absent", None),
        ("not absent", None),
        ("absent and no", False),
        ("absent and yes", None),
        ("absent or yes", True),
        ("absent or no", None),
        ("known(absent)", False),
        ("no and no or yes", True),
        ("no and (no or yes)", False),
        ("n < 10", True),
        ("n < absent", None),
        ("v > 8.9", True),
        ("v == 8.10", True),
        ("v > 8", False),
        ('name == "tesla t4"', True),
        ('name in ["A100", "Tesla T4"]', True),
        (r'name matches "t\d$"', True),
    ],
)
def test_three_valued_logic(condition, truth):
    assert judge(condition, Scope(SIGNALS)).truth is truth


def test_only_the_facts_that_would_decide_are_lacking():
    assert judge("(a and no) or (b > n and yes)", Scope(SIGNALS)).lacking == ["b"]


def test_matches_captures():
    scope = Scope(SIGNALS)
    judge(r'name matches "(?P<model>T\d)"', scope)
    assert scope["model"] == "T4"


@pytest.mark.parametrize("text", ["__import__('os')", "n + 1", "n <", "a.b.c"])
def test_python_is_not_a_condition(text):
    with pytest.raises(ValueError, match="cannot read the condition"):
        parse(text)


@pytest.mark.parametrize(
    "pattern",
    [
        r"(a+)+$",
        r"(\w+\s?)*x",
        r"(\w+\s?){0,10}x",
        r"(a{1,10}){1,10}b",
        r"(a|ab|b)*c",
        r"a.*b.*c.*d",
        r"a[^x]*b[^x]*c[^x]*d",
        r"\w*\w*\w*x",
        r".{0,999}.{0,999}.{0,999}x",
        r"a.*b.*(?=c.*d)",
        r"(a)?(?(1).*b.*c.*d)",
        r"(?:)*a",
        pytest.param("a?" * 30 + "a" * 30, id="optional letters"),
        pytest.param("(a|a)" * 40 + "b", id="equal alternatives"),
        "(open",
    ],
)
def test_dangerous_patterns_are_refused(pattern):
    assert danger_in(pattern)


@pytest.mark.parametrize(
    ("pattern", "words", "text"),
    [
        (r"out\s+of memory", ("of memory",), "Out  of Memory"),
        (r"(cudnn|opencv) (is )?gone", ("cudnn", "opencv"), "cuDNN gone"),
        (r"(\S+ ){0,9}\w+: .*gone", ("gone",), "a b c: is gone"),
        (r"(optional)?\d+", (), "12"),
    ],
)
def test_a_matching_text_holds_a_required_word(pattern, words, text):
    assert danger_in(pattern) is None
    assert required_words(pattern) == words
    assert compile_pattern(pattern).search(text)


@given(st.sets(st.text("ab _1é", max_size=7), max_size=8), st.text("ab _1é", max_size=30))
def test_the_keyword_index_finds_what_a_plain_search_finds(keywords, text):
    assert set(KeywordIndex(keywords).present_in(text)) == {k for k in keywords if k in text}
