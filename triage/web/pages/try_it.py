"""Try it: the reply to a pasted log or an uploaded file. Nothing is stored."""

from starlette.datastructures import UploadFile
from starlette.responses import Response

from triage.errors import InputError
from triage.intake.source import Source
from triage.rendering.markdown import render_comment
from triage.store.imports import read_and_keep
from triage.store.rules import load_rules
from triage.store.text.documents import cited
from triage.web.logview import lay_out
from triage.web.page_request import Visit


def show(visit: Visit, problem: str | None = None) -> Response:
    status = 422 if problem else 200
    pasted = visit.field("text")
    return visit.page("try.html", status, pasted=pasted, problem=problem, assessment=None)


def submit(visit: Visit) -> Response:
    pasted = visit.field("text")
    sources = [Source.from_text("pasted", pasted)] if pasted.strip() else []
    sources += [
        Source.from_bytes(upload.filename, upload.file.read())
        for upload in visit.form.getlist("files")
        if isinstance(upload, UploadFile) and upload.filename
    ]
    if not sources:
        return show(visit, "Paste some text, or choose a file.")
    try:
        excerpt, assessment = read_and_keep(
            sources, load_rules(visit.engine), visit.site.second_reader
        )
    except InputError as error:
        return show(visit, str(error))
    return visit.page(
        "try.html",
        pasted=pasted,
        problem=None,
        assessment=assessment,
        reply=render_comment(assessment),
        text=lay_out(excerpt.lines(cited(assessment)), assessment),
    )
