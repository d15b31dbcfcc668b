"""Everything stored about one issue."""

from dataclasses import dataclass

import msgspec
from sqlalchemy import Engine, select

from triage.model.assessment import Assessment
from triage.store.feedback import version
from triage.store.queries.named import Row
from triage.store.standing import RULINGS
from triage.store.tables import contents, feedback, issues
from triage.store.text.documents import decode_assessment
from triage.store.text.excerpts import Lines


@dataclass(frozen=True, slots=True)
class Details:
    issue: Row
    assessment: Assessment
    lines: Lines
    reply: str
    feedback: list[Row]
    read_from: str | None
    version: str

    @property
    def ruling(self) -> Row | None:
        """The one that stands."""
        rulings = (said for said in reversed(self.feedback) if said["kind"] in RULINGS)
        return next(rulings, None) if self.issue["ruling"] else None


def issue_details(engine: Engine, issue_id: int) -> Details | None:
    whole = select(issues, contents).join_from(issues, contents).where(issues.c.id == issue_id)
    said = select(feedback).where(feedback.c.issue_id == issue_id).order_by(feedback.c.created_at)
    with engine.connect() as connection:
        row = connection.execute(whole).mappings().first()
        if row is None:
            return None
        return Details(
            issue={column.name: row[column] for column in issues.c},
            assessment=decode_assessment(row["assessment"], row["report"]),
            lines=msgspec.json.decode(row["excerpt"], type=Lines),
            reply=row["reply"],
            feedback=[dict(entry) for entry in connection.execute(said).mappings()],
            read_from=row["read_from"],
            version=version(connection, issue_id),
        )
