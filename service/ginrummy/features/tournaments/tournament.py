"""A tournament's state. Inside it an entrant is a number, so erasing a player takes one field."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ginrummy.engine.rules import Rules
from ginrummy.features.tables.table import Clock
from ginrummy.messages import Params
from ginrummy.platform.http.problems import declare_problems
from ginrummy.platform.times import DAY
from ginrummy.platform.tokens import RequestSecrets

Format = Literal["swiss", "knockout", "same_deals"]
Status = Literal["open", "running", "finished", "cancelled"]
# What the director does next. While `playing` it only waits for results.
Stage = Literal["entries", "pairing", "dealing", "playing", "closing", "done"]

MOST_PAIRED_ENTRANTS = 4096
MOST_CONTEST_ENTRANTS = 1_000_000
MOST_IN_A_CLUB = 256  # where the app lets players make tournaments
MOST_ROUNDS = 30
MOST_HANDS = 20
OPEN_FOR_MS = 30 * DAY  # with no `starts_at`, it is then cancelled
KEPT_MS = 90 * DAY

declare_problems(404, "tournament_not_found")
declare_problems(409, "tournament_full", "entries_closed", "too_few_entrants", "tournament_over")
declare_problems(409, "already_attempted")


class Note(Struct, frozen=True):
    """A message that says why the tournament was shortened or cancelled."""

    code: str
    params: Params = {}


class Tournament(Struct, frozen=True, omit_defaults=True):
    id: str
    owner: str | None
    secret: str  # its games' ids, and a contest's deals, come from this
    name: str
    format: Format
    rules: Rules
    max_players: int
    created_at: int
    maker_hash: str | None = None  # of the player's id, if a player made it
    is_daily: bool = False
    is_unlisted: bool = False
    clock: Clock | None = None
    rated: bool = False
    signed_in_only: bool = False
    automated: bool = False
    starts_at: int | None = None
    ends_at: int | None = None
    rounds: int | None = None
    hands: int | None = None
    bot: str | None = None

    status: Status = "open"
    stage: Stage = "entries"
    round: int = 0
    round_ends: tuple[int, ...] = ()  # in the list of games
    cursor: int = 0  # how far dealing or closing has got in that list
    ranked_changes: int = -1  # how many changes the standings include
    winner: int | None = None
    is_win_shared: bool = False
    note: Note | None = None

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def takes_entries(self) -> bool:
        return self.stage == ("playing" if self.format == "same_deals" else "entries")

    def finished(self, winners: Sequence[int]) -> "Tournament":
        alone, is_shared = winners[0] if len(winners) == 1 else None, len(winners) > 1
        return replace(self, status="finished", stage="done", winner=alone, is_win_shared=is_shared)

    def cancelled(self, code: str, stage: Stage = "done", **params: int) -> "Tournament":
        return replace(self, status="cancelled", stage=stage, cursor=0, note=Note(code, {**params}))

    def game_id(self, round: int, place: int) -> str:
        """Always the same, so that no failure can make a game be dealt twice."""
        return RequestSecrets(f"{self.secret} {round} {place}".encode()).id()

    def game_of(self, match: "Match") -> str:
        """A contest lists an entrant's game by their number alone."""
        return match.game_id or self.game_id(1, match.first or 0)


class Match(Struct, frozen=True, array_like=True):
    """Two entrants and their game. With no game it is a bye, or an empty place in a bracket."""

    first: int | None
    second: int | None = None
    game_id: str | None = None


class Outcome(Struct, frozen=True, array_like=True):
    """`winner` is a seat. `margin` is seat 0's total less seat 1's."""

    winner: int | None
    margin: int
    is_complete: bool = True  # in a contest: every hand was played before the close
    absent: tuple[int, ...] = ()  # seats that lost on time without a move


class Row(Struct, frozen=True, omit_defaults=True):
    """An entrant's line in the standings."""

    points: float | None = 0
    rank: int | None = None  # before any erasure; None is the line's own place
    played: int = 0
    wins: int = 0
    byes: int = 0
    opponents_points: float = 0
    margin: int = 0
    is_out: bool = False
    no_shows: int = 0
    missed_round: int = 0  # the latest no-show's
    game_id: str | None = None  # the latest
