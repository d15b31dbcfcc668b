import pytest

from triage.engine.ranking import ANY_EARLIER_ERROR
from triage.engine.rules import shipped
from triage.engine.rules.rule_files import parse_rule, parse_rules, split_rules, stem_of
from triage.maintenance.examples import example_faults
from triage.maintenance.names import Names
from triage.maintenance.validation import faults, step_faults

RULES, FILES = shipped.shipped_rules(), shipped.problem_files()
NAMES = {ANY_EARLIER_ERROR, *shipped.causes(), *(rule.id for rule in RULES)}


@pytest.mark.parametrize("path", FILES)
def test_problem_is_valid_and_its_examples_hold(path):
    rules = parse_rules(FILES[path], path)
    for rule in rules:
        assert (rule.id, list(faults(rule, rules))) == (rule.id, [])
        assert (rule.id, list(example_faults(rule, RULES))) == (rule.id, [])
        assert rule.problem == stem_of(path)
        assert shipped.causes()[rule.cause].area == path.partition("/")[0]
        assert {*rule.refines, *rule.follows} <= NAMES


def test_each_rules_own_text_gives_that_rule():
    for path, whole in FILES.items():
        for rule, text in split_rules(whole, path):
            assert parse_rule(text, f"{rule.id}.toml") == rule


def test_shared_steps_are_valid():
    for name in shipped.shared_step_names():
        assert (name, list(step_faults(shipped.shared_steps(name), Names(None, None)))) == (
            name,
            [],
        )


def test_no_two_rules_or_problems_share_a_name():
    texts = FILES | shipped.answer_files()
    assert len(RULES) == sum(len(parse_rules(text, path)) for path, text in texts.items())
    assert len(set(map(stem_of, FILES))) == len(FILES)


def test_every_cause_has_a_rule():
    assert {rule.cause for rule in RULES if not rule.is_answer} == set(shipped.causes())


def test_no_problem_words_a_step_that_another_has():
    owners = {}
    for rule in RULES:
        for step in filter(lambda step: len(step.text) > 60, rule.fix):
            owners.setdefault(" ".join(step.text.split()), set()).add(rule.problem)
    assert [problems for problems in owners.values() if len(problems) > 1] == []
