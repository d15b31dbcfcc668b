"""Everything that `triage kb check` asks of a rule file."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from charset_normalizer import from_bytes

from triage.engine.ranking import ANY_EARLIER_ERROR
from triage.engine.rules.schema import MAX_RULE_CHARACTERS, Rule, RuleSet, parse_rule
from triage.engine.rules.shipped import causes
from triage.errors import InputError, RuleError
from triage.maintenance.examples import example_faults
from triage.maintenance.validation import faults, valid_rule


def read_rule_files(paths: Iterable[Path]) -> dict[str, str]:
    """The text of each file, and of each .toml file below each folder."""
    texts: dict[str, str] = {}
    for path in paths:
        files = sorted(path.rglob("*.toml")) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path} holds no .toml file")
        texts |= {str(file): read_text(file, 4 * MAX_RULE_CHARACTERS) for file in files}
    return texts


def read_text(file: Path, limit: int) -> str:
    """A small text file, however an editor saved it."""
    try:
        with file.open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{file} is larger than {limit:,} bytes")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        guess = from_bytes(data).best()
        if guess is None:
            raise InputError(f"{file} is not a text file") from None
        text = str(guess)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_rules(files: dict[str, str], rules: RuleSet) -> list[str]:
    """The faults of files that are to be used together, and so may name each other."""
    valid: dict[str, tuple[str, Rule]] = {}
    found = []
    for file, text in files.items():
        with suppress(RuleError):  # Reported below.
            rule = valid_rule(text, file)
            if valid.setdefault(rule.id, (file, rule))[0] != file:
                found.append(f"{file}: id: {valid[rule.id][0]} has the same one")
    together = rules.changed(add=(rule for _, rule in valid.values()))
    return found + [f for file, text in files.items() for f in check_rule(text, file, together)[1]]


def check_rule(text: str, file: str, rules: RuleSet) -> tuple[Rule | None, list[str]]:
    """The rule, if it can be read at all, and its faults, each naming the file and the field."""
    try:
        rule = parse_rule(text, file)
    except RuleError as error:
        return None, [str(error)]
    found = [*faults(rule), *_relation_faults(rule, rules)] or list(example_faults(rule, rules))
    return rule, [f"{file}: {fault}" for fault in found]


def _relation_faults(rule: Rule, rules: RuleSet) -> list[str]:
    known = {
        ANY_EARLIER_ERROR,
        *causes(),
        *(n for other in (*rules, rule) for n in (other.id, other.cause)),
    }
    return [
        f"{field}: no rule in use and no cause is called {name!r}"
        for field, names in (("refines", rule.refines), ("follows", rule.follows))
        for name in names
        if name not in known
    ]
