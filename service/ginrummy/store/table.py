"""A table: a game, plus the people, clock and bookkeeping around it. Times are epoch ms."""

from typing import Literal

from msgspec import Struct

from ginrummy.engine.state import Game


class Player(Struct, frozen=True, omit_defaults=True):
    name: str
    bot: str | None = None
    joined_at: int | None = None  # None while the seat is open
    token_hash: str | None = None
    join_code_hash: str | None = None
    entropy: str = ""
    timeouts_in_a_row: int = 0


class Clock(Struct, frozen=True):
    turn_seconds: int
    on_timeout: Literal["auto_play", "forfeit"] = "auto_play"


class QuickMatch(Struct, frozen=True):
    queue: str
    bots_at: int | None = None  # when bots take the seats still open


class Table(Struct, frozen=True, omit_defaults=True):
    id: str
    game: Game
    players: tuple[Player, ...]
    created_at: int
    # Random for each commit, and "" before the first. Commits compare this, not `version`:
    # after a failover that lost writes, two different states can carry the same version.
    revision: str = ""
    version: int = 0
    last_event_id: int = 0
    deal_event_id: int = 0  # where the current hand starts in the log
    expires_at: int | None = None
    clock: Clock | None = None
    turn_deadline: int | None = None
    due_at: int | None = None  # the turn's deadline, or when bots fill a quick match
    bots_alone: bool = False  # the game is being finished in the background
    hints: bool = False
    metadata: dict[str, str] = {}
    owner: str | None = None  # hash of the API key that made it
    quick_match: QuickMatch | None = None
    rematch_id: str | None = None


class Receipt(Struct, frozen=True):
    """The ids of the events that one request caused, kept under its idempotency key."""

    after: int
    count: int
    fingerprint: bytes
