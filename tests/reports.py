"""Short ways for tests to get from text to a report or an assessment."""

from pathlib import Path

from triage.engine.rules.rule_files import parse_rule
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.shipped import shipped_rules
from triage.intake.source import Source
from triage.pipeline import assess_report, parse_sources

LOGS = Path(__file__).parent / "logs"
SAMPLE = Path(__file__).parents[1] / "triage" / "samples" / "no-kernel-image.log"

RULE_FILE = """
cause = "disk-full"
on = "message"
pattern = 'No space left on (?P<device>\\w+)'
summary = "The {{ match.device }} is full."
sources = ["https://example.org/enospc"]

[[fix]]
text = "See what is free."
command = "df -h"

[examples]
matches = ["write: No space left on device"]
rejects = ["Saving weights to backup/a.weights"]
"""


def report_of(text):
    return parse_sources([Source.from_text("log.txt", text)])


def assessed(text, rules=None, explain=False):
    return assess_report(report_of(text), shipped_rules() if rules is None else rules, explain)


def rules_from(**bodies):
    """A rule for each keyword, with the fields that a test does not care about filled in."""
    defaults = {"on": '"message"', "summary": '"Summary."'}

    def whole(name, body):
        given = {line.partition(" =")[0].strip() for line in body.splitlines()}
        fields = {"cause": f'"{name}"', **defaults}
        return "".join(f"{k} = {v}\n" for k, v in fields.items() if k not in given) + body

    return RuleSet(parse_rule(whole(name, body), name) for name, body in bodies.items())


def values(facts):
    return {name: fact.value for name, fact in facts.items()}
