"""Issues keyed by host too; what came of our advice; the pace of writes."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

VIEWS = [
    "DROP VIEW v_issues",
    """CREATE VIEW v_issues AS SELECT
        id, repository, number, title, url, author, state, day, verdict, cause, diagnosed_cause,
        rule, review, turn, reply_seconds, program, os, gpu, generation, capability, cuda, cudnn,
        host, outcome
    FROM issues""",
    """CREATE VIEW v_outcomes AS SELECT
        issue_id, rule, outcome, CAST(by_model AS INTEGER) AS by_model
    FROM outcomes""",
]


def upgrade() -> None:
    op.add_column("issues", sa.Column("host", sa.Text, nullable=False, server_default=""))
    op.add_column("issues", sa.Column("outcome", sa.Text))
    op.drop_index("issues_number", "issues")
    op.create_index("issues_number", "issues", ["number", "repository", "host"], unique=True)
    op.create_index("issues_host", "issues", ["host", "repository", "day"])
    op.create_index("issues_outcome", "issues", ["outcome", "repository", "day"])
    op.add_column("contents", sa.Column("read_from", sa.Text))
    op.add_column("repositories", sa.Column("notice", sa.Text))
    issue = sa.ForeignKey("issues.id", ondelete="CASCADE")
    op.create_table(
        "outcomes",
        sa.Column("issue_id", sa.Integer, issue, primary_key=True),
        sa.Column("rule", sa.Text, primary_key=True),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("by_model", sa.Boolean, nullable=False),
        sa.Index("outcomes_rule", "rule", "outcome", "issue_id"),
    )
    op.create_table(
        "writes",
        sa.Column("installation", sa.BigInteger, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Index("writes_at", "installation", "at"),
    )
    for statement in VIEWS:
        op.execute(statement)
