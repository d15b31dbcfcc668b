"""The rules: how each is doing, and an editor that checks and backtests before it saves."""

import hashlib
from collections.abc import Callable

from starlette.exceptions import HTTPException
from starlette.responses import Response

from triage.engine.rules.schema import Rule
from triage.maintenance.checking import check_rule
from triage.store import rules as store
from triage.store.history import Backtest, backtest
from triage.store.queries.filters import Selection
from triage.store.queries.named import Row
from triage.store.rules import StoredRule
from triage.web.drafts import PLACEHOLDER, draft_rule, with_status
from triage.web.page_request import Visit, redirect

BACKTEST_LIMIT = 2000  # Candidates; `triage kb backtest` has no limit.
NOTICES = {
    "enable": "The rule is enabled.",
    "preview": "The rule is saved as a preview: it is recorded, and never posted.",
    "disable": "The rule is disabled.",
    "resume": "The rule is switched on again.",
    "remove": "Your rule is removed.",
    "rerun": "",
}
KINDS: dict[str, Callable[[Row], bool]] = {
    "disputed": lambda rule: rule["disagree"] > 0,
    "unused": lambda rule: rule["hits"] == 0,
    "yours": lambda rule: rule["origin"] != "shipped",
    "previews": lambda rule: rule["status"] == "preview",
    "disabled": lambda rule: not rule["enabled"],
}


def listing(visit: Visit) -> Response:
    filters = {name: visit.query.get(name, "") for name in ("search", "show")}
    rules = list(filter(KINDS.get(filters["show"]), visit.ask("rules", Selection())))
    if words := filters["search"].lower().split():
        texts = {s.id: f"{s.id} {s.text}".lower() for s in store.stored_rules(visit.engine)}
        rules = [r for r in rules if all(word in texts.get(r["rule"], "") for word in words)]
    selection = visit.paged(filters)
    return visit.page(
        "rules.html",
        selection=selection,
        kinds=KINDS,
        rules=rules[selection.offset :][: selection.limit],
        total=len(rules),
        readers=visit.ask("readers", Selection()),
        notice=NOTICES.get(visit.query.get("done", "")),
    )


def draft(visit: Visit) -> Response:
    new = draft_rule()
    if shape := visit.query.get("shape"):
        selection = Selection.parse({"shape": shape})
        clusters = [row for row in visit.ask("unexplained", selection) if row["shape"] == shape]
        if not clusters:
            raise HTTPException(404, "That error is no longer unexplained.")
        issues = visit.ask("issues", Selection(selection.filters, 1))
        new = draft_rule(shape, clusters[0]["example"], issues[0]["url"] if issues else None)
    return _editor(visit, new.id, new.text, base="")


def edit(visit: Visit) -> Response:
    stored = _named_in_path(visit)
    return _editor(visit, stored.id, stored.text, _version(stored))


def submit(visit: Visit) -> Response:
    action, rule_id, text = visit.field("action"), visit.field("id").strip(), visit.field("text")
    base, saving = visit.field("base"), action in ("enable", "preview")
    if saving:
        text = with_status(text, preview=action == "preview")
    rule, faults = check_rule(text, f"{rule_id}.toml", store.load_rules(visit.engine))
    old = _find(visit, rule.id) if rule else None
    if old and _version(old) != base:
        faults.append(
            f"{old.id} has changed since you opened it: copy your text and reload."
            if base
            else f"There is already a rule called {old.id}: choose another id, or edit that one."
        )
    if action == "enable" and rule and _unfinished(rule):
        faults.append(f"Replace each {PLACEHOLDER} first: reporters would see it.")
    if rule is None or faults:
        return _editor(visit, rule_id, visit.field("text"), base, faults)
    if not saving:
        result = backtest(visit.engine, [rule], selection=Selection(limit=BACKTEST_LIMIT))
        return _editor(visit, rule_id, text, base, result=result)
    if old and old.text.strip() == text.strip():
        store.set_enabled(visit.engine, rule.id, True)  # No override, so it stays up to date.
    else:
        store.save_rule(visit.engine, rule, text)
    return _after_change(visit, rule.id, old, action)


def change(visit: Visit) -> Response:
    stored, action = _named_in_path(visit), visit.request.path_params["change"]
    if action in ("disable", "resume"):
        store.set_enabled(visit.engine, stored.id, action == "resume")
    elif action == "remove":
        store.remove_rule(visit.engine, stored.id)
    else:
        raise HTTPException(404)
    return _after_change(visit, stored.id, stored, action)


def rerun(visit: Visit) -> Response:
    visit.site.reruns.start()
    return redirect("/rules", done="rerun")


def _after_change(visit: Visit, rule_id: str, old: StoredRule | None, action: str) -> Response:
    new = _find(visit, rule_id)
    visit.site.reruns.start([stored.rule for stored in (old, new) if stored])
    return redirect("/rules", done=action, search=new and rule_id)


def _editor(
    visit: Visit,
    rule_id: str,
    text: str,
    base: str,
    faults: list[str] | None = None,
    result: Backtest | None = None,
) -> Response:
    """`base` is the version that the editing began from; empty for a new rule."""
    return visit.page(
        "rule.html",
        422 if faults else 200,
        rule_id=rule_id,
        text=text,
        base=base,
        stored=_find(visit, rule_id) if base else None,
        faults=faults,
        result=result,
    )


def _unfinished(rule: Rule) -> bool:
    shown = (rule.summary, *rule.sources, *(step.text for step in rule.fix))
    return any(PLACEHOLDER in text for text in shown)


def _version(stored: StoredRule) -> str:
    return hashlib.sha256(stored.text.encode()).hexdigest()


def _find(visit: Visit, rule_id: str) -> StoredRule | None:
    return next((s for s in store.stored_rules(visit.engine) if s.id == rule_id), None)


def _named_in_path(visit: Visit) -> StoredRule:
    if stored := _find(visit, visit.request.path_params["id"]):
        return stored
    raise HTTPException(404, "There is no such rule here. It may be a repository's own.")
