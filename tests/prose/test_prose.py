import pytest

from tests.reports import assessed, report_of


@pytest.mark.parametrize(
    ("words", "key", "value"),
    [
        ("I installed cuda-10.2 yesterday", "cuda_runtime", "10.2"),
        ("My CUDA version is v11.1 with cudnn8.0.5", "cudnn", "8.0.5"),
        ("I have cuDNN 7.6.5 for CUDA 10.0 and I use CUDA 10.1", "cuda_runtime", "10.1"),
        ("I tried CUDA 9.0 first.\n\nCUDA: 10.1", "cuda_runtime", "10.1"),
        ("I built OpenCV 3.4.0 myself", "opencv", "3.4.0"),
        ("my nvidia driver 411.70", "driver", "411.70"),
        ("I gave cuda 8 GB of memory", "cuda_runtime", None),
        ("It works fine on Windows 10, but I need it on Ubuntu", "os", "linux"),
        ("I train on Colab from my Windows laptop", "os", "linux"),
        ("I keep it in D:\\yolo\\darknet", "os", "windows"),
        ("I use a MacBook and run ./darknet there", "os", "macos"),
        ("I use AlexeyAB's darknet", "program", "darknet-alexeyab"),
        ("I built pjreddie's version", "program", "darknet-pjreddie"),
        ("I cloned https://github.com/AlexeyAB/darknet", "program", "darknet-alexeyab"),
    ],
)
def test_facts_in_the_reporters_words(words, key, value):
    assert assessed(f"# Help\n\n{words}\n").environment[key] == value


def test_the_log_outranks_the_words():
    text = "# Help\n\nI have CUDA 9.0\n\n```\nCUDA-version: 10010 (10010)\n```\n"
    assert assessed(text).environment["cuda_runtime"] == "10.1"


@pytest.mark.parametrize(
    ("title", "body", "verdict"),
    [
        ("How are anchors chosen?", "I have no problem training, I am only curious.", "no-failure"),
        ("Feature request: export to ONNX", "Other converters fail for me.", "no-failure"),
        ("[Solved] it crashed", "My cable was loose.", "no-failure"),
        (
            "CUDA out of memory",
            'With drone photos, would I see "CUDA out of memory"?',
            "no-failure",
        ),
        ("CUDA out of memory", "With bigger pictures, will I get better results?", "diagnosed"),
        ("Chart", "I ran the training overnight, but there is only one dot.", "needs-info"),
        ("How to see the chart", "The problem is that the window stays grey.", "needs-info"),
        ("Training crashes", "It crashes at the start.\n\n(solved)", "no-failure"),
        ("Odd result", "My program crashes after a while.", "needs-info"),
        ("Which flag do I need?", "It won't start for me.", "needs-info"),
        ("Training", "I don't know why it crashes.", "needs-info"),
        ("Training", "I don't see any labels on my picture.", "needs-info"),
        ("How to train on Windows", "For me it closes after the table.", "needs-info"),
        ("Why is the chart blank?", "It is blank for me.", "needs-info"),
        ("Slow?", "My training is really slow.", "needs-info"),
        ("检测结果不对", "我的图片上出现很多框", "needs-info"),
        ("Fine tuning", "Each time I try to launch it the program aborts.", "needs-info"),
        ("Is this fine?", "batch=64\nit says something crashed.", "needs-info"),
        ("Backgrounds", "I have images with no objects. Should I add empty files?", "no-failure"),
        ("Fine tuning", "I want to freeze some layers. Is it wrong to do so?", "no-failure"),
        ("Resuming", "If my training is interrupted, can I resume it?", "no-failure"),
        ("How to find small birds", "My model does not detect tiny ones well.", "needs-info"),
        ("请教一个问题", "我想知道 anchors 是怎么计算的", "no-failure"),
        ("Look", "![image](https://example.org/a.png)", "needs-info"),
    ],
)
def test_whether_anything_failed(with_model, title, body, verdict):
    assert assessed(f"# {title}\n\n{body}\n").verdict == verdict


@pytest.mark.parametrize(
    ("sentence", "reported"),
    [
        ('I keep getting "CUDA Error: out of memory".', True),
        ('I lowered the size to avoid "CUDA Error: out of memory".', False),
        ("Can a large width cause a CUDA out of memory error?", False),
        ("I use a small batch in order not to run out of GPU memory.", False),
        ('I already fixed the "CUDA Error: out of memory" from before.', False),
        ('I fixed my paths but now I see "CUDA Error: out of memory".', True),
    ],
)
def test_an_error_may_be_named_without_being_reported(sentence, reported):
    assert bool(assessed(f"# Training\n\n{sentence}\n").diagnoses) == reported


def test_a_programs_own_sentences_are_not_prose():
    report = report_of("$ ./darknet detect a.cfg a.weights\n\nThis application failed to start\n")
    assert [message.kind for message in report.runs[0].messages] == ["output", "output"]


def test_a_bare_solved_line_is_no_cfg_section():
    assert assessed("# Killed\n\n[solved]\n").verdict == "no-failure"


def test_a_word_that_holds_tegra_is_no_jetson():
    report = report_of("# Help\n\nI have not installed the Visual Studio integration.\n")
    assert "jetson" not in str([report.facts, [run.facts for run in report.runs]])
