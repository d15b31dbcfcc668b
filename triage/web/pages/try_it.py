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

MAX_FILES, MAX_BYTES = 8, 12_000_000
TOO_LARGE = "That is over the limit of 12 MB in all. The triage parse command has no limit."


def show(visit: Visit, problem: str | None = None, status: int = 422) -> Response:
    pasted = visit.field("text")[:MAX_BYTES]
    return visit.page(
        "try.html", status if problem else 200, pasted=pasted, problem=problem, assessment=None
    )


def submit(visit: Visit) -> Response:
    pasted = visit.field("text")
    uploads = [f for f in visit.form.getlist("files") if isinstance(f, UploadFile) and f.filename]
    if len(uploads) > MAX_FILES:
        return show(visit, f"That is {len(uploads)} files, and the limit is {MAX_FILES}.")
    if len(pasted) + sum(upload.size or 0 for upload in uploads) > MAX_BYTES:
        return show(visit, TOO_LARGE, 413)
    sources = [Source.from_text("pasted", pasted)] if pasted.strip() else []
    for upload in uploads:
        name = str(upload.filename)
        if any(source.name == name for source in sources):  # Lines are kept by their source's name.
            name += f" ({len(sources) + 1})"
        sources.append(Source.from_bytes(name, upload.file.read()))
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
