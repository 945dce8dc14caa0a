"""What every use case works with."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import TypeVar

from ginrummy.config import Settings
from ginrummy.store.address import RedisAddress
from ginrummy.store.backend import Backend
from ginrummy.store.claims import Claims
from ginrummy.store.errors import Conflict
from ginrummy.store.games import Games
from ginrummy.store.queues import Queues
from ginrummy.store.wakeups import Wakeups

T = TypeVar("T")


class Context:
    """One for each worker. Nothing in it matters if the worker dies."""

    def __init__(self, settings: Settings, address: RedisAddress) -> None:
        self.settings = settings
        self.backend = Backend(address, settings.wait_replicas)
        self.games = Games(self.backend)
        self.claims = Claims(self.backend)
        self.queues = Queues(self.backend)
        self.wakeups = Wakeups(self.backend)
        self.waiting_clients = 0
        self.draining = False

    def drain(self) -> None:
        """End streams, long polls and background work, so that the worker can stop."""
        self.draining = True
        self.wakeups.wake_everyone()


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def moment(ms: int | None) -> datetime | None:
    return None if ms is None else datetime.fromtimestamp(ms / 1000, UTC)


def until_settled(attempt: Callable[[], T]) -> T:
    """Judge again after each conflict. Every conflict is someone else's progress, so it ends."""
    while True:
        try:
            return attempt()
        except Conflict:
            continue
