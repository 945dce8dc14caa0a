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
    hints: bool = False
    metadata: dict[str, str] = {}
    owner: str | None = None  # hash of the API key that made it
    quick_match: QuickMatch | None = None
    rematch_id: str | None = None

    @property
    def due_at(self) -> int | None:
        """When bots fill a quick match, or else the turn's deadline."""
        if self.quick_match and self.game.status == "waiting":
            return self.quick_match.bots_at
        return self.turn_deadline

    @property
    def bots_alone(self) -> bool:
        """Bots answer people before a commit, so one is left on turn only when no person is."""
        return (seat := self.game.turn) is not None and bool(self.players[seat].bot)


class Receipt(Struct, frozen=True):
    """The ids of the events that one request caused, kept under its idempotency key."""

    after: int
    count: int
    fingerprint: bytes
