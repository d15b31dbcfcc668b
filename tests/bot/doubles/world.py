"""What the fake GitHub holds, what people do there, and the events that follow."""

import copy
import itertools
import threading
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime

REPOSITORY = "acme/darknet"
APP_ID, INSTALLATION, SLUG = 7, 70, "triage-test"
BOT = f"{SLUG}[bot]"
ROLES = {"owner": "admin", "helper": "triage", "reader": "read"}


def timestamp():
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def user(login):
    return login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


@dataclass
class Event:
    kind: str
    payload: dict
    guid: str = field(default_factory=lambda: str(uuid.uuid4()))


@dataclass
class Issue:
    data: dict
    comments: list = field(default_factory=list)
    events: list = field(default_factory=list)
    deleted: bool = False
    moved_to: str | None = None


class World:
    """One repository, with the App installed on it."""

    def __init__(self, url):
        self.url, self.name, self.former_names = url, REPOSITORY, []
        self.installed = True
        self.issues, self.files, self.reactions = {}, {}, {}
        self.outbox = []
        self.lock = threading.RLock()
        self.ids = itertools.count(3_000_000_000)  # Real ones no longer fit in 32 bits.

    def open_issue(self, body, title="It fails", login="reporter", **fields):
        with self.lock:
            number = len(self.issues) + 1
            self.issues[number] = Issue(
                {
                    **self._post(login, body),
                    "number": number,
                    "title": title,
                    "state": "open",
                    "locked": False,
                    "labels": [],
                    "html_url": f"https://github.com/{self.name}/issues/{number}",
                    **fields,
                }
            )
            self.emit("issues", "opened", login, number)
            return number

    def change_issue(self, number, action="edited", login="reporter", **fields):
        with self.lock:
            self.issues[number].data.update(fields, updated_at=timestamp())
            self.emit("issues", action, login, number)

    def close_issue(self, number, reason="completed"):
        self.change_issue(number, "closed", "owner", state="closed", state_reason=reason)

    def delete_issue(self, number):
        self.issues[number].deleted = True
        self.emit("issues", "deleted", "owner", number)

    def comment(self, number, body, login="reporter"):
        with self.lock:
            comment = self._post(login, body)
            self.issues[number].comments.append(comment)
            self._comment_changed(number, "created", login, comment)
            return comment["id"]

    def edit_comment(self, comment_id, body, login):
        with self.lock:
            number, comment = self.find_comment(comment_id)
            comment.update(body=body, updated_at=timestamp())
            self._comment_changed(number, "edited", login, comment)

    def delete_comment(self, comment_id, login="owner"):
        with self.lock:
            number, comment = self.find_comment(comment_id)
            self.issues[number].comments.remove(comment)
            self.issues[number].events.append({"event": "comment_deleted", "actor": user(login)})
            self._comment_changed(number, "deleted", login, comment)

    def react(self, comment_id, content, login):
        self.reactions.setdefault(comment_id, []).append({"content": content, "user": user(login)})

    def label(self, number, name, login="owner"):
        if name not in self.labels(number):
            self.issues[number].data["labels"].append({"name": name})
            self._label_changed(number, "labeled", name, login)

    def unlabel(self, number, name, login="owner"):
        self.issues[number].data["labels"].remove({"name": name})
        self._label_changed(number, "unlabeled", name, login)

    def rename(self, name):
        self.former_names.append(self.name)
        self.name = name

    def uninstall(self):
        self.installed = False
        self.emit("installation", "deleted", "owner", repositories=[self.repository()])

    def deselect(self):
        self.installed = False
        lists = {"repositories_added": [], "repositories_removed": [self.repository()]}
        self.emit("installation_repositories", "removed", "owner", **lists)

    def labels(self, number):
        return [label["name"] for label in self.issues[number].data["labels"]]

    def answers(self, number, login=BOT):
        with self.lock:
            return [c for c in self.issues[number].comments if c["user"] == user(login)]

    def answer(self, number, login=BOT):
        """The text of the bot's latest comment. Any before it must have been trimmed."""
        *earlier, comment = self.answers(number, login)
        assert all("the newer answer is" in each["body"] for each in earlier)
        return comment["body"]

    def find_comment(self, comment_id):
        issues = self.issues.items()
        return next(((n, c) for n, i in issues for c in i.comments if c["id"] == comment_id), None)

    def repository(self):
        return {"id": 700, "full_name": self.name}

    def shown_issue(self, number):
        issue = self.issues[number]
        home = f"{self.url}/repos/{issue.moved_to or self.name}"
        return {**issue.data, "comments": len(issue.comments), "repository_url": home}

    def shown_comment(self, comment):
        return {**comment, "reactions": {"total_count": len(self.reactions.get(comment["id"], []))}}

    def emit(self, kind, action, login, number=None, **fields):
        if number:
            fields.update(issue=self.shown_issue(number), repository=self.repository())
        payload = {"action": action, "sender": user(login), "installation": {"id": INSTALLATION}}
        self.outbox.append(Event(kind, copy.deepcopy({**payload, **fields})))

    def take_events(self):
        with self.lock:
            events, self.outbox = self.outbox, []
            return events

    def _post(self, login, body):
        association = {"owner": "OWNER", "helper": "COLLABORATOR", "reader": "COLLABORATOR"}
        return {
            "id": next(self.ids),
            "user": user(login),
            "body": body,
            "author_association": association.get(login, "NONE"),
            "created_at": timestamp(),
            "updated_at": timestamp(),
        }

    def _comment_changed(self, number, action, login, comment):
        self.issues[number].data["updated_at"] = timestamp()
        self.emit("issue_comment", action, login, number, comment=self.shown_comment(comment))

    def _label_changed(self, number, event, name, login):
        label = {"name": name}
        self.issues[number].events.append({"event": event, "actor": user(login), "label": label})
        self.change_issue(number, event, login)
