"""One request, with what a page needs to answer it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sqlalchemy import Engine
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from triage.engine.offering import Reader
from triage.store.details import Details, issue_details
from triage.store.queries.filters import Backwards, Selection, whole_number
from triage.store.queries.named import Row, ask
from triage.store.threads import notices
from triage.web.access import Gate
from triage.web.reruns import Reruns
from triage.web.templating import TEMPLATES, link

PAGE_SIZE = 50


@dataclass(frozen=True, slots=True)
class Site:
    engine: Engine
    gate: Gate
    reruns: Reruns
    second_reader: Reader | None


@dataclass(frozen=True, slots=True)
class Visit:
    request: Request
    form: FormData = field(default_factory=FormData)

    @property
    def site(self) -> Site:
        site: Site = self.request.app.state.site
        return site

    @property
    def engine(self) -> Engine:
        return self.site.engine

    @property
    def signed_in(self) -> bool:
        return bool(getattr(self.request.state, "signed_in", False))

    @property
    def query(self) -> dict[str, str]:
        return dict(self.request.query_params)

    def field(self, name: str) -> str:
        value = self.form.get(name)
        return value.replace("\r\n", "\n").replace("\0", "") if isinstance(value, str) else ""

    def selection(self) -> Selection:
        """The filters in the address, and the rows of the page that it names."""
        return self.paged(Selection.parse(self.query | {"page": ""}).filters)

    def mendable_selection(self) -> tuple[Selection, str]:
        """With dates in the wrong order, the form comes back as it was filled, and says why."""
        try:
            return self.selection(), ""
        except Backwards as error:
            return self.paged(error.filters), "The From date is later than the To date."

    def queue(self) -> dict[str, str] | None:
        """The filters of the queue that is being gone through, if one is."""
        if not (name := self.query.get("queue")):
            return None
        return {} if name == "all" else dict(Selection.parse({"repository": name}).filters)

    def just_done(self) -> Details | None:
        """The issue that the last page ruled on."""
        given = self.query.get("done", "")
        return issue_details(self.engine, int(given)) if _is_id(given) else None

    def paged(self, filters: Mapping[str, str]) -> Selection:
        page = whole_number("page", {"page": self.query.get("page") or "1"}) or 1
        return Selection(filters, PAGE_SIZE, (page - 1) * PAGE_SIZE)

    def ask(self, name: str, selection: Selection) -> list[Row]:
        return ask(self.engine, name, selection).dicts()

    def issue(self, given: str | None = None) -> Details:
        """By default, the one whose id is in the path."""
        given = self.request.path_params["id"] if given is None else given
        if found := _is_id(given) and issue_details(self.engine, int(given)):
            return found
        raise HTTPException(404, "There is no such issue. It may have been deleted.")

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        html = TEMPLATES.get_template(template).render(
            path=self.request.scope["path"],
            query=self.query,
            signed_in=self.signed_in,
            csrf=self.site.gate.form_token(self.request),
            reruns=self.site.reruns,
            settings_notices=partial(notices, self.engine),
            asks_model=self.site.second_reader is not None,
            **values,
        )
        return HTMLResponse(html.encode("utf-8", "replace"), status)


def _is_id(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10


def redirect(path: str, **query: object) -> Response:
    return RedirectResponse(link(path, **query), 303)
