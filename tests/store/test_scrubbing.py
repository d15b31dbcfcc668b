from pathlib import Path

from sqlalchemy import text

from tests.store.stored import add_issue, day
from triage.cli import main
from triage.store.details import issue_details
from triage.store.queries.filters import Selection
from triage.store.queries.named import ask
from triage.store.text import documents

SECRET = "zq7xw9v"


def test_scrub_hides_what_an_earlier_release_stored(engine, monkeypatch, capsys):
    monkeypatch.setenv("TRIAGE_DB", engine.url.render_as_string(hide_password=False))
    body = f"CUDA Error: a sprocket at http://cam/?loginpas={SECRET}"
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(documents, "redact", str)
        earlier_release.setattr("triage.rendering.markdown.redact", str)
        add_issue(engine, 1, body, title=f"KAGGLE_KEY={SECRET}", replied_at=day(2))
    add_issue(engine, 2, "CUDA Error: a sprocket")

    def holds_it():
        with engine.connect() as connection:
            tables = ("issues", "contents", "unexplained")
            return SECRET in str(
                [connection.execute(text(f"SELECT * FROM {t}")).all() for t in tables]
            )

    assert (main(["scrub", "--dry-run"]), holds_it()) == (0, True)
    assert (main(["scrub"]), holds_it(), main(["scrub"])) == (0, False, 0)
    said = capsys.readouterr().out
    assert all(words in said for words in ("Changed 1 of 2", "o/r#1", "Changed 0 of 2"))
    assert ask(engine, "issues", Selection({"search": SECRET})).rows == []
    assert len(ask(engine, "issues", Selection({"search": "sprocket"})).rows) == 2
    assert "sprocket" in issue_details(engine, 1).reply
    if engine.dialect.name == "sqlite":
        files = Path(engine.url.database).parent.glob("triage.db*")
        assert not any(SECRET.encode() in file.read_bytes() for file in files)
