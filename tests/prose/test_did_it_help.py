import pytest

from triage.prose.did_it_help import what_they_say

WORKED = """That worked, thanks!
Thank you, it works now
thanks, that fixed it
Solved.
Problem solved
Yes, that was it.
This did the trick
It didn't work at first. After a reboot it works.
Training is running now.
可以了，谢谢"""
FAILED = """That didn't help.
I tried it, still the same error
No luck
doesn't work
I set subdivisions=64 but it still crashes
The problem persists.
It works on the CPU, but the fix did not help.
This did not work for me
It has not fixed it
改了之后还是报错"""
NEITHER = """Thanks, I will try.
Any news?
I hope this works
Let me see if that helped.
Will it work on a Jetson?
It works on my laptop.
It worked before the update.
Never mind, I solved it myself and it works now.
> That didn't help.
`it works`
I have not tried whether it works yet"""


@pytest.mark.parametrize(
    ("comment", "said"),
    [
        (line, said)
        for lines, said in ((WORKED, "worked"), (FAILED, "failed"), (NEITHER, None))
        for line in lines.split("\n")
    ],
)
def test_what_a_reporter_says_of_our_advice(comment, said):
    assert what_they_say(comment) == said
