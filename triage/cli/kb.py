"""`triage kb`: look at, check and change the rules."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

from triage.cli.backtest import add_ask_model, configure_backtest, run_backtest, run_rerun
from triage.engine.rules.rule_files import split_rules
from triage.engine.rules.shipped import describe
from triage.errors import RuleError, TriageError
from triage.maintenance.checking import check_rules, count_rules, read_rule_files
from triage.maintenance.evaluation import evaluate
from triage.rendering.phrases import printable
from triage.second_reader.choosing import second_reader
from triage.store import rules as store
from triage.store.database import open_database

Action = Callable[[argparse.Namespace], int]
_EXAMPLES = {
    "list": "answers",
    "show": "gpu-out-of-memory",
    "search": "out of memory",
    **dict.fromkeys(("check", "add", "backtest"), "disk-full.toml"),
    **dict.fromkeys(("disable", "enable", "remove"), "disk-full"),
    "export": "my-rules",
    "eval": "labelled-posts",
    "rerun": "",
}
_USUAL = ("diagnosis", "answer", "stable", "shipped", "enabled")


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(name: str, perform: Action, purpose: str) -> argparse.ArgumentParser:
        epilog = f"example: triage kb {name} {_EXAMPLES[name]}"
        added = actions.add_parser(name, help=purpose, description=purpose, epilog=epilog)
        added.set_defaults(perform=perform)
        return added

    action("list", _list, "list the rules").add_argument(
        "area", nargs="?", help="such as gpu, or answers"
    )
    action("show", _show, "print a rule, or all those of a cause or a problem").add_argument("id")
    action("search", _search, "find rules by their text").add_argument("words", nargs="+")
    check = action("check", _check, "validate rule files, or every rule in use")
    check.add_argument("files", nargs="*", type=Path, help="files or folders")
    add = action("add", _add, "check rules of your own and store them")
    add.add_argument("files", nargs="+", type=Path, help="files or folders")
    action("disable", _disable, "switch a rule or a problem off").add_argument("id")
    action("enable", _enable, "switch it on again").add_argument("id")
    action("remove", _remove, "delete a rule or a problem of your own").add_argument("id")
    export = action("export", _export, "write your own rules to a folder")
    export.add_argument("folder", type=Path)
    export.add_argument("--all", action="store_true", help="the shipped rules too")
    score = action("eval", _eval, "score the rules on a folder with a labels.jsonl")
    score.add_argument("folder", type=Path)
    configure_backtest(action("backtest", run_backtest, "try a rule on the stored issues"))
    add_ask_model(action("rerun", run_rerun, "assess the stored issues again; posts nothing"))


def run(options: argparse.Namespace) -> int:
    perform: Action = options.perform
    return perform(options)


def _stored() -> list[store.StoredRule]:
    return store.stored_rules(open_database())


def _area(stored: store.StoredRule) -> str:
    return "answers" if stored.rule.is_answer else describe(stored.rule.cause).area


def _list(options: argparse.Namespace) -> int:
    chosen = [s for s in _stored() if options.area in (None, _area(s))]
    return _print_table(chosen, f"No rule is in the area {options.area!r}.")


def _search(options: argparse.Namespace) -> int:
    words = " ".join(options.words).lower().split()
    chosen = [s for s in _stored() if s.holds(words)]
    return _print_table(chosen, "No rule contains all of these words.")


def _print_table(rules: list[store.StoredRule], if_none: str) -> int:
    width = max((len(stored.id) for stored in rules), default=0)
    for stored in sorted(rules, key=lambda s: (_area(s), s.rule.cause, s.id)):
        rule, switch = stored.rule, "enabled" if stored.enabled else "disabled"
        states = [s for s in (rule.level, rule.status, stored.origin, switch) if s not in _USUAL]
        print(f"{stored.id:{width}}  {_area(stored)}/{rule.cause}  {', '.join(states)}".rstrip())
    if not rules:
        print(if_none)
    return 0 if rules else 1


def _show(options: argparse.Namespace) -> int:
    rules = _stored()
    chosen = (
        [s for s in rules if s.id == options.id]
        or [s for s in rules if s.rule.cause == options.id]
        or [s for s in rules if s.rule.problem == options.id]
    )
    if not chosen:
        raise TriageError(
            f"no rule, cause or problem is called {options.id!r}; try `triage kb search`"
        )
    for stored in chosen:
        print(f"# {stored.id} ({stored.origin}{'' if stored.enabled else ', disabled'})")
        _print_lines(stored.text.splitlines())
    return 0


def _check(options: argparse.Namespace) -> int:
    engine = open_database()
    files = read_rule_files(options.files) or {
        f"{s.id}.toml": s.text for s in store.stored_rules(engine)
    }
    faults = check_rules(files, store.load_rules(engine))
    _print_lines(faults)
    print(f"Checked {_count(count_rules(files), 'rule')}: {_count(len(faults), 'fault')}.")
    return 1 if faults else 0


def _add(options: argparse.Namespace) -> int:
    engine, files = open_database(), read_rule_files(options.files)
    if faults := check_rules(files, store.load_rules(engine)):
        raise RuleError("; ".join(faults) + "; nothing was added")
    for file, text in files.items():
        for rule, own_text in split_rules(text, file):
            store.save_rule(engine, rule, own_text)
            print(f"Added {rule.id}.")
    return 0


def _disable(options: argparse.Namespace) -> int:
    return _switch(options.id, enabled=False)


def _enable(options: argparse.Namespace) -> int:
    return _switch(options.id, enabled=True)


def _switch(name: str, enabled: bool) -> int:
    engine = open_database()
    for rule_id in _ids_for(name, store.stored_rules(engine)):
        store.set_enabled(engine, rule_id, enabled)
        print(f"{'Enabled' if enabled else 'Disabled'} {rule_id}.")
    return 0


def _remove(options: argparse.Namespace) -> int:
    engine = open_database()
    own = [stored for stored in store.stored_rules(engine) if stored.origin != "shipped"]
    for rule_id in _ids_for(options.id, own):
        store.remove_rule(engine, rule_id)
        print(f"Removed your rule {rule_id}.")
    return 0


def _ids_for(name: str, rules: list[store.StoredRule]) -> list[str]:
    """A rule's id means that rule alone, even where its problem has the same name."""
    of_problem = [stored.id for stored in rules if name and stored.rule.problem == name]
    return of_problem if of_problem and all(s.id != name for s in rules) else [name]


def _export(options: argparse.Namespace) -> int:
    chosen = {
        options.folder / f"{stored.id}.toml": stored.text.encode()
        for stored in _stored()
        if options.all or stored.origin != "shipped"
    }
    try:
        for path, data in chosen.items():
            if path.exists() and path.read_bytes() != data:
                raise TriageError(f"{path} exists and differs; export to another folder")
        options.folder.mkdir(parents=True, exist_ok=True)
        for path, data in chosen.items():
            path.write_bytes(data)
    except OSError as error:
        raise TriageError(f"cannot write to {options.folder}: {error.strerror}") from None
    print(f"Wrote {_count(len(chosen), 'rule')} to {options.folder}.")
    return 0


def _eval(options: argparse.Namespace) -> int:
    engine = open_database()
    second = second_reader(engine)
    result = evaluate(options.folder, store.load_rules(engine), second)
    _print_lines(result.misses)
    for measure, (hits, total) in result.counts.items():
        print(f"{measure:18}{hits / total:7.1%}  {hits}/{total}")
    if second and second.failures:
        print(f"The model gave no usable reply for {_count(second.failures, 'post')}.")
    return 0


def _print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
