"""`triage kb` on files with `[[detect]]` blocks."""

import pytest

from triage import diagnose
from triage.engine.rules.shipped import problem_files

ADVICE = """\
cause = "too-few-names"
summary = "There are {{ match.names }} names{% if match.file %} in {{ match.file }}{% endif %}."
refines = ["names-classes-mismatch"]
sources = ["alexeyab:src/detector.c#L54", "alexeyab#774"]

[[fix]]
text = "Write {{ match.classes }} of them."
"""
PRINTED = """
# Every fork but pjreddie's prints it.
[[detect]]
id = "few-printed"
statement = "darknet_names_count"
when = "match.names < match.classes"
matches = ["in the file a.names number of names 2 that isn't equal to classes=3"]
rejects = ["in the file a.names number of names 4 that isn't equal to classes=3"]
"""
FOUND = """
[[detect]]
id = "few-found"
finding = "names-count"
when = "match.names < match.classes"
matches = [{ values = { file = "b.names", names = 2, classes = 3 }, fix_has = ["Write 3"] }]
rejects = [{ values = { file = "b.names", names = 4, classes = 3 } }]
"""
LOG = (
    " Error: in the file a.names number of names 2 that isn't equal to classes=3 in the file a.cfg"
)
DOCTOR = 'doctor found "names-count" 1 file="b.names" names="2" classes="3"'


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "few-names.toml"
    path.write_text(ADVICE + PRINTED + FOUND)
    return path


def test_each_detect_is_a_rule_and_all_give_the_same_advice(kb, file):
    assert kb("check", file) == (0, "Checked 2 rules: 0 faults.\n")
    assert kb("add", file) == (0, "Added few-printed.\nAdded few-found.\n")
    [printed], [found] = diagnose(LOG).diagnoses, diagnose(DOCTOR).diagnoses
    assert (printed.rule, found.rule, printed.fix) == ("few-printed", "few-found", found.fix)
    assert printed.sources[1] == "https://github.com/AlexeyAB/darknet/issues/774"
    kb("disable", "few-printed")
    assert diagnose(LOG).diagnoses[0].rule == "names-count-printed"
    assert diagnose(DOCTOR).diagnoses[0].rule == "few-found"


def test_a_problems_name_switches_and_removes_all_of_its_rules(kb, file):
    kb("add", file)
    assert kb("disable", "few-names") == (0, "Disabled few-found.\nDisabled few-printed.\n")
    assert diagnose(DOCTOR).diagnoses[0].rule == "names-count-in-file"
    kb("enable", "few-names")
    assert diagnose(DOCTOR).diagnoses[0].rule == "few-found"
    assert kb("remove", "few-names")[1].count("Removed") == 2
    assert kb("show", "few-names")[0] == 2


def test_a_rule_named_like_its_problem_is_switched_alone(kb, file):
    file.write_text(ADVICE + PRINTED.replace('id = "few-printed"', "") + FOUND)
    kb("add", file)
    assert kb("disable", "few-names") == (0, "Disabled few-names.\n")


def test_the_detect_that_knows_most_speaks(kb, file):
    kb("add", file)
    assert [d.summary for d in diagnose(f"{LOG}\n{DOCTOR}").diagnoses] == [
        "There are 2 names in b.names."
    ]


def test_an_exported_rule_holds_the_advice_and_its_own_detect(kb, file, tmp_path):
    kb("add", file)
    kb("export", tmp_path / "out")
    exported = tmp_path / "out" / "few-printed.toml"
    assert exported.read_text() == 'problem = "few-names"\n' + ADVICE + "\n" + PRINTED.lstrip()
    assert kb("add", exported) == (0, "Added few-printed.\n")
    assert kb("show", "few-names")[1].count("[[detect]]") == 2


def test_one_more_block_teaches_a_shipped_problem_a_new_line(kb, tmp_path):
    path = tmp_path / "names-count.toml"
    block = """
[[detect]]
id = "names-count-wrapper"
pattern = 'wanted (?P<classes>\\d+) labels, got (?P<names>\\d+)'
matches = ["wanted 3 labels, got 2"]
rejects = ["wanted 3 labels, got them"]
"""
    path.write_text(problem_files()["network/names-count.toml"] + block, encoding="utf-8")
    assert kb("add", path)[0] == 0
    assert diagnose("wanted 3 labels, got 2").diagnoses[0].fix == diagnose(LOG).diagnoses[0].fix


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (
            '"names-count"',
            '"name-count"',
            "few-found: finding: unknown finding 'name-count'; did you mean 'names-count'?",
        ),
        ("{{ match.names }}", "{{ match.naems }}", "summary: unknown signal 'match.naems'"),
        (
            '"match.names <',
            '"match.file == 1 and match.names <',
            "few-printed: when: unknown signal 'match.file'",
        ),
        ("names = 4, classes", "nmaes = 4, classes", "rejects[0]: unknown value 'nmaes'"),
        (
            "rejects = [{ values",
            'rejects = [{ finding = "list-empty", values',
            "rejects[0]: it has another finding",
        ),
        ("names = 4,", "names = 1,", "few-found: rejects[0]: the rule fires on it"),
        ("darknet_names_count", "darknet_name_count", "unknown statement 'darknet_name_count'"),
        ("darknet_names_count", "weights_loaded", "statement: 'weights_loaded' is internal"),
        ("of them.", "{{ arch.left_open }}", "'arch.left_open' is internal"),
        ('statement = "darknet_names_count"', "says = 'names'", "says: name the `statement`"),
        (
            'statement = "darknet_names_count"',
            "says = '('",
            "few-printed: says: not a regular expression",
        ),
        (
            'finding = "names-count"',
            "finding = 'names-count'\npattern = 'x'",
            "finding: give it alone",
        ),
        ('names_count"', "names_count\"\nsays = '(?P<path>a)?'", "'path' is already a field"),
        ("few-found", "few-printed", "2 detects are called few-printed"),
        (
            'id = "few-found"',
            'summary = "Another."',
            "detect[1]: unknown field `summary`",
        ),
        (FOUND, FOUND + "\n[[fix]]\ntext = 'Late.'\n", "write the fix first"),
    ],
)
def test_a_fault_names_the_detect_and_the_field(kb, file, old, new, fault):
    file.write_text(file.read_text().replace(old, new))
    status, output = kb("check", file)
    assert (status, fault in output) == (1, True), output


@pytest.mark.parametrize(
    ("pattern", "value", "fault"),
    [
        ("name-count", "names", "pattern: unknown finding 'name-count'"),
        ("names-.*", "naems", "unknown signal 'match.naems'"),
    ],
)
def test_a_plain_rules_finding_is_checked_too(kb, file, pattern, value, fault):
    plain = f"on = 'finding'\npattern = '{pattern}'\n" + ADVICE.replace(
        "match.names", f"match.{value}"
    )
    file.write_text(plain + "[examples]\nmatches = ['a']\nrejects = ['b']\n")
    assert fault in kb("check", file)[1]


def test_a_slip_made_twice_is_named_once(kb, file):
    file.write_text(ADVICE.replace("match.file", "match.fiel") + FOUND)
    assert kb("check", file)[1].count("unknown signal 'match.fiel'") == 1
