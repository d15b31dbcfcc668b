"""Any text passes through the grammars, the rules and every renderer without raising.

pip install atheris
python fuzz/fuzz_grammars.py -max_total_time=300 -timeout=5 SCRATCH_FOLDER [FOLDER_OF_SAMPLES...]
"""

import json
import random
import re
import sys

import atheris

with atheris.instrument_imports(include=["triage"]):
    from triage.engine.rules.shipped import shipped_rules
    from triage.intake.source import Source
    from triage.intake.vocabulary import vocabulary
    from triage.model.passage import DOUBTFUL_DIGIT
    from triage.pipeline import assess_sources
    from triage.rendering.json_form import as_json
    from triage.rendering.markdown import render_comment
    from triage.rendering.terminal import render_terminal

WORDS = [word.encode() for word in sorted(vocabulary().words)]
NUMBERS = [
    number.encode()
    for number in ("", "0", "-1", "1.2.3", ".", "nan", "1e999", "9" * 400, "²", "٣", DOUBTFUL_DIGIT)
]


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Random bytes seldom keep a statement whole, so also swap in odd numbers and known words."""
    chance = random.Random(seed)
    pattern, choices = chance.choice([(rb"\d+", NUMBERS), (rb"[A-Za-z_]+", WORDS)])
    tokens = list(re.finditer(pattern, data))
    if not tokens or chance.random() < 0.3:
        return atheris.Mutate(data, max_size)
    token = chance.choice(tokens)
    return (data[: token.start()] + chance.choice(choices) + data[token.end() :])[:max_size]


def run(data: bytes) -> None:
    post = Source.from_post("post", data.decode(errors="replace"))
    assessment = assess_sources([post], shipped_rules())
    json.dumps(as_json(assessment), allow_nan=False)
    render_comment(assessment)
    render_terminal(assessment, layers=True)


if __name__ == "__main__":
    atheris.Setup(sys.argv, run, custom_mutator=mutate)
    atheris.Fuzz()
