import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.engine import checklist
from triage.engine.case import SIGNALS
from triage.engine.rules import conditions
from triage.engine.rules.shells import quote
from triage.engine.rules.templates import MAX_OUTPUT, fill, signals_in


@given(st.text(min_size=1))
def test_a_value_is_one_argument_on_one_line(value):
    command = fill("cat {{ match.file }} end", lambda _: value, shell="bash")
    assert len(shlex.split(command)) == 3
    assert "\n" not in command


@pytest.mark.parametrize(
    ("shell", "quoted"),
    [
        ("bash", "'a $(b) %c% '\"'\"''"),
        ("cmd", '"a $(b) c \'"'),
        ("powershell", "'a $(b) %c% '''"),
        ("colab", "'a (b) %c% '\"'\"''"),
    ],
)
def test_each_shell_gets_its_own_quoting(shell, quoted):
    assert quote("a $(b) %c% '", shell) == quoted


@pytest.mark.parametrize(
    "template",
    [
        "{% for a in b.c %}{% endfor %}",
        "{{ 9 ** 9 ** 9 }}",
        "{{ gpu.name.upper() }}",
        "{{ gpu.name | center(999999999) }}",
        "{{ run.text | join('long') }}",
        "{{ 1 is divisibleby 0 }}",
        "{% include 'x' %}",
    ],
)
def test_a_template_cannot_loop_call_or_compute(template):
    with pytest.raises(ValueError, match=r"template|filter"):
        signals_in(template)


def test_a_template_cannot_reach_python():
    assert fill("{{ gpu.name.__class__ }}", lambda _: "T4") is None
    assert fill("{{ gpu._lookup }}", lambda _: None) is None


@pytest.mark.parametrize("item", checklist.items().values(), ids=list(checklist.items()))
def test_the_checklist_reads_only_real_signals(item):
    tests = filter(None, (item.given, item.always, item.last_resort))
    read = [name for text in tests for name in conditions.signals_in(text)]
    read += [name for text in (item.value, *item.commands.values()) for name in signals_in(text)]
    assert set(read) <= set(SIGNALS)


def test_every_signal_is_described_and_asks_for_a_real_item():
    for signal in SIGNALS.values():
        assert signal.description, signal.name
        assert signal.asks in (None, *checklist.items()), signal.name


def test_a_template_sees_only_the_start_of_a_long_text():
    length = fill("{{ (run.text ~ run.text) | length }}", lambda _: "x" * 100_000)
    assert length == str(2 * MAX_OUTPUT)


def test_a_word_quoted_for_the_shell_is_still_no_markup_in_a_sentence():
    word = quote("`[a](https://e.org)", "bash")
    assert fill("{{ command.start }}", lambda _: word) == "''[a] (https://e.org)'"
