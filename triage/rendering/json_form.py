"""The JSON form of an assessment. Keys may be added, never changed."""

from dataclasses import asdict
from typing import Any

from triage.model.assessment import Answer, Assessment, Diagnosis
from triage.model.meaning import NearExample
from triage.model.report import Layer, Message, Run, Training

SCHEMA = 1


def as_json(assessment: Assessment) -> dict[str, Any]:
    report = assessment.report
    result = {
        "schema": SCHEMA,
        "verdict": assessment.verdict,
        "environment": assessment.environment,
        "runs": [_run(run) for run in report.runs if _shows_a_program(run)],
        "diagnoses": [_diagnosis(diagnosis) for diagnosis in assessment.diagnoses],
        "possibilities": [_diagnosis(diagnosis) for diagnosis in assessment.possibilities],
        "notes": [_diagnosis(diagnosis) for diagnosis in assessment.notes],
        **answers_as_json(assessment.answers, assessment.nearest, assessment.by_model),
        "missing": assessment.missing,
        "capped": report.capped,
        "unread": [asdict(unread) for unread in report.unread],
    }
    if assessment.trials:
        result["explain"] = [asdict(trial) for trial in assessment.trials]
    return result


def answers_as_json(
    answers: list[Answer], nearest: list[NearExample], by_model: bool
) -> dict[str, Any]:
    explained = {"nearest_examples": [asdict(example) for example in nearest]} if nearest else {}
    return {
        "answers": [_answer(answer) for answer in answers],
        "chosen_by_model": by_model,
        **explained,
    }


def _answer(answer: Answer) -> dict[str, Any]:
    sources = list(answer.sources)
    return {"topic": answer.topic, "title": answer.title, "text": answer.text, "sources": sources}


def _shows_a_program(run: Run) -> bool:
    output = any(message.kind != "sentence" for message in run.messages)
    return bool(output or run.command or run.networks or run.training.iterations)


def _run(run: Run) -> dict[str, Any]:
    return {
        "command": run.command.value if run.command else None,
        "networks": [
            {"total_bflops": network.total_bflops, "layers": list(map(_layer, network.layers))}
            for network in run.networks
            if network.layers or network.total_bflops
        ],
        "errors": [_error(error) for error in run.errors],
        "training": _training(run.training) if run.training.iterations else None,
    }


def _layer(layer: Layer) -> dict[str, Any]:
    return {
        "index": layer.index,
        "kind": layer.kind,
        "filters": layer.filters,
        "size": layer.size,
        "stride": layer.stride,
        "input": list(layer.input) if layer.input else None,
        "output": list(layer.output) if layer.output else None,
        "bflops": layer.bflops,
        "line": layer.evidence.line,
    }


def _error(error: Message) -> dict[str, Any]:
    return {
        "message": error.detail or error.text,
        "from": error.source,
        "line": error.evidence.line,
        "count": error.count,
        "locations": [asdict(location) for location in error.locations],
    }


def _training(training: Training) -> dict[str, Any]:
    first, last = training.first, training.last
    return {
        "iterations": training.iterations,
        "first_iteration": first.number if first else None,
        "last_iteration": last.number if last else None,
        "average_loss": last.average if last else None,
        "diverged_at": training.diverged.number if training.diverged else None,
        "best_map": training.best_map,
        "curve": [list(point) for point in training.curve],
    }


def _diagnosis(diagnosis: Diagnosis) -> dict[str, Any]:
    return {
        "cause": diagnosis.cause,
        "title": diagnosis.title,
        "rule": diagnosis.rule,
        "summary": diagnosis.summary,
        "fix": ["\n".join(filter(None, (step.text, step.command))) for step in diagnosis.fix],
        "evidence": [asdict(evidence) for evidence in diagnosis.evidence],
        "sources": list(diagnosis.sources),
        "question": diagnosis.question or None,
    }
