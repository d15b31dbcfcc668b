"""Numbers as programs print them."""

import math


def to_number(text: str | None) -> float | None:
    """None also for NaN and infinity, however the C library spells them."""
    try:
        value = float(text or "")
    except ValueError:
        return None
    return value if math.isfinite(value) else None
