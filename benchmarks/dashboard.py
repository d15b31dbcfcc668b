"""Times every dashboard page over HTTP with 100,000 stored issues, and counts its SQL statements.

    python benchmarks/dashboard.py [--issues N] [--database PATH_OR_URL]

The issues are copies of the bundled samples and the rules' examples, spread over ten years, three
repositories and many set-ups. A database that is named must be empty, or from an earlier run.
Exits 1 if a page's median is over the target, or if a page makes too many statements.
"""

import argparse
import random
import statistics
import sys
import tempfile
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import uvicorn
from sqlalchemy import event, func, insert, select

from triage.darknet.gpu.catalogue import generation
from triage.engine.rules.shipped import shipped_rules
from triage.intake.source import Source
from triage.rendering.markdown import render_comment
from triage.store.database import open_database
from triage.store.history import backtest
from triage.store.imports import read_and_keep
from triage.store.issues import Issue, save_issue
from triage.store.queries.filters import OUTCOMES
from triage.store.rules import load_rules
from triage.store.samples import import_samples
from triage.store.tables import contents, feedback, hits, issues, outcomes, unexplained
from triage.web.access import login_link
from triage.web.dashboard import create_dashboard
from triage.web.server_socket import address_of, listen

TARGET_MS = 300
MAX_STATEMENTS = 30  # A page lists 50 rows, so a query for each would show.
REPEATS = 7
TOKEN = "a-token-for-the-benchmark"
REPOSITORIES = ["bench/large"] * 8 + ["bench/medium"] * 3 + ["bench/small"]
CAPABILITIES = ["2.1", "3.7", "5.0", "6.1", "7.0", "7.5", "8.6", "8.9", "9.0", "12.0"]
CUDAS = [f"{major}.{minor}" for major in range(8, 13) for minor in range(5)]
NOW = datetime.now(UTC)


def store_originals(engine):
    import_samples(engine)
    rules = load_rules(engine)
    examples = [example for rule in shipped_rules() for example in rule.examples.matches[:1]]
    for number, example in enumerate(examples, 1):
        text = getattr(example, "text", example)
        excerpt, assessment = read_and_keep([Source.from_post("issue", text)], rules)
        issue = Issue(repository="bench/seed", number=number, title=text[:70], created_at=NOW)
        save_issue(engine, issue, excerpt, assessment, render_comment(assessment))


def vary(original, issue_id, dice):
    created = NOW - timedelta(days=dice.uniform(0, 3650))
    capability = dice.choice(CAPABILITIES) if dice.random() < 0.6 else None
    failed = dice.random() < 0.3
    return {
        **original,
        **({"verdict": "needs-info", "cause": None} if failed else {}),
        "id": issue_id,
        "number": issue_id,
        "repository": dice.choice(REPOSITORIES),
        "sample": False,
        "created_at": created,
        "updated_at": created,
        "day": created.date().isoformat(),
        "turn": dice.choice(["maintainer", "reporter", "nobody"]),
        "outcome": dice.choice([*OUTCOMES, None]) if original["advice"] else None,
        "ruling": dice.choice(["handled", *[None] * 9]),
        "unanswered": dice.random() < 0.2,
        "author": f"person-{dice.randrange(40_000)}",
        "host": "codeberg.org" if dice.random() < 0.1 else "",
        "reply_seconds": int(dice.lognormvariate(3, 2)),
        "os": dice.choice(["linux", "linux", "windows", None]),
        "capability": capability,
        "generation": capability and generation(capability),
        "gpu": capability and f"GPU {capability}-{dice.randrange(20)}",
        "cuda": dice.choice(CUDAS) if dice.random() < 0.6 else None,
    }


def fill(engine, total):
    store_originals(engine)
    dice = random.Random(1)
    with engine.connect() as connection:
        originals, texts, fired = (
            connection.execute(select(table)).mappings().all() for table in (issues, contents, hits)
        )
    text_of = {text["issue_id"]: text for text in texts}
    hits_of = {one["id"]: [h for h in fired if h["issue_id"] == one["id"]] for one in originals}
    for start in range(len(originals) + 1, total + 1, 2000):
        rows = {table: [] for table in (issues, contents, hits, unexplained, feedback, outcomes)}
        for issue_id in range(start, min(start + 2000, total + 1)):
            original = dice.choice(originals)
            issue = vary(original, issue_id, dice)
            key = {"issue_id": issue_id, "day": issue["day"]}
            rows[issues].append(issue)
            rows[contents].append({**text_of[original["id"]], "issue_id": issue_id})
            rows[hits] += [{**hit, **key} for hit in hits_of[original["id"]]]
            if issue["verdict"] == "needs-info" and dice.random() < 0.6:
                shape = f"error E{int(8000 ** dice.random())} in <path> at line <n>"
                rows[unexplained].append({**key, "shape": shape, "example": shape})
            if issue["outcome"]:
                advice = {"rule": issue["advice"], "outcome": issue["outcome"], "by_model": False}
                rows[outcomes].append({**advice, "issue_id": issue_id})
            if dice.random() < 0.1:
                said = {"author": "reader", "kind": "up", "agrees": True, "created_at": NOW}
                rows[feedback].append({**said, "issue_id": issue_id, "rule": issue["rule"]})
        with engine.begin() as connection:
            for table, new in rows.items():
                if new:
                    connection.execute(insert(table), new)
    if engine.dialect.name == "postgresql":  # As autovacuum would, within a minute.
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")


def pages(client, total):
    rule = client.get("/api/queries/rules?limit=1").json()[0]["rule"]
    cause = client.get("/api/queries/top-causes").json()[0]["cause"]
    shape = "error E1 in <path> at line <n>"
    since = f"since={NOW.year - 5}-01-01"
    return [
        *("/", "/?repository=bench/large", f"/?{since}", f"/?repository=bench/large&{since}"),
        *("/queue", f"/queue?queue=bench/small&after={total}", "/questions", "/new-answer"),
        *("/issues?outcome=failed", f"/issues?advice={rule}", "/issues?ruling=none&os=linux"),
        *("/issues?search=person-7", "/issues?host=codeberg.org", "/rules?search=memory"),
        *("/issues", f"/issues?page={total // 50}", "/issues?repository=bench/large"),
        *(f"/issues?cause={cause}", "/issues?turn=maintainer", "/issues?os=macos"),
        *("/issues?fork=alexeyab&os=linux&cuda=10.2&capability=7.5", f"/issues?rule={rule}"),
        *("/issues?verdict=diagnosed&os=windows", "/issues?turn=maintainer&fork=hank&page=9"),
        *("/issues?search=error", "/issues?search=out+of+memory", f"/issues?search=error&{since}"),
        *(f"/issues?shape={shape}", "/issues/2", f"/issues/{total}"),
        *("/unexplained", "/unexplained?repository=bench/large", f"/new-rule?shape={shape}"),
        *("/rules", f"/rules/{rule}", "/try", "/deliveries"),
    ]


def measure(engine, total):
    listener = listen("127.0.0.1", 0)
    base = address_of(listener)
    server = uvicorn.Server(uvicorn.Config(create_dashboard(engine, TOKEN), log_level="warning"))
    threading.Thread(target=server.run, args=[[listener]], daemon=True).start()
    statements, met = [], True
    event.listen(engine, "before_cursor_execute", lambda *_: statements.append(1))
    with httpx.Client(base_url=base, timeout=120, trust_env=False, follow_redirects=True) as client:
        client.get(login_link(base, TOKEN))
        print("median    max  processor  statements  page")
        for page in pages(client, total):
            times, processor = [], time.process_time()
            for _ in range(REPEATS):
                statements.clear()
                start = time.perf_counter()
                client.get(page).raise_for_status()
                times.append((time.perf_counter() - start) * 1000)
            median = statistics.median(times)
            good = median < TARGET_MS and len(statements) <= MAX_STATEMENTS
            met &= good
            mark = "" if good else "  MISSED"
            busy = (time.process_time() - processor) * 1000 / REPEATS
            print(f"{median:3.0f} ms {max(times):3.0f} ms {busy:7.0f} ms", end="  ")
            print(f"{len(statements):10}  {page}{mark}")
    server.should_exit = True
    return met


def measure_backtest(engine):
    rules = load_rules(engine)
    rule = next(rule for rule in rules if rule.cause == "gpu-out-of-memory" and rule.keywords)
    start = time.perf_counter()
    result = backtest(engine, [rule])
    seconds = time.perf_counter() - start
    print(f"backtest of {rule.id}: {result.tried:,} candidates in {seconds:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--issues", type=int, default=100_000)
    parser.add_argument("--database", help="default: a temporary SQLite file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        engine = open_database(options.database or str(Path(folder, "benchmark.db")))
        with engine.connect() as connection:
            stored = connection.scalar(select(func.count()).select_from(issues))
        if not stored:
            fill(engine, options.issues)
        total = stored or options.issues
        print(f"{total:,} issues on {engine.dialect.name}")
        met = measure(engine, total)
        measure_backtest(engine)
        engine.dispose()
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
