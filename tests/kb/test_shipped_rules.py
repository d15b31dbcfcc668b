import pytest

from triage.engine.ranking import ANY_EARLIER_ERROR
from triage.engine.rules import shipped
from triage.maintenance.examples import example_faults
from triage.maintenance.validation import faults, step_faults

RULES = shipped.shipped_rules()


@pytest.mark.parametrize("path", shipped.rule_files())
def test_rule_is_valid_and_its_examples_hold(path):
    rule = RULES.get(path.partition("/")[2].removesuffix(".toml"))
    names = {ANY_EARLIER_ERROR, *shipped.causes(), *(other.id for other in RULES)}

    assert list(faults(rule)) == []
    assert list(example_faults(rule, RULES)) == []
    assert rule.cause in shipped.causes()
    assert {*rule.refines, *rule.follows} <= names


@pytest.mark.parametrize("name", shipped.shared_step_names())
def test_shared_steps_are_valid(name):
    assert list(step_faults(shipped.shared_steps(name), captures=None)) == []


def test_no_two_rule_files_share_an_id():
    assert len(RULES) == len(shipped.rule_files())


def test_every_cause_has_a_rule():
    assert {rule.cause for rule in RULES} == set(shipped.causes())
