"""The second reader's choices and requests, and which advice it chose."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "model_choices",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("ids", sa.Text),
        sa.Column("line", sa.Integer, nullable=False),
        sa.Column("asked_at", sa.Double, nullable=False),
    )
    op.create_table(
        "model_requests",
        sa.Column("day", sa.Text, primary_key=True),
        sa.Column("requests", sa.Integer, nullable=False),
    )
    op.add_column("issues", sa.Column("advice", sa.Text))
    op.execute("UPDATE issues SET advice = rule")
    for table in ("issues", "feedback"):
        column = sa.Column("by_model", sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column(table, column)
    op.create_index("issues_model", "issues", ["by_model", "repository", "day"])
