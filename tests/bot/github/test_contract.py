"""Holds the fake, and the bot's requests, to GitHub's OpenAPI description.

The fake leaves out fields that the bot does not read, but may not invent or mistype one.
"""

import json

import msgspec
import pytest
from jsonschema import Draft202012Validator, ValidationError, validators

from tests.bot.doubles import npm
from tests.bot.doubles.fake import PERSONAL_TOKEN
from tests.bot.doubles.posts import VAGUE, missing_file
from tests.bot.doubles.routes import ROUTES
from tests.bot.doubles.world import BOT
from triage.bot.policy.settings import PATH
from triage.bot.service.catch_up import catch_up
from triage.cli import main
from triage.forges import posts
from triage.forges.events import ACTIONS, Installation
from triage.forges.github.api import Api

KEYWORDS = Draft202012Validator.VALIDATORS


def nullable_type(validator, kind, instance, schema):
    if not (instance is None and schema.get("nullable")):
        yield from KEYWORDS["type"](validator, kind, instance, schema)


Whole = validators.extend(Draft202012Validator, {"type": nullable_type})
Partial = validators.extend(Whole, {"required": lambda *_: (), "oneOf": KEYWORDS["anyOf"]})


class Description:
    def __init__(self, package):
        self.document = json.loads((package / "generated/api.github.com.json").read_bytes())

    def resolve(self, node):
        if "$ref" not in node:
            return node
        _, _, kind, name = node["$ref"].split("/")
        return self.resolve(self.document["components"][kind][name])

    def check(self, instance, part, validator=Partial):
        schema = self.resolve(part)["content"]["application/json"]["schema"]
        validator({**schema, "components": self.document["components"]}).validate(instance)
        assert list(self._invented(instance, [schema])) == []

    def _invented(self, instance, schemas):
        variants = [variant for schema in schemas for variant in self._variants(schema)]
        if isinstance(instance, list):
            for item in instance:
                yield from self._invented(item, [v["items"] for v in variants if "items" in v])
        elif isinstance(instance, dict):
            for key, value in instance.items():
                known = [v["properties"][key] for v in variants if key in v.get("properties", {})]
                yield from self._invented(value, known) if known else [key]

    def _variants(self, schema):
        yield (schema := self.resolve(schema))
        for keyword in ("allOf", "anyOf", "oneOf"):
            for inner in schema.get(keyword, ()):
                yield from self._variants(inner)


@pytest.fixture(scope="module")
def rest():
    return Description(npm.package("@octokit/openapi"))


@pytest.fixture(scope="module")
def hooks():
    return Description(npm.package("@octokit/openapi-webhooks"))


@pytest.fixture
def events(github, bot, monkeypatch):
    """Makes the bot use every route, and returns the events that went by."""
    seen, take = [], github.take_events
    monkeypatch.setattr(github, "take_events", lambda: seen.extend(new := take()) or new)
    github.files[PATH], github.largest_page = "fork: hank", 2
    number = github.open_issue(VAGUE)
    github.attempts.append((github.outbox[0], 502))
    catch_up(bot.engine, bot.site)
    bot.settle()
    github.label(number, "area: build")
    github.comment(number, github.answer(number), BOT)
    github.comment(number, "/triage", "helper")
    github.comment(number, "/triage wrong", "stranger")
    github.comment(number, missing_file())
    github.react(github.answers(number)[0]["id"], "+1", "reporter")
    github.delete_issue(github.open_issue(None, login="stranger"))
    bot.settle()
    github.close_issue(number)
    github.rename("acme/yolo")
    catch_up(bot.engine, bot.site)
    monkeypatch.setenv("GITHUB_TOKEN", PERSONAL_TOKEN)
    assert main(["reply", "acme/yolo#1"]) == main(["backfill", "acme/yolo"]) == 0
    assert main(["reply", "acme/yolo#2"]) == 2
    github.manifest_codes.add("c0de")
    Api(github.url).write("POST", "/app-manifests/c0de/conversions", object)
    github.deselect()
    github.uninstall()
    bot.settle()
    return seen


def test_every_request_and_answer_is_as_described(rest, github, events):
    served = {(call.verb, call.template) for call in github.calls if call.answer.status < 300}
    assert served == set(ROUTES)
    for call in github.calls:
        operation = rest.document["paths"][call.template][call.verb.lower()]
        parameters = {rest.resolve(each)["name"] for each in operation.get("parameters", ())}
        assert set(call.query) <= parameters, call
        if call.body is not None or operation.get("requestBody", {}).get("required"):
            rest.check(call.body, operation["requestBody"], Whole)
        if call.answer.status != 301:  # Any call may be redirected.
            described = operation["responses"][str(call.answer.status)]
            if "content" in rest.resolve(described) or (
                call.answer.status < 300 and call.answer.body
            ):
                rest.check(call.answer.body, described)


def test_every_event_is_as_described(hooks, events):
    assert {event.kind for event in events} == set(ACTIONS)
    for event in events:
        name = f"{event.kind}-{event.payload['action']}".replace("_", "-")
        hooks.check(event.payload, hooks.document["webhooks"][name]["post"]["requestBody"])


def test_every_action_that_we_wait_for_exists(hooks):
    names = {f"{kind}-{action}".replace("_", "-") for kind in ACTIONS for action in ACTIONS[kind]}
    assert names <= set(hooks.document["webhooks"])


@pytest.mark.parametrize(
    ("example", "shape"),
    [
        ("issue", posts.Issue),
        ("issue-items", list[posts.Issue]),
        ("issue-comment-items", list[posts.Comment]),
        ("base-installation-items", list[Installation]),
    ],
)
def test_githubs_own_whole_examples_are_read(rest, example, shape):
    assert msgspec.convert(rest.document["components"]["examples"][example]["value"], shape)


@pytest.mark.parametrize("answer", [{"number": "1"}, {"user": {"nickname": "ann"}}])
def test_the_check_notices_a_mistyped_or_invented_field(rest, answer):
    issue = rest.document["paths"]["/repos/{owner}/{repo}/issues/{issue_number}"]["get"]
    with pytest.raises((ValidationError, AssertionError)):
        rest.check(answer, issue["responses"]["200"])
