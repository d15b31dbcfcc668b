import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reports import assessed
from triage.engine.rules.shipped import shipped_rules
from triage.rendering.redaction import redact


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("/home/someone/darknet/a.cfg", "/home/user/darknet/a.cfg"),
        (r"C:\Users\Some One\darknet>", r"C:\Users\user\darknet>"),
        ("someone@laptop:~/darknet$ make", "user@host:~/darknet$ make"),
        ("rtsp://admin:p@ss@camera/1", "rtsp://REDACTED@camera/1"),
        ("https://e.org/a?key=abc&b=1", "https://e.org/a?key=REDACTED&b=1"),
        ("export T=ghp_" + "a" * 36, "export T=REDACTED"),
        ("ghs_123_" + "eyJhbGci-x." * 4 + "z end", "REDACTED end"),
    ],
)
def test_what_is_private_goes(text, redacted):
    assert redact(text) == redacted


@pytest.mark.parametrize(
    "text", ["cuDNN 7.6.5.32", "/home/pjreddie/backup/", "mAP@0.50", "git@github.com:a/b"]
)
def test_what_a_diagnosis_needs_stays(text):
    assert redact(text) == text


@given(
    st.lists(st.sampled_from(["/home/", "C:\\Users\\", "://", "@", "token=", "a", " ", "\n"])).map(
        "".join
    )
)
def test_lines_stay_where_they_are(text):
    assert redact(text).count("\n") == text.count("\n")


SECRET = "Zq7xW9v"
WAYS = [
    "http://cam/video.cgi?loginuse=admin&loginpas=@",
    "rtsp://admin:Pa55/@@@host/1",
    "http://admin:a#b@@@host/1",
    "rtsp://10.0.0.2/user=admin_password=@_channel=1",
    "rtspsrc user-id=admin user-pw=@ latency=0",
    'Roboflow(api_key="@")',
    "rf = Roboflow(apiKey = 'a @ b')",
    "AWS_SECRET_ACCESS_KEY=@",
    'os.environ["KAGGLE_KEY"] = "@"',
    '{\\"username\\":\\"a\\",\\"key\\":\\"@\\"}',
    "password: @",
    "Password = “@”",
    "**token**: `@`",
    "wandb login --api-key @",
    "DB_PASS=@",
    "secret_key_base: @",
    'api_key="@',
    "密码：@",
    "curl -u admin:@ http://cam",
    "gcc -I/home/@/include -L/home/@/lib",
    "/run/media/@/disk/a/b.jpg",
]
KEPT = [
    "KeyError: 'filters'",
    "bash: syntax error near unexpected token `('",
    "SyntaxError: Unexpected token: newline",
    "error: expected ';' before '}' token",
    "key = cv2.waitKey(1)",
    "if key == 27:",
    "turkey: 98%",
    "key: 98%",
    "first pass: done",
    "data/key: No such file or directory",
    "PWD=/content/darknet",
    "x264enc key-int-max=30",
    "[sudo] password for user:",
    "http://localhost:8090/a@b",
    "std::map::key::type",
]


def filled(way, secret):
    return re.sub("@(@@)?", lambda found: secret + "@" * bool(found[1]), way)


@pytest.mark.parametrize("way", WAYS)
@given(st.text("abcXYZ0189", min_size=1, max_size=20))
def test_a_secret_is_hidden_however_it_is_written(way, ending):
    hidden = redact(f"before\n{filled(way, SECRET + ending)}\nafter")
    assert SECRET not in hidden
    assert (hidden[:7], hidden[-6:]) == ("before\n", "\nafter")
    assert redact(hidden) == hidden


def test_a_private_key_is_hidden_line_by_line():
    edge = "-----{} RSA PRIVATE KEY-----".format
    key = "\n".join([edge("BEGIN"), "A" * 64, "B" * 30 + "==", edge("END")])
    assert redact(key).split("\n") == [edge("BEGIN"), "REDACTED", "REDACTED", edge("END")]


@pytest.mark.parametrize("text", KEPT)
def test_errors_and_code_that_only_use_such_words_stay(text):
    assert redact(text) == text


@given(st.lists(st.sampled_from([*WAYS, *KEPT, "\n", " ", '"', "=", "key"])).map("".join))
def test_no_mixture_moves_a_line(text):
    assert redact(text).count("\n") == text.count("\n")


@given(st.lists(st.sampled_from([*WAYS, *KEPT]), max_size=4), st.sampled_from(WAYS))
def test_the_lines_around_a_secret_do_not_keep_it_from_being_hidden(others, way):
    text = "\n".join([*others, filled(way, SECRET + "abc"), *others])
    assert SECRET not in redact(text)


def test_no_example_of_a_rule_changes_its_diagnosis():
    examples = (each for rule in shipped_rules() for each in rule.examples.matches)
    texts = {each if isinstance(each, str) else each.text for each in examples}
    for text in (text for text in texts if redact(text) != text):
        causes = [[d.cause for d in assessed(t).diagnoses] for t in (text, redact(text))]
        assert causes[0] == causes[1], text


def test_our_own_advice_holds_nothing_that_would_be_hidden():
    steps = (step for rule in shipped_rules() for step in rule.fix + rule.test)
    texts = (text for step in steps for text in (step.text, step.command, step.snippet))
    assert {text for text in texts if "REDACTED" in redact(text)} == set()
