from hypothesis import given
from hypothesis import strategies as st

from triage.edits.diff import describe
from triage.edits.draft import Change
from triage.edits.edit import Edit
from triage.edits.text_lines import Lines

endings = st.sampled_from([b"\n", b"\r\n"])
line_bytes = st.binary(max_size=12).map(lambda data: data.replace(b"\n", b""))
whole_lines = st.lists(st.tuples(line_bytes, endings).map(b"".join), max_size=5).map(b"".join)
spaces = st.sampled_from([b"", b" ", b"\t "])


@given(st.binary(max_size=200))
def test_lines_that_are_put_back_give_the_same_bytes(data):
    lines = Lines(data)
    for number, line in lines.numbered():
        lines.replace(number, line)
    assert (lines.content(), lines.changed) == (data, False)


@given(whole_lines, spaces, spaces, st.sampled_from([b"", b" # a=1 \xff"]), endings, whole_lines)
def test_setting_a_value_changes_only_that_value(above, left, right, comment, ending, below):
    def file(value):
        return b"".join([above, b"filters", left, b"=", right, value, comment, ending, below])

    lines = Lines(file(b"255"))
    lines.set_value(above.count(b"\n") + 1, 21)
    assert lines.content() == file(b"21")


def test_a_new_line_gets_the_files_own_ending():
    lines = Lines(b"[net]\r\nbatch=1")
    lines.add_after(2, "subdivisions=1")
    assert lines.content() == b"[net]\r\nbatch=1\r\nsubdivisions=1"


@given(st.binary(max_size=60), st.binary(max_size=60))
def test_a_diff_of_any_bytes_is_printable(before, after):
    shown = list(describe(Edit("Change it."), [Change("a.txt", before, after)]))
    assert all(line.isprintable() for line in shown)
    assert (len(shown) > 2) == (before != after)


def test_many_files_are_counted_and_not_shown():
    changes = [Change(f"{number}.txt", b"1\n", b"0\n") for number in range(5000)]
    shown = list(describe(Edit("Renumber."), changes))
    assert len(shown) < 15
    assert shown[-1] == "  ... and 4,997 more files"
