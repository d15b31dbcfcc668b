"""One replay: run the mistake, ask triage, do what its first answer says, and run again."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from benchmarks.replay import judging, replies, terminal
from benchmarks.replay.bench import Bench, usual
from benchmarks.replay.table import MINE, Mistake

_MARK = "==== the run that counts"
_DOCTOR = "triage doctor data/obj.data cfg/obj.cfg"
_RUNS_AGAIN = re.compile(r"darknet\S* (detector|detect) |\bpython3? (?!-m pip)")
_BUILDS = re.compile(r"(?m)(^|&& )(\w+=\S+ )?c?make ")


@dataclass(frozen=True)
class Outcome:
    mistake: str
    program: str
    rule: str
    # fixed, not-fixed, worse, missed (no step was given), or harmless (the mistake did not fail).
    # For `triage run`: named, misnamed or missed.
    outcome: str
    by: str = ""  # commands or words, with "doctor, " before it if the reply sent us there.


class Replay:
    def __init__(self, bench: Bench, mistake: Mistake, program: str) -> None:
        self.mistake, self.program = mistake, program
        self.folder = bench.set_up(mistake, program)
        self.env = bench.env(self.folder, program)
        lines = usual(mistake.run, program).strip().splitlines()
        self.hidden = [line[1:] for line in lines if line.startswith("!")]
        self.typed = [line for line in lines if not line.startswith("!")]
        self.then = [usual(mistake.then, program)] if mistake.then else []
        self.seconds = 1500 if mistake.source else 240

    def play(self) -> Outcome:
        log = self.first_run()
        if log is None:
            return Outcome(self.mistake.id, self.program, "", "harmless")
        comment = self._answer(log)
        answer, by = replies.first_answer(comment), ""
        steps = self._chosen(answer)
        asked = (step.command for step in steps if step.command.startswith("triage doctor"))
        if doctor := _DOCTOR if self.mistake.doctor else next(asked, None):
            # The reporter adds doctor's report to the thread, and the bot answers again.
            by, report = "doctor, ", self.run([f"{doctor} --format markdown"]).output
            comment = self._answer(log, report)
            answer = replies.first_answer(comment)
            steps = self._chosen(answer)
        self.keep("reply.md", comment)
        rule = replies.rule_of(comment)
        if not steps:
            return Outcome(self.mistake.id, self.program, rule, "missed")
        by += "words" if self.mistake.reads else "commands"
        return Outcome(self.mistake.id, self.program, rule, self._follow(steps, answer), by)

    def first_run(self) -> str | None:
        """The log as the reporter would paste it; None if nothing went wrong."""
        shown = [f"echo '$ '{_quoted(line)}\n{line}" for line in self.typed]
        result = self.run(shown, seconds=self.seconds if self.mistake.source else 30)
        proof = self.run(self.then) if self.then and result.status == 0 else result
        if self.succeeded(proof):
            return None
        log = result.output if len(result.output) < 400_000 else result.output[:200_000] + "\n"
        return f"{self.mistake.says}\n\n```\n{log}\n```\n" if self.mistake.says else log

    def _chosen(self, answer: str) -> list[replies.Step]:
        """Every step but the alternatives. An "Or" that applies replaces the steps above it."""
        chosen: list[replies.Step] = []
        for step in replies.steps_of(answer):
            applies = bool(self.mistake.applies and re.search(self.mistake.applies, step.text))
            if applies or not step.is_optional:
                chosen = [step] if applies and step.text.startswith("Or") else [*chosen, step]
        return chosen

    def _follow(self, steps: list[replies.Step], answer: str) -> str:
        commands = [self._filled_in(step.command) for step in steps if step.command]
        by_hand = re.search(self.mistake.reads, answer) if self.mistake.reads else None
        if by_hand:
            self.run([re.sub(r"\\(\d)", lambda n: by_hand[int(n[1])], self.mistake.does)])
        runs = [at for at, command in enumerate(commands) if _RUNS_AGAIN.search(command)]
        if runs:
            commands.insert(runs[-1], f"echo '{_MARK}'")
        else:
            rebuilt = any(map(_BUILDS.search, commands))
            again = [line for line in self.typed if not (rebuilt and _BUILDS.search(line))]
            commands += [*again, f"echo '{_MARK}'"] if self.then else [f"echo '{_MARK}'", *again]
        before = judging.contents(self.folder)
        result = self.run([*commands, *self.then])
        self.keep("followed.txt", "\n".join([*commands, result.output]))
        last = terminal.Result(result.output.rpartition(_MARK)[2], result.status)
        outcome = "fixed" if self.succeeded(last) else "not-fixed"
        if any(command.startswith("triage fix") for command in commands):
            self.run(["triage fix --undo --yes"])  # That is where it keeps the originals.
        return "worse" if judging.lost_something(before, self.folder) else outcome

    def succeeded(self, result: terminal.Result) -> bool:
        checked = not self.mistake.check or self.run([self.mistake.check]).status == 0
        trains = self.mistake.goal == "trains"
        labelled = not trains or judging.labels_are_right(self.folder, Path(self.env["WEIGHTS"]))
        return judging.succeeded(self.mistake, result) and checked and labelled

    def _filled_in(self, command: str) -> str:
        for placeholder, name in (MINE | self.mistake.mine).items():
            command = command.replace(placeholder, name)
        # They answer yes to each question.
        return command.replace("triage fix ", "triage fix --yes --likely ")

    def run(self, lines: list[str], seconds: int | None = None) -> terminal.Result:
        script = "\n".join([*self.hidden, *lines])
        seconds = seconds or self.seconds
        return terminal.run(script, self.folder, self.env, seconds, until=self.mistake.prints)

    def _answer(self, *texts: str) -> str:
        files = [self.keep(f"post{number}.txt", text) for number, text in enumerate(texts)]
        command = ["triage", "parse", "--format", "markdown", *files]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def keep(self, name: str, text: str) -> Path:
        (path := self.folder.parent / name).write_text(text)
        return path


def _quoted(line: str) -> str:
    return "'" + line.replace("'", "'\\''") + "'"
