import pytest

from tests.reports import assessed, rules_from

BANNER = "0 : compute_capability = 500, cudnn_half = 0\n"


def causes(diagnoses):
    return [diagnosis.cause for diagnosis in diagnoses]


def test_a_missing_fact_gives_a_possibility_and_is_asked_for():
    rules = rules_from(old='pattern = "boom"\nwhen = "cudnn.version < 8"')
    unsure = assessed("boom", rules)
    assert (unsure.verdict, causes(unsure.possibilities)) == ("needs-info", ["old"])
    assert "cudnn_version" in unsure.missing
    assert causes(assessed("I use cuDNN 7.6\nboom", rules).diagnoses) == ["old"]
    assert assessed("I use cuDNN 8.1\nboom", rules).possibilities == []


def test_the_first_failure_comes_first_whatever_the_rules_are_called():
    rules = rules_from(a='pattern = "second"', z='pattern = "first"')
    assert causes(assessed("first\nsecond\n", rules).diagnoses) == ["z", "a"]


def test_a_log_outranks_the_title():
    rules = rules_from(title='pattern = "bang"', log='pattern = "boom"')
    assert causes(assessed("# bang\n\n```\nboom\n```\n", rules).diagnoses) == ["log", "title"]


def test_a_refinement_replaces_the_general_rule_only_when_it_holds():
    rules = rules_from(
        general='pattern = "boom"',
        sharp='pattern = "boom"\nwhen = "gpu.capability < 6"\nrefines = ["general"]',
    )
    assert causes(assessed(BANNER + "boom", rules).diagnoses) == ["sharp"]
    unsure = assessed("boom", rules)
    assert (causes(unsure.diagnoses), unsure.possibilities) == (["general"], [])


def test_a_consequence_is_dropped_after_an_earlier_error():
    rules = rules_from(effect='pattern = "Segmentation"\nfollows = ["*"]')
    assert causes(assessed("Segmentation fault", rules).diagnoses) == ["effect"]
    assert assessed("CUDA Error: odd\nSegmentation fault", rules).diagnoses == []


def test_a_described_symptom_does_not_answer_an_unexplained_error():
    rules = rules_from(slow='on = "prose"\npattern = "sluggish"')
    assert causes(assessed("# It is sluggish\n", rules).diagnoses) == ["slow"]
    both = assessed("# It is sluggish\n\n```\nCUDA Error: odd\n```\n", rules)
    assert (both.diagnoses, causes(both.possibilities)) == ([], ["slow"])


def test_at_most_three_possibilities():
    rules = rules_from(**dict.fromkeys("abcde", 'pattern = "boom"\nlevel = "possibility"'))
    assert len(assessed("boom", rules).possibilities) == 3


def test_a_preview_is_recorded_and_changes_nothing():
    assessment = assessed("boom", rules_from(new='pattern = "boom"\nstatus = "preview"'))
    assert (assessment.verdict, causes(assessment.previews)) == ("no-failure", ["new"])


def test_a_step_that_would_print_an_unknown_value_is_left_out():
    steps = '[[fix]]\ntext = "Use {{ gpu.name }}."\n[[fix]]\ntext = "Rebuild."'
    (diagnosis,) = assessed("boom", rules_from(a=f'pattern = "boom"\n{steps}')).diagnoses
    assert [step.text for step in diagnosis.fix] == ["Rebuild."]


def test_commands_suit_a_colab_cell():
    rules = rules_from(a='pattern = "boom"\n[[fix]]\ntext = "Go."\ncommand = "cd x\\nsudo make"')
    (diagnosis,) = assessed("I am on Colab\nboom", rules).diagnoses
    assert diagnosis.fix[0].command == "%cd x\n!make"


def test_the_checklist_ticks_what_was_given_and_speaks_the_reporters_shell():
    text = "C:\\yolo>darknet.exe detector test a.data a.cfg\nCUDA Error: odd\n"
    checklist = {item.id: item for item in assessed(text, rules_from()).checklist}
    assert [item for item in checklist if checklist[item].given] == ["log", "command", "os"]
    assert checklist["cuda_version"].command == "nvcc --version"


def test_detecting_nothing_has_its_own_checklist():
    missing = assessed("# Trained, but it detects nothing\n", rules_from()).missing
    assert {"cfg", "data", "loss", "map", "thresh"} <= set(missing)
    assert "cuda_version" not in missing


def test_explain_says_why_a_rule_fell_short():
    rules = rules_from(a='pattern = "boom"\nwhen = "gpu.capability > 6"')
    (trial,) = assessed(BANNER + "boom", rules, explain=True).trials
    assert (trial.outcome, trial.signals) == ("its condition is false", {"gpu.capability": "5.0"})


@pytest.mark.parametrize("follows", ["root", "*"])
def test_a_run_that_started_is_no_consequence_of_another(follows):
    rules = rules_from(root='pattern = "root"', later=f'pattern = "later"\nfollows = ["{follows}"]')
    command, row = "$ ./darknet detector test a.data\n", "0 conv 8 8 x 8 x 3 -> 8 x 8 x 8\n"
    root, later = f"{command}CUDA Error: root\n", "CUDA Error: later\n"

    def found(text):
        return [diagnosis.rule for diagnosis in assessed(text, rules).diagnoses]

    assert found(root + command + later) == ["root"]
    assert found(root + command + row + later) == ["root", "later"]
    assert found(command + later + root) == ["later", "root"]


def test_the_title_of_a_solved_post_is_not_diagnosed():
    rules = rules_from(killed='pattern = "Killed"')
    assert assessed("# Killed\n\nIt stops while training.", rules).verdict == "diagnosed"
    assert assessed("# Killed\n\nNever mind, I solved it.", rules).verdict == "no-failure"


@pytest.mark.parametrize(
    ("log", "missing"),
    [
        ("$ ./darknet detector test a.data\n GPU isn't used\nError: odd", ["cfg"]),
        ("$ ./darknet detector test a.data\n GPU isn't used\nBus error", ["cfg", "backtrace"]),
        ("$ make\nsrc/a.c:1:2: error: odd", ["compiler"]),
    ],
)
def test_with_the_basics_given_there_is_still_something_to_ask(log, missing):
    post = f"I built github.com/AlexeyAB/darknet on Ubuntu with make.\n\n```\n{log}\n```\n"
    assert assessed(post, rules_from()).missing == missing


def test_a_bare_crash_is_asked_for_its_log():
    assert "log" in assessed("# It crashes\n\nSegmentation fault\n", rules_from()).missing
