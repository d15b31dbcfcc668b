"""`triage ask`: the nearest written answer, however far it is."""

import argparse
import json
import sys

from triage.engine.offering import MAX_ANSWERS
from triage.errors import InputError
from triage.intake.source import Source
from triage.meaning.local_reader import score
from triage.pipeline import answer, assess_report, parse_sources
from triage.rendering.json_form import answers_as_json
from triage.rendering.phrases import BY_MODEL
from triage.rendering.printing import wants_colour
from triage.rendering.terminal import render_answers, render_terminal
from triage.second_reader.choosing import second_reader
from triage.store.rules_in_use import rules_in_use


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="+", metavar="QUESTION", help="in quotes; a topic's id; or - for the input")
    add("--format", choices=("text", "json"), default="text")
    add("--explain", action="store_true", help="show the nearest example sentences")


def run(options: argparse.Namespace) -> int:
    text = (sys.stdin.read(100_000) if options.words == ["-"] else " ".join(options.words)).strip()
    if not text:
        raise InputError('give a question, as in: triage ask "How do I resume training?"')
    rules = rules_in_use()
    title, _, body = text.partition("\n")
    report = parse_sources([Source.from_post("question", body, title)])
    topics, nearest, diagnosed = [text], [], None
    if not ((named := rules.get(text)) and named.is_answer):
        scores = score(report, rules)
        topics, nearest = list(scores.answers), list(scores.nearest) * options.explain
        diagnosed = assess_report(report, rules, second_reader=second_reader())
        topics = list(dict.fromkeys([*(each.topic for each in diagnosed.answers), *topics]))
    by_model = bool(diagnosed and diagnosed.by_model and diagnosed.answers)
    usable = [rule for rule in map(rules.get, topics) if rule and rule.status == "stable"]
    if not (answers := [answer(report, rule) for rule in usable[:MAX_ANSWERS]]):
        raise InputError("every answer is disabled; see `triage kb list answers`")
    if options.format == "json":
        print(json.dumps(answers_as_json(answers, nearest, by_model), indent=2))
        return 0
    if diagnosed and not diagnosed.answer_leads:
        if diagnosed.verdict == "no-failure":
            print("No answer fits this question well. The closest one may not help.\n")
        else:
            diagnosed.answers = []
            print(render_terminal(diagnosed, wants_colour()))
    elif by_model:
        print(f"{BY_MODEL}\n")
    print(render_answers(answers, nearest, wants_colour()), end="")
    return 0
