"""Retrying, for commands that have no queue to fall back on."""

import time
from collections.abc import Callable
from typing import TypeVar

from triage.forges.failures import ForgeError, RateLimited

T = TypeVar("T")

WAITS = (3, 6, 12)  # The first lets a write in doubt land before we look for it.
_MAX_LIMITS = 10


def with_retries(step: Callable[[], T], longest_wait: float, say: Callable[[str], None]) -> T:
    """Repeat all of `step`, which must read before it writes, through faults and rate limits."""
    waits, limits = iter(WAITS), 0
    while True:
        try:
            return step()
        except RateLimited as limit:
            wait, limits = limit.seconds, limits + 1
            if wait > longest_wait or limits > _MAX_LIMITS:
                raise
            say(f"{limit.forge}'s rate limit is reached; waiting {wait:.0f} s")
        except ForgeError as error:
            if not (error.passing and (wait := next(waits, 0))):
                raise
            say(f"{error}; trying again in {wait} s")
        time.sleep(wait)
