"""A finished game as it moves between Redis and the archive."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from ginrummy.features.tables.table import Receipt, Table
from ginrummy.platform.times import MINUTE


class WholeGame(NamedTuple):
    table: Table
    rows: list[bytes]  # of the log
    receipts: dict[bytes, Receipt]
    review: dict[str, bytes]  # the review's fields of the game's hash

    def is_being_reviewed(self, now: int) -> bool:
        is_recent = now - int(self.review.get("review:at", 0)) < MINUTE
        return is_recent and not is_reviewed(self.review)


class ArchivedGame(Protocol):
    """Of a long game, only what is asked for is read."""

    table: Table
    review: dict[str, bytes]

    @property
    def is_slow_to_read(self) -> bool:
        """It is long, and stored in one piece."""

    def rows(self, after: int, limit: int) -> list[bytes]: ...

    def result_rows(self) -> list[bytes]: ...

    def receipt(self, name: bytes) -> Receipt | None: ...

    def whole(self) -> WholeGame: ...


class GameArchive(Protocol):
    @property
    def is_set(self) -> bool: ...

    def find(self, game_id: str) -> ArchivedGame | None: ...

    def holds(self, game_id: str) -> bool: ...

    def game_ids(self) -> Iterator[str]: ...


def is_reviewed(review: dict[str, bytes]) -> bool:
    return int(review.get("review:done", 0)) >= int(review.get("review:total", 1))


def result_rows_in(rows: Sequence[bytes]) -> list[bytes]:
    return [row for row in rows if b'"hand_ended"' in row[:30]]


def is_outdated(stored: Table, archived: Table) -> bool:
    """Whether the copy in Redis is from a backup that was taken before the archive's."""
    endings = [(t.game.ending, t.last_event_id, t.game.sheet) for t in (stored, archived)]
    return endings[0] != endings[1] or archived.voided > stored.voided
