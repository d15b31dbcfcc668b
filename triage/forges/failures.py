"""The ways in which asking a forge can fail."""

from triage.errors import TriageError


class ForgeError(TriageError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status  # None when no usable answer came.

    @property
    def passing(self) -> bool:
        """Whether the same request could succeed a little later."""
        return self.status is None or self.status >= 500


class RateLimited(TriageError):
    def __init__(self, seconds: float, forge: str) -> None:
        super().__init__(f"{forge}'s rate limit is reached: try again in {seconds:.0f} s")
        self.seconds, self.forge = seconds, forge


class NotInstalled(TriageError):
    """We have no access to this repository, or no longer."""


class Forbidden(TriageError):
    """A file may exist, but we may not read it."""
