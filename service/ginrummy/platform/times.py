"""Times are epoch milliseconds. Code is handed a `Now`, so that a test can move time."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta

Now = Callable[[], int]
Moment = Annotated[datetime, Meta(tz=True)]

SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000
FOREVER = 253_402_300_799_000  # the end of the year 9999


def system_now() -> int:
    return time.time_ns() // 1_000_000


def moment(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000, UTC)


def moment_or_none(ms: int | None) -> datetime | None:
    return None if ms is None else moment(ms)


def as_text(ms: int) -> str:
    """RFC 3339, to the second."""
    return f"{moment(ms):%Y-%m-%dT%H:%M:%SZ}"
