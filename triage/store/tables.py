"""The tables as the code sees them. A test holds the migrations to these definitions."""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    false,
)

metadata = MetaData()
_FILTERED = "repository day verdict cause turn state program os gpu generation capability cuda"


class Moment(TypeDecorator[datetime]):
    """An aware datetime, stored as plain UTC so that both databases compare it alike."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _issue_id() -> Column[int]:
    return Column("issue_id", ForeignKey("issues.id", ondelete="CASCADE"), primary_key=True)


settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# A local rule hides the shipped one of the same id, which is kept for when it is removed.
rules = Table(
    "rules",
    metadata,
    Column("id", Text, primary_key=True),
    Column("origin", Text, primary_key=True),  # shipped or local
    Column("enabled", Boolean, nullable=False),
    Column("hash", Text, nullable=False),
    Column("ready", Text, nullable=False),  # The parsed rule as JSON, without its examples.
    Column("text", Text, nullable=False),
)

# A changed text that is tried beside the live rule.
previews = Table(
    "previews",
    metadata,
    Column("name", Text, primary_key=True),  # As its file would be called.
    Column("text", Text, nullable=False),
)

ended_sessions = Table(
    "ended_sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("until", BigInteger, nullable=False),  # When it would have ended by itself.
)

# Each page's query is answered from one index alone. None starts with `repository` or `day`:
# SQLite would prefer it for those filters, and then read most of the table row by row.
issues = Table(
    "issues",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("repository", Text, nullable=False),  # In lower case.
    Column("number", Integer, nullable=False),
    Column("day", Text, nullable=False),  # Of `created_at`, as 2024-05-17.
    # These three and `review` follow a maintainer's ruling; `rulings.apply_ruling` sets them.
    Column("verdict", Text, nullable=False),
    Column("cause", Text),
    Column("turn", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("program", Text),
    Column("os", Text),
    Column("gpu", Text),
    Column("generation", Text),
    Column("capability", Text),
    Column("cuda", Text),  # 11.4, or 11.x when only the major version is known.
    Column("cudnn", Text),
    Column("reply_seconds", Integer),  # Until the first answer by the bot or a maintainer.
    Column("review", Text),  # confirmed or corrected
    Column("diagnosed_cause", Text),
    Column("rule", Text),
    Column("solved", Boolean, nullable=False),
    Column("sample", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Column("replied_at", Moment),
    Column("author", Text),
    Column("title", Text, nullable=False),
    Column("url", Text),
    Column("digest", Text),  # Of an imported file's content.
    Column("advice", Text),  # The rule that leads the reply: `rule`, or else a possibility's.
    Column("by_model", Boolean, nullable=False, server_default=false()),  # It chose that one.
    Column("host", Text, nullable=False, server_default=""),  # Empty for GitHub, and for files.
    Column("outcome", Text),  # Of the latest advice that was posted.
    Column("ruling", Text),  # The kind of the one that stands.
    Column("bot_verdict", Text),
    Column("thread_turn", Text),  # By who spoke last.
    Column("heard", BigInteger),  # The id of the reporter's or a maintainer's last comment.
    Column("unanswered", Boolean, nullable=False, server_default=false()),  # A question.
    Index("issues_ruling", "ruling", "id"),
    Index("issues_unanswered", "unanswered", "ruling", "created_at", "id", "repository", "day"),
    Index("issues_author", "author", "id"),
    Index("issues_number", "number", "repository", "host", unique=True),
    Index("issues_host", "host", "repository", "day"),
    Index("issues_outcome", "outcome", "repository", "day"),
    Index("issues_digest", "digest"),
    Index("issues_created", "created_at", "id", *_FILTERED.split()),
    Index("issues_cause", "cause", "repository", "day"),
    Index("issues_turn", "turn", "updated_at", "id", "repository", "day"),
    Index("issues_setup", "generation", "cuda", "repository", "day"),
    Index("issues_reply", "reply_seconds", "repository", "day"),
    Index("issues_verdict", "verdict", "day", "repository"),
    Index("issues_model", "by_model", "repository", "day"),
    Index("issues_gpu", "gpu"),
    Index("issues_capability", "capability"),
    Index("issues_cuda", "cuda"),
    sqlite_autoincrement=True,  # A deleted issue's address is never given to another.
)

IMPORTED = issues.c.digest.is_not(None) | issues.c.sample  # A file, with no conversation.

contents = Table(
    "contents",
    metadata,
    _issue_id(),
    Column("report", Text, nullable=False),  # JSON, as are the next two.
    Column("assessment", Text, nullable=False),
    Column("excerpt", Text, nullable=False),
    Column("reply", Text, nullable=False),
    Column("words", Text, nullable=False),  # See `search`.
    Column("read_from", Text),  # A digest of the posts, if all of their uploads were read.
)

hits = Table(
    "hits",
    metadata,
    _issue_id(),
    Column("rule", Text, primary_key=True),
    Column("role", Text, primary_key=True),  # diagnosis, possibility, note, preview or answer
    Column("cause", Text, nullable=False),
    Column("day", Text, nullable=False),
    Index("hits_rule", "rule", "day", "issue_id"),
)

unexplained = Table(
    "unexplained",
    metadata,
    _issue_id(),
    Column("shape", Text, primary_key=True),
    Column("day", Text, nullable=False),
    Column("example", Text, nullable=False),
    Index("unexplained_shape", "shape", "day", "issue_id"),
)

feedback = Table(
    "feedback",
    metadata,
    _issue_id(),
    Column("author", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("cause", Text),
    Column("rule", Text),  # The rule that had answered the issue at the time.
    Column("agrees", Boolean),
    Column("created_at", Moment, nullable=False),
    Column("by_model", Boolean, nullable=False, server_default=false()),
    Column("heard", BigInteger),  # The issue's, at the time.
    Column("replaced", Text),  # As JSON, the ruling that an undo brings back.
    Index("feedback_rule", "rule", "agrees"),
)

# Each fix or answer that was posted on an issue, and what came of it.
outcomes = Table(
    "outcomes",
    metadata,
    _issue_id(),
    Column("rule", Text, primary_key=True),
    Column("outcome", Text, nullable=False),  # worked, failed, maintainer or no-word
    Column("by_model", Boolean, nullable=False),
    Index("outcomes_rule", "rule", "outcome", "issue_id"),
)
