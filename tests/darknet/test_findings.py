import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import triage
from tests.reports import assessed
from triage.darknet.findings import finding_types
from triage.darknet.findings.in_project import ImageNotLoadable, TextFileSavedWrongly
from triage.darknet.released import released_values, typed_values
from triage.engine.rules.shipped import shipped_rules
from triage.model.report import Finding

SOURCE = "\n".join(
    re.sub(r"(?m)^from .* import (\([^)]*\)|.*)", "", path.read_text(encoding="utf-8"))
    for path in Path(triage.__file__).parent.rglob("*.py")
    if path.parent.name != "findings" and path.name != "released.py"
)


@pytest.mark.parametrize(("name", "kind"), finding_types().items())
def test_each_finding_is_emitted_and_has_a_rule(name, kind):
    assert re.search(rf"\b{kind.__name__}\b(?!\.check)", SOURCE)
    assert any(name in rule.findings for rule in shipped_rules())


@given(st.integers(0, 10**9), st.lists(st.text(min_size=1), min_size=1, max_size=12))
def test_values_come_back_from_their_text(count, paths):
    for found in (ImageNotLoadable(count, paths, blank=count), TextFileSavedWrongly(paths, cr=2)):
        finding = found.at()
        assert typed_values(Finding(finding.check, [], released_values(finding))) == finding.values


def test_an_edited_paste_loses_only_the_value_that_does_not_fit():
    pasted = 'doctor found "names-count" 1 file="a.names" names="two" classes="3" colour="red"'
    assessment = assessed(pasted)
    assert typed_values(assessment.report.findings[0]) == {"file": "a.names", "classes": 3}
    assert "exactly 3 lines" in assessment.diagnoses[0].fix[0].text
