"""How quickly a real `triage serve` acknowledges webhooks, and answers when it is idle.

    python -m benchmarks.webhooks [--seconds 20] [--database URL]

GitHub is the tests' fake, on loopback and in a process of its own. Every delivery opens a new
issue, so the workers are busy throughout. Deliveries keep to their schedule however slow the
answers are, and each one's time counts from when it was due.
"""

import argparse
import gzip
import math
import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

from tests.bot.doubles.fake import FakeGitHub, send
from tests.bot.doubles.posts import OUT_OF_MEMORY, VAGUE, missing_file
from tests.bot.doubles.servers import Server, app_environment, wait_for

RATE = 50
IDLE_ISSUES = 10
ACKNOWLEDGE_TARGET, COMMENT_TARGET = 0.1, 2.0
BODIES = (OUT_OF_MEMORY, missing_file(), VAGUE)


def seconds_to_comment(github, port, body):
    number = github.open_issue(body)
    event = github.take_events()[-1]
    began = time.monotonic()
    github.deliver(event, port)
    wait_for(lambda: github.answers(number), "the comment")
    posted = next(c for c in github.writes if c.path.endswith(f"/{number}/comments"))
    time.sleep(0.5)  # Let it fall idle again.
    return posted.at - began


def seconds_beside_a_huge_post(github, port):
    """The longest that an issue waits while 90 MB of errors, all different, are being read."""
    lines = (f"error: {n:x} is not declared in {n * 7919:x}\n" for n in range(2_300_000))
    packed = gzip.compress("".join(lines).encode(), 1)
    huge = github.open_issue(f"It fails: [log.gz]({github.upload('log.gz', packed)})")
    github.deliver(github.take_events()[-1], port)
    waits = []
    while not github.answers(huge) and len(waits) < 60:
        waits.append(seconds_to_comment(github, port, BODIES[len(waits) % len(BODIES)]))
    return waits


def seconds_to_acknowledge(events, port):
    def timed(event, due):
        status = send(event, port)
        if status != 202:
            raise RuntimeError(f"a delivery was answered with {status}")
        return time.monotonic() - due

    with ThreadPoolExecutor(RATE * 2) as senders:
        began, sent = time.monotonic(), []
        for place, event in enumerate(events):
            due = began + place / RATE
            time.sleep(max(0, due - time.monotonic()))
            sent.append(senders.submit(timed, event, due))
        return sorted(each.result() for each in sent)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--database", help="an empty one (default: a temporary SQLite file)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, FakeGitHub() as github:
        folder = Path(name)
        environment = app_environment(github.url, folder)
        environment["TRIAGE_DB"] = options.database or str(folder / "triage.db")
        with Server(environment, folder / "log") as server:
            idle = [
                seconds_to_comment(github, server.port, BODIES[n % len(BODIES)])
                for n in range(IDLE_ISSUES)
            ]
            github.take_events()
            count = RATE * options.seconds
            numbers = [github.open_issue(BODIES[n % len(BODIES)]) for n in range(count)]
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as sender:
                load = sender.submit(seconds_to_acknowledge, github.take_events(), server.port)
                times = load.result()
            sent = time.monotonic()
            while not all(map(github.answers, numbers)):
                if server.log("work failed"):
                    sys.exit(f"work failed: {server.log('work failed')[0]}")
                time.sleep(0.5)
            drained = time.monotonic() - sent
            beside = seconds_beside_a_huge_post(github, server.port)

    median, p99 = times[len(times) // 2], times[math.ceil(len(times) * 0.99) - 1]
    print(f"Acknowledging {count} deliveries at {RATE} a second (target: p99 within 100 ms)")
    print(f"  median {median * 1e3:.1f} ms, p99 {p99 * 1e3:.1f} ms, worst {times[-1] * 1e3:.1f} ms")
    print(f"  the last comment came {drained:.1f} s after the last delivery")
    print(f"From delivery to comment on an idle server, {IDLE_ISSUES} issues (target: 2 s)")
    print(f"  first {idle[0]:.2f} s, median {sorted(idle)[5]:.2f} s, worst {max(idle):.2f} s")
    print(f"Beside one huge post, {len(beside)} issues (target: 2 s): worst {max(beside):.2f} s")
    return int(p99 > ACKNOWLEDGE_TARGET or max(idle + beside) > COMMENT_TARGET)


if __name__ == "__main__":
    sys.exit(main())
