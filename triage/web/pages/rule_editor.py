"""The editor of a problem or an answer. It checks before it saves, and never drops typed text."""

import difflib
import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response

from triage.engine.rules.rule_files import parse_rules
from triage.engine.rules.schema import Rule
from triage.engine.rules.shipped import shared_texts
from triage.errors import RuleError
from triage.maintenance.checking import check_rules
from triage.maintenance.fault_lines import Fault, located
from triage.second_reader.choosing import for_history
from triage.store import rule_edits
from triage.store.history import Backtest, backtest
from triage.store.queries.filters import Selection
from triage.store.rule_edits import Conflict, Editable, editable
from triage.store.rules import StoredRule, load_rules
from triage.store.stored_form import PREVIEW
from triage.web import drafts
from triage.web.page_request import Visit, redirect
from triage.web.pages.rule_list import NOTICES

# Candidates; `triage kb backtest` has no limit. Matching by examples is slower.
BACKTEST_LIMIT, BACKTEST_LIMIT_BY_EXAMPLES = 2000, 300


def draft_rule(visit: Visit) -> Response:
    new = drafts.draft_rule()
    if shape := visit.query.get("shape"):
        selection = Selection.parse({"shape": shape})
        clusters = [row for row in visit.ask("unexplained", selection) if row["shape"] == shape]
        if not clusters:
            raise HTTPException(404, "That error is no longer unexplained.")
        issues = visit.ask("issues", Selection(selection.filters, 1))
        new = drafts.draft_rule(shape, clusters[0]["example"], issues[0]["url"] if issues else None)
    return _editor(visit, new.id, new.text, base="")


def draft_answer(visit: Visit) -> Response:
    issue = visit.issue(visit.query["issue"]).issue if "issue" in visit.query else None
    new = drafts.draft_answer(issue["title"], issue["url"]) if issue else drafts.draft_answer()
    return _editor(visit, new.id, new.text, base="")


def edit(visit: Visit) -> Response:
    if (
        now := editable(visit.engine, visit.request.path_params["id"].removesuffix(PREVIEW))
    ) is None:
        raise HTTPException(404, "There is no such rule here. It may be a repository's own.")
    text, notice = now.preview or now.text, ""
    if "example" in visit.query and now.opened.rule.is_answer:
        text = drafts.with_example(text, visit.issue(visit.query["example"]).issue["title"])
        notice = "The issue's title is now the first example. Change it if you like, and save."
    return _editor(visit, now.opened.id, text, now.version, notice=notice)


def submit(visit: Visit) -> Response:
    action, rule_id, typed = visit.field("action"), visit.field("id").strip(), visit.field("text")
    base, was = visit.field("base"), editable(visit.engine, rule_id)
    file = f"{was.name if was else rule_id}.toml"
    text = drafts.with_status(typed, preview=False)
    faults = check_rules({file: text}, load_rules(visit.engine))
    found = list(dict.fromkeys(located(f, file, typed) for f in _as_typed(faults, typed, file)))
    rules = [] if faults else parse_rules(text, file)
    if action == "enable":
        found += _unfinished(rules, typed)
    if found:
        return _editor(visit, rule_id, typed, base, faults=found)
    if action not in ("enable", "preview"):
        return _editor(visit, rule_id, typed, base, result=_backtest(visit, rules, was))
    if not base:  # A new file's rules may all have ids of their own.
        rule_id = rule_id if any(rule.id == rule_id for rule in rules) else rules[0].id
        text = f'problem = "{rules[0].problem}"\n' * _lacks_its_name(rules, rule_id, text) + text
    try:
        if action == "preview" and was and was.is_live and base:
            rule_edits.save_preview(visit.engine, rule_id, text, base)
        else:
            rule_edits.save(
                visit.engine, rule_id, drafts.with_status(text, action == "preview"), base
            )
    except Conflict:
        return _conflict(visit, rule_id, typed, base)
    except RuleError as error:
        return _editor(visit, rule_id, typed, base, faults=[Fault(str(error))])
    _rerun(visit, was, rules)
    return redirect("/rules", done=action, search=rule_id)


def change(visit: Visit) -> Response:
    rule_id, action = (visit.request.path_params[name] for name in ("id", "change"))
    was, typed = editable(visit.engine, rule_id), visit.field("text")
    base = visit.field("base") or (was.version if was else "")
    if not (was or base) or action not in ("disable", "resume", "remove", "discard"):
        raise HTTPException(404)
    try:
        if action == "remove":
            rule_edits.remove(visit.engine, rule_id, base)
        elif action == "discard":
            rule_edits.save_preview(visit.engine, rule_id, None, base)
        else:
            rule_edits.switch(visit.engine, rule_id, action == "resume", base)
    except Conflict:
        return _conflict(visit, rule_id, typed, base)
    now = editable(visit.engine, rule_id)
    _rerun(visit, was, [member.rule for member in now.members] if now else [])
    if _digest(typed) != visit.field("shown") and typed:
        # If another change came in between, the old base makes the next save show it.
        is_ours = was and was.version == base
        notice = f"{NOTICES[action]} What you typed is still here, and is not saved."
        return _editor(
            visit, rule_id, typed, (now.version if now else "") if is_ours else base, notice=notice
        )
    return redirect("/rules", done=action, search=now and rule_id)


def _as_typed(faults: list[str], typed: str, file: str) -> list[str]:
    """A line that TOML names must be counted in the text as it was typed."""
    try:
        parse_rules(typed, file)
    except RuleError as error:
        return [str(error)]
    return faults


def _lacks_its_name(rules: Sequence[Rule], rule_id: str, text: str) -> bool:
    return rules[0].problem not in ("", rule_id) and not re.search(r"(?m)^problem *=", text)


def _unfinished(rules: Sequence[Rule], text: str) -> list[Fault]:
    if drafts.PLACEHOLDER.encode() not in msgspec.json.encode(rules):
        return []
    lines = enumerate(text.split("\n"), 1)
    marked = (n for n, line in lines if drafts.PLACEHOLDER in line and line.strip()[0] != "#")
    return [Fault(f"Replace each {drafts.PLACEHOLDER} first.", next(marked, None))]


def _backtest(visit: Visit, rules: Sequence[Rule], was: Editable | None) -> Backtest:
    members, ids = was.members if was else [], {rule.id for rule in rules}
    off = {member.id for member in members if not member.enabled and member.id != visit.field("id")}
    left_out = [member.id for member in members if member.enabled and member.id not in ids]
    by_examples = _changes_examples(rules, members)
    return backtest(
        visit.engine,
        [rule for rule in rules if rule.id not in off],
        left_out,
        Selection(limit=BACKTEST_LIMIT_BY_EXAMPLES if by_examples else BACKTEST_LIMIT),
        for_history(visit.engine, may_ask=False),
        against_absence=False,
    )


def _changes_examples(rules: Sequence[Rule], members: Sequence[StoredRule]) -> bool:
    stored = [member.rule for member in members]
    return any(rule.on == "meaning" and rule not in stored for rule in rules)


def _rerun(visit: Visit, was: Editable | None, new: Sequence[Rule]) -> None:
    old = [member.rule for member in was.members] if was else []
    with suppress(RuleError):
        old += parse_rules(was.preview, f"{was.name}.toml") if was and was.preview else []
    visit.site.reruns.start([*old, *new])


def _conflict(visit: Visit, rule_id: str, typed: str, base: str) -> Response:
    """Both texts. The form now rests on the other one, so saving again is a choice."""
    now = editable(visit.engine, rule_id)
    if not base:
        taken = Fault(f"There is already a rule called {rule_id}: choose another id, or edit that.")
        return _editor(visit, rule_id, typed, base, faults=[taken])
    theirs = (now.preview or now.text) if now else None
    changes = difflib.unified_diff(
        (theirs or "").splitlines(), typed.splitlines(), n=1, lineterm=""
    )
    conflict = {"text": theirs, "changes": list(changes)[2:]}
    return _editor(visit, rule_id, typed, now.version if now else "", conflict=conflict)


def _editor(
    visit: Visit,
    rule_id: str,
    text: str,
    base: str,
    faults: Sequence[Fault] = (),
    result: Backtest | None = None,
    conflict: Mapping[str, object] | None = None,
    notice: str = "",
) -> Response:
    """`base` is the version that the editing began from; empty for a new rule."""
    now = editable(visit.engine, rule_id) if base else None
    steps = (
        s for member in (now.members if now else ()) for s in member.rule.fix + member.rule.test
    )
    response = visit.page(
        "rule.html",
        409 if conflict else 422 if faults else 200,
        rule_id=rule_id,
        text=text,
        base=base,
        shown=_digest(now.preview or now.text) if now else "",
        now=now,
        was_posted=visit.request.method == "POST",
        is_answer=bool(re.search(r"(?m)^title *=", text)),
        shared=shared_texts(tuple(steps)),
        faults=faults,
        result=result,
        conflict=conflict,
        notice=notice,
        has_issues=bool(visit.ask("issues", Selection(limit=1))),
    )
    response.headers["Cache-Control"] = "private, no-cache"  # So that Back keeps what was typed.
    return response


def _digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()
