"""Everything that `triage kb check` asks of a rule file."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from charset_normalizer import from_bytes

from triage.engine.ranking import ANY_EARLIER_ERROR
from triage.engine.rules.rule_files import (
    MAX_RULE_CHARACTERS,
    parse_rules,
    place_of,
    split_rules,
)
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Rule
from triage.engine.rules.shipped import causes, shipped_rules
from triage.errors import InputError, RuleError
from triage.maintenance.examples import example_faults
from triage.maintenance.validation import faults


def read_rule_files(paths: Iterable[Path]) -> dict[str, str]:
    """The text of each file, and of each .toml file below each folder."""
    texts: dict[str, str] = {}
    for path in paths:
        files = sorted(path.rglob("*.[tT][oO][mM][lL]")) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path} contains no .toml file")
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
    found: list[str] = []
    read: list[tuple[str, Rule]] = []
    for file, text in files.items():
        try:
            read += [(file, rule) for rule, _ in split_rules(text, file)]
        except RuleError as error:
            found.append(str(error))
    homes: dict[str, str] = {}
    for file, rule in read:
        if homes.setdefault(rule.id, file) != file:
            found.append(f"{place_of(rule, file)}: id: {homes[rule.id]} has the same one")
    # One detect of a problem may be checked alone, so its twins may be among the shipped ones.
    others = [*rules.changed(add=(rule for _, rule in read))]
    if any(rule.problem for _, rule in read):
        others += [rule for rule in shipped_rules() if rule.id not in homes]
    checked = [(file, rule, list(faults(rule, others))) for file, rule in read]
    together = rules.changed(add=(rule for _, rule, wrong in checked if not wrong))
    for file, rule, wrong in checked:
        own = [*wrong, *_relation_faults(rule, together)]
        found += [f"{place_of(rule, file)}: {f}" for f in own or example_faults(rule, together)]
    return list(dict.fromkeys(found))  # A template may hold one slip twice.


def count_rules(files: dict[str, str]) -> int:
    """A file that cannot be read counts as one."""
    counts = dict.fromkeys(files, 1)
    for file, text in files.items():
        with suppress(RuleError):
            counts[file] = len(parse_rules(text, file))
    return sum(counts.values())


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
