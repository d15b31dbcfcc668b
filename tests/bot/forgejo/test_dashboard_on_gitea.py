"""From people on a real Gitea to the dashboard's figures, and back."""

import httpx
import pytest
from sqlalchemy import update

from tests.bot.doubles.posts import VAGUE, missing_file
from tests.bot.doubles.servers import DASHBOARD_TOKEN, wait_for
from tests.store.stored import GADGET, GADGET_RULE
from tests.web.client import post
from triage.bot.service.catch_up import catch_up
from triage.bot.service.sites import configured_sites
from triage.model.places import key_of
from triage.store import work
from triage.store.database import open_database


@pytest.fixture
def client(server):
    with httpx.Client(
        base_url=server.url, trust_env=False, follow_redirects=True, timeout=120
    ) as client:
        client.get(f"/login?token={DASHBOARD_TOKEN}")
        yield client


def until(client, query, **wanted):
    def matching():
        rows = client.get(f"/api/queries/{query}").json()
        return [row for row in rows if wanted.items() <= row.items()]

    return wait_for(matching, f"{wanted} in {query}", every=0.2)[0]


def test_the_turn_follows_the_thread_and_a_ruling(tracker, client):
    number = tracker.open_issue(missing_file())
    issue = until(client, "issues", turn="reporter")
    assert until(client, "summary", answered=1)["median_reply_seconds"] == issue["reply_seconds"]
    assert issue["reply_seconds"] is not None
    tracker.comment(number, "That did not help.")
    until(client, "advice", rule=issue["rule"], failed=1)
    until(client, "waiting", number=number)
    post(client, f"/issues/{issue['id']}/cause", kind="handled")
    assert client.get("/api/queries/waiting").json() == []
    tracker.comment(number, "Any news?")
    until(client, "waiting", number=number)
    tracker.comment(number, "Show us the folder.", "helper")
    until(client, "issues", turn="reporter")
    tracker.call("PATCH", f"issues/{number}", state="closed")
    until(client, "issues", turn="nobody", state="closed")


def test_thumbs_count_in_precision(tracker, client):
    ours = tracker.wait_for(tracker.open_issue(missing_file()), "train.txt")["id"]
    rule = until(client, "issues", turn="reporter")["rule"]
    for login, thumb in (("reporter", "+1"), ("stranger", "-1")):
        tracker.call("POST", f"issues/comments/{ours}/reactions", login, content=thumb)
    catch_up(engine := open_database(), *configured_sites())
    engine.dispose()
    assert until(client, "rules", rule=rule, agree=1, disagree=1)["precision"] == 0.5


def test_retry_is_carried_out_by_the_server(tracker, client, rows):
    tracker.wait_for(number := tracker.open_issue(VAGUE), "- [ ]")
    tracker.call("DELETE", f"hooks/{tracker.call('GET', 'hooks')[0]['id']}")
    wait_for(lambda: not rows("SELECT 1 FROM work"), "an idle server")
    tracker.comment(number, missing_file())
    engine, key = open_database(), key_of(tracker.url[7:], tracker.name)
    with engine.begin() as connection:
        work.want(connection, key, number)
        connection.execute(update(work.work).values(attempts=work.MAX_ATTEMPTS, error="down"))
    engine.dispose()
    assert "Given up" in client.get("/deliveries").text
    post(client, "/deliveries/retry", repository=key, number=str(number))
    tracker.wait_for(number, "data/train.txt")


def test_a_preview_is_recorded_and_never_posted(tracker, client):
    post(client, "/rules", action="preview", id="gadget", text=GADGET_RULE).raise_for_status()
    comment = tracker.wait_for(tracker.open_issue(f"```\n{GADGET}```"), "###")
    until(client, "rules", rule="gadget", hits=1)
    assert "loose" not in comment["body"]
