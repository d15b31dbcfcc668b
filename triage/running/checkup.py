"""Doctor's look at the machine and the command's files, and the answer from it and the output."""

import shlex
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from triage.darknet.findings.in_project import FontImagesMissing, Use
from triage.doctor.examination import Examination
from triage.doctor.probes import examine_for_build, examine_machine_and_program
from triage.doctor.project.arguments import assign_roles
from triage.doctor.project.given_command import GivenCommand, builds, read_given_command
from triage.doctor.project.project_checks import Project
from triage.engine.rules.rule_set import RuleSet
from triage.errors import InputError
from triage.intake.source import Source
from triage.model.assessment import Assessment, Diagnosis
from triage.model.report import Finding, Report
from triage.pipeline import assess_report, parse_sources
from triage.running.endings import Ending
from triage.store.rules_in_use import rules_in_use

SAMPLED_IMAGES = 500
_DRAW_NOTHING = ("train", "valid", "recall", "map", "calc_anchors")


class Checkup(threading.Thread):
    """A thread, since a file on a network drive may never answer, and the program must start."""

    def __init__(self, variables: list[str], command: list[str]) -> None:
        super().__init__(daemon=True)
        self._variables, self._command = variables, command
        self._given = read_given_command(command)
        self._machine, self._files = Examination(), Examination()
        self._rules: RuleSet | None = None
        self.warnings: list[Diagnosis] = []

    def run(self) -> None:
        with suppress(Exception):  # The answer then rests on the output alone.
            self._machine = self._examine_machine()
            self._files = self._examine_files(SAMPLED_IMAGES)
            facts = self._machine.report.facts
            self.warnings = assess_report(
                replace(self._files.report, facts=facts), self.rules
            ).diagnoses

    @property
    def rules(self) -> RuleSet:
        self._rules = self._rules or rules_in_use()
        return self._rules

    @property
    def files(self) -> Examination:
        return self._files

    def _examine_machine(self) -> Examination:
        if not self._given:
            return examine_for_build(builds(self._command))
        try:
            return examine_machine_and_program(self._given.program)
        except InputError:  # Such as a script of that name.
            return examine_for_build(False)

    def _examine_files(self, most_images: int | None) -> Examination:
        given = self._given or GivenCommand()
        examination = Examination(Report(facts=dict(self._machine.report.facts)))
        use: Use = "train" if given.trains else "detect"
        with suppress(InputError):  # Darknet will say what is wrong with such a file.
            Project(examination, assign_roles(given.files), use).examine(most_images=most_images)
        findings = examination.report.findings
        if given.action in _DRAW_NOTHING:
            findings[:] = [each for each in findings if each.check != FontImagesMissing.check()]
        return examination

    def answer(self, output: bytes, ending: Ending) -> Assessment:
        assessment = self._assess(output, ending)
        settled = assessment.diagnoses and not self.warnings
        if self._files.sampled and (self.warnings or (ending.failed and not settled)):
            with suppress(KeyboardInterrupt):
                print("triage: reading every image and label (Ctrl+C skips this)", file=sys.stderr)
                self._files = self._examine_files(None)
                return self._assess(output, ending)
        return assessment

    def _assess(self, output: bytes, ending: Ending) -> Assessment:
        log = b"".join([self._command_line(), output, ending.line.encode(errors="replace"), b"\n"])
        report = parse_sources([Source.from_bytes("output", log)])
        report.facts |= self._machine.report.facts
        report.sections = self._files.report.sections
        report.findings = [*self._files.report.findings, *self._of_machine(ending)]
        report.intent = "failure" if ending.failed else "unstated"
        assessment = assess_report(report, self.rules, reader=None)
        # pjreddie's darknet also exits with 0 after an error. Else a guess would be a false alarm.
        complained = assessment.unexplained and self._given and self._given.program
        if assessment.verdict == "needs-info" and not (ending.failed or complained):
            return Assessment("no-failure", report, assessment.environment)
        return replace(assessment, doctor=None if self._files.opened else assessment.doctor)

    def _of_machine(self, ending: Ending) -> list[Finding]:
        """A program that ran well has shown that they do not matter."""
        return self._machine.report.findings if ending.failed else []

    def _command_line(self) -> bytes:
        if sys.platform == "win32":
            line = f"{Path.cwd()}>{subprocess.list2cmdline(self._command)}"
        else:
            pairs = (variable.partition("=") for variable in self._variables)
            settings = [f"{name}={shlex.quote(value)}" for name, _, value in pairs]
            line = " ".join(["$", *settings, shlex.join(self._command)])
        return line.replace("\n", " ").encode(errors="replace") + b"\n"
