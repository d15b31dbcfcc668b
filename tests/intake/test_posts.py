import pytest

from tests.intake.samples import lines_of, read, read_post, text_of, unread_of
from triage.intake.posts.copied_threads import without_quotes_of

SAMPLE = """\
./darknet detector test cfg/coco.data cfg/yolov4.cfg yolov4.weights data/dog.jpg
 CUDA-version: 10000 (10000), cuDNN: 7.4.2, CUDNN_HALF=1, GPU count: 1
 CUDNN_HALF=1
 OpenCV version: 4.2.0
 0 : compute_capability = 750, cudnn_half = 1, GPU: GeForce RTX 2070
net.optimized_memory = 0
mini_batch = 1, batch = 8, time_steps = 1, train = 0
   layer   filters  size/strd(dil)      input                output
   0 conv     32       3 x 3/ 1    608 x 608 x   3 ->  608 x 608 x  32 0.639 BF
"""
ERROR = "CUDA Error: out of memory"


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        (f"**{ERROR}**", ERROR),
        (f"#### {ERROR}", ERROR),
        (f"> > - `{ERROR}`", ERROR),
        (f"I get ```{ERROR}``` at _every_ start", f"I get {ERROR} at every start"),
        (f"<details><summary>Log</summary><pre>{ERROR}</pre></details>", f"Log\r{ERROR}"),
        (f"<!-- Paste your\nCUDA Error here -->{ERROR}", ERROR),
        ("`./darknet detect a.cfg b.weights` hangs", "./darknet detect a.cfg b.weights\r hangs"),
        ("`Couldn't open file: 'a'`", "Couldn't open file: 'a'"),
        ("**Assertion `0' failed.**", "Assertion `0' failed."),
        (r"\# max\_batches", "# max_batches"),
        ("see [the fork](https://example.org/a)", "see the fork (https://example.org/a)"),
        ("### CUDA version\n\n11.4\n\n### Log\n\n_No response_", "CUDA version: 11.4"),
        ("- [x] Windows\n- [ ] Linux", "Windows"),
    ],
)
def test_marks_are_removed(markdown, plain):
    assert text_of(read_post(markdown)) == plain


@pytest.mark.parametrize(
    "line",
    [
        "*** Aborted at 1565 (unix time) ***",
        "make: *** [all] Error 2 make: *** [darknet] Error 1",
        "* * * * * * * * * * * * *",
        "# 1",
        "# batch=64",
        "## subdivisions=16",
        "-- Configuring done",
        "Assertion `l.outputs == params.inputs' failed.",
        "undefined reference to `caffe::Net<float>::Net(std::string const&, int)'",
        'File "C:\\lib\\ctypes\\__init__.py", line 3, in <module>',
        "void forward(float *input, float **output, char **argv)",
        "nvcc -c src/*.cu include/*.h && make",
    ],
)
def test_log_lines_that_look_like_markdown_survive(line):
    assert text_of(read_post(line)) == line


def test_title_fences_and_line_numbers():
    items = read(f"# It `fails`\n\nLook:\n````sh\n* {ERROR}\n````\nWhy?\n```\nKilled")
    assert [(item.kind, item.text.strip()) for item in items] == [
        ("title", "It fails"),
        ("mixed", "Look:"),
        ("console", f"* {ERROR}"),
        ("mixed", "Why?\n\nKilled"),
    ]
    assert list(lines_of(items)) == [1, 3, 5, 7, 9]


def test_an_issue_may_have_an_empty_body():
    assert [(item.source, item.text) for item in read_post("", ERROR)] == [("title", ERROR)]


@pytest.mark.parametrize(
    "post",
    [
        f"2. screenshots with such information\n```\n{SAMPLE}{ERROR}\n```",
        f"```\n{ERROR}\n{SAMPLE}```",
        "".join(f"> {line}\n" for line in SAMPLE.splitlines()) + ERROR,
        " ".join([*SAMPLE.split(), ERROR]),
        f"    * what command do you use? {ERROR}\n    * do you use Win/Linux/Mac?",
        f"* the output of the darknet version command\n{ERROR}",
    ],
)
def test_templates_go_and_the_reporters_text_stays(post):
    items = read_post(post)
    assert text_of(items) == ERROR
    assert {item.kind for item in items} == {"mixed"}


@pytest.mark.parametrize(
    "log",
    [
        SAMPLE + "   1 conv     64       3 x 3/ 2    608 x 608 x  32 ->  304 x 304 x  64 3.407 BF",
        SAMPLE.replace("7.4.2", "7.6.5"),
        SAMPLE.replace("train = 0", "train = 1"),
        SAMPLE.replace("data/dog.jpg", "mine.jpg"),
    ],
)
def test_a_real_rtx_2070_is_read(log):
    assert text_of(read_post(log)) == log.strip()


def test_our_own_quoted_reply_is_not_evidence():
    post = f"> <!-- darknet-triage -->\n> {ERROR}\n\nDone, but now:\n> Killed"
    assert lines_of(read_post(post)) == {4: "Done, but now:", 5: "Killed"}


@pytest.mark.parametrize(
    ("link", "kind"),
    [
        ("![image](https://user-images.githubusercontent.com/1/1.png)", "screenshot"),
        ('<img width="9" alt="a" src="https://example.org/a.png" />', "screenshot"),
        ("[![a](https://example.org/a.png)](https://example.org/b.png)", "screenshot"),
        (f"https://github.com/user-attachments/assets/{'a' * 36}", "screenshot"),
        ("[my log.txt](https://github.com/o/r/files/1/my.log.txt)", "attachment"),
        ("[a.cfg](https://github.com/user-attachments/files/1/a.cfg)", "attachment"),
    ],
)
def test_uploads_leave_the_text_and_are_unread(link, kind):
    items = read_post(f"See\n{link}")
    assert text_of(items) == "See"
    assert [(item.source, item.line, item.kind) for item in unread_of(items)] == [("post", 2, kind)]


def test_a_link_into_a_repository_is_no_upload():
    assert not unread_of(
        read_post("[CMakeLists.txt](https://github.com/o/r/blob/a/CMakeLists.txt)")
    )


ADVICE = "Do you also get a Segmentation fault without the GPU?"
TURNS = [("ann", ERROR), ("bo", ADVICE), ("ann", f"{ADVICE}\nNo."), ("cy", "Same, on a P100.")]


def thread(layout):
    return "".join(layout.format(name=name, text=text) for name, text in TURNS)


@pytest.mark.parametrize(
    ("page", "title"),
    [
        ("Help\n\n" + thread("{name} commented 4 years ago\n\n{text}\n\n"), ["Help"]),
        ("Help\n" + thread("{name} commented on Jun 3, 2019 • edited\n{text}\n"), ["Help"]),
        (
            "o / r\nStars\nHelp #12\nOpen ann opened 5 years ago\n"
            + thread("{name} commented 5 years ago\n{text}\n"),
            ["Help #12"],
        ),
        ("# Help\n\n" + thread("[{name}]\n\n{text}\n\n"), ["Help"]),
        (thread("{text}\n{name}\non 20 Feb 2019\n") + "Related issues", []),
    ],
)
def test_a_copied_thread_keeps_the_reporters_comments_in_order(page, title):
    items = read(page)
    assert [item.text for item in items if item.kind == "title"] == title
    body = [(item.part, item.text.strip()) for item in items if item.kind != "title"]
    assert body == [(0, ERROR), (1, "No.")]
    assert all(text in page.split("\n")[number - 1] for number, text in lines_of(items).items())


@pytest.mark.parametrize(
    "post",
    [
        "My cfg\n[net]\n\nbatch=64\n\n[avgpool]\n\n[softmax]\n\n[net]\n\nbatch=1",
        "Help\n\n[Setup]\n\nA laptop\n\n[Problem]\n\nIt hangs",
    ],
)
def test_sections_and_headings_are_not_commenters(post):
    assert text_of(read(post)) == post


def test_a_line_that_someone_else_also_pasted_stays_when_it_is_not_a_quote():
    comment = f"> {ADVICE}\nNo, I still get\n{ERROR}"
    assert without_quotes_of([ADVICE, ERROR], comment) == f"\nNo, I still get\n{ERROR}"
