"""More kinds of ruling, which counts follow and which can be undone; previews; ended sessions."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

STATEMENTS = [
    "UPDATE issues SET bot_verdict = verdict, thread_turn = turn",
    """UPDATE issues
    SET thread_turn = CASE verdict WHEN 'needs-info' THEN 'maintainer' ELSE 'nobody' END
    WHERE digest IS NOT NULL OR sample""",
    """UPDATE issues SET ruling = 'cause', verdict = 'diagnosed'
    WHERE review IS NOT NULL AND cause IS NOT NULL""",
    """UPDATE issues
    SET ruling = 'wrong', verdict = CASE verdict WHEN 'diagnosed' THEN 'needs-info' ELSE verdict END
    WHERE review IS NOT NULL AND cause IS NULL""",
    """UPDATE issues SET unanswered = TRUE WHERE bot_verdict = 'no-failure' AND advice IS NULL
    AND id IN (SELECT issue_id FROM contents WHERE report LIKE '%"intent"_"question"%')""",
    "DROP VIEW v_issues",
    """CREATE VIEW v_issues AS SELECT
        id, repository, number, title, url, author, state, day, verdict, cause, diagnosed_cause,
        rule, review, turn, reply_seconds, program, os, gpu, generation, capability, cuda, cudnn,
        host, outcome, ruling, bot_verdict
    FROM issues""",
]


def upgrade() -> None:
    for name in ("ruling", "bot_verdict", "thread_turn"):
        op.add_column("issues", sa.Column(name, sa.Text))
    op.add_column("issues", sa.Column("heard", sa.BigInteger))
    unanswered = sa.Column("unanswered", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("issues", unanswered)
    op.add_column("feedback", sa.Column("heard", sa.BigInteger))
    op.add_column("feedback", sa.Column("replaced", sa.Text))
    op.create_table(
        "previews",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_table(
        "ended_sessions",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("until", sa.BigInteger, nullable=False),
    )
    for statement in STATEMENTS:
        op.execute(statement)
    op.create_index("issues_ruling", "issues", ["ruling", "id"])
    by_date = ["unanswered", "ruling", "created_at", "id", "repository", "day"]
    op.create_index("issues_unanswered", "issues", by_date)
    op.create_index("issues_author", "issues", ["author", "id"])
