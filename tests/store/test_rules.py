import pytest

from tests.store.stored import GADGET_RULE, WIDGET_RULE, add_rule
from triage.errors import RuleError
from triage.store import rules
from triage.store.rules import load_rules, remove_rule, set_enabled, stored_rules

TIGHTER = WIDGET_RULE.replace("The widget is loose.", "Tighter.")


@pytest.fixture
def release(engine, monkeypatch):
    def ship(**texts):
        files = {f"area/{name}.toml": text for name, text in texts.items()}
        monkeypatch.setattr(rules, "problem_files", lambda: files)
        monkeypatch.setattr(rules, "answer_files", dict)
        rules.refresh_shipped_rules(engine)

    ship(widget=WIDGET_RULE, gadget=GADGET_RULE)
    return ship


def states(engine):
    return {stored.id: (stored.origin, stored.enabled) for stored in stored_rules(engine)}


def test_a_loaded_rule_is_indexed_and_has_no_examples(engine, release):
    ((rule, _),) = load_rules(engine).candidates("The WIDGET has come loose")
    assert (rule.id, rule.examples.matches) == ("widget", ())


def test_a_release_changes_adds_and_drops_shipped_rules(engine, release):
    release(widget=TIGHTER, sprocket=GADGET_RULE)
    assert list(states(engine)) == ["sprocket", "widget"]
    assert load_rules(engine).get("widget").summary == "Tighter."


def test_own_rules_overrides_and_switches_survive_a_release(engine, release):
    add_rule(engine, "mine", GADGET_RULE)
    add_rule(engine, "widget", TIGHTER)
    set_enabled(engine, "gadget", False)
    release(widget=WIDGET_RULE.replace("is loose.", "moved."), gadget=GADGET_RULE + "# Changed\n")
    assert states(engine) == {
        "gadget": ("shipped", False),
        "mine": ("local", True),
        "widget": ("override", True),
    }
    assert [rule.id for rule in load_rules(engine)] == ["mine", "widget"]
    assert load_rules(engine).get("widget").summary == "Tighter."
    remove_rule(engine, "widget")
    assert load_rules(engine).get("widget").summary == "The widget moved."


def test_a_disabled_override_does_not_uncover_the_shipped_rule(engine, release):
    add_rule(engine, "widget", TIGHTER)
    set_enabled(engine, "widget", False)
    assert load_rules(engine).get("widget") is None


def test_a_broken_shipped_file_warns_and_keeps_its_last_copy(engine, release, caplog):
    release(widget="cause = ", gadget=GADGET_RULE)
    assert "widget.toml: not valid TOML" in caplog.text
    assert load_rules(engine).get("widget").summary == "The widget is loose."


def test_only_own_rules_can_be_removed(engine, release):
    with pytest.raises(RuleError, match="disable it instead"):
        remove_rule(engine, "widget")
    with pytest.raises(RuleError, match="no rule 'absent'"):
        remove_rule(engine, "absent")
    with pytest.raises(RuleError, match="no rule 'absent'"):
        set_enabled(engine, "absent", True)
