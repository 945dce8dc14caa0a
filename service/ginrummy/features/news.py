"""What follows a game: the news that commits put in a queue for other features.

News holds all that its readers need, and public facts only. It names no player: a name is
looked up when it is shown, so that erasing a player has one place to do it.
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from ginrummy.engine.rules import Rules
from ginrummy.engine.state import EndReason, HandResult, Status
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.times import DAY

RESULTS_KEPT_MS = 30 * DAY

ResultReason = Literal[EndReason, "deleted"]
CreatedBy = Literal["app", "player"]


class Tally(Struct, frozen=True, omit_defaults=True):
    """What a player's statistics will count when the game ends."""

    hands: int = 0
    hands_won: int = 0
    gins: int = 0
    undercuts: int = 0


class SeatNews(Struct, frozen=True, omit_defaults=True):
    name: str | None = None  # only for a seat that is no player's
    player_id: str | None = None
    bot: str | None = None
    joined: bool = True
    metadata: dict[str, str] = {}
    tally: Tally | None = None
    automated: bool = False
    is_out: bool = False


class End(Struct, frozen=True):
    reason: ResultReason
    winner: int | None
    totals: tuple[int, ...]
    final_totals: tuple[int, ...]
    places: tuple[int, ...]  # by seat: 0 is first, and seats can share a place
    was_played: bool  # dealt, and not called off while a person was still in it
    is_cheap: bool = False  # the players could choose each other, or no hand was finished
    absent: tuple[int, ...] = ()  # seats that lost on time without a move
    # News that is stored can lack these.
    rules: Rules | None = None
    created_by: CreatedBy | None = None
    references: tuple[str | None, ...] = ()  # by seat
    unseated_references: tuple[str, ...] = ()


class News(Struct, frozen=True, omit_defaults=True):
    game_id: str
    revision: str
    version: int
    at: int
    status: Status
    seats: tuple[SeatNews, ...]
    preset: str
    owner: str | None = None
    metadata: dict[str, str] = {}
    expires_at: int | None = None
    rematch_of: str | None = None
    tournament_id: str | None = None
    rated: bool = False
    preset_deals: bool = False
    is_practice: bool = False  # a lesson, or a hand that is tried again
    voided: bool = False
    is_public: bool = False  # anyone may watch
    turn: int | None = None
    hand_number: int = 0
    totals: tuple[int, ...] | None = None
    turn_deadline: int | None = None
    left: tuple[str, ...] = ()  # players who gave up their seats in a quick match

    # What this change did.
    opened: bool = False
    seated: bool = False
    started: bool = False
    turn_began: bool = False  # a person's turn

    hand_results: tuple[HandResult, ...] = ()
    end: End | None = None

    @property
    def is_milestone(self) -> bool:
        return self.opened or self.seated or self.started or self.end is not None


RatingChanges = Callable[[News], Mapping[str, float]]  # by player; it rates the game if need be


encode_news = msgspec.json.Encoder().encode
decode_news = msgspec.json.Decoder(News).decode


def as_job(news: News) -> bytes:
    return b"%s %s" % (news.game_id.encode(), encode_news(news))


class Follower(NamedTuple):
    """`follow` gets each game's news at least once: its opening, seating, start and end."""

    name: str
    follow: Callable[[News], None]
    lacks: Callable[[News], bool] = lambda news: False  # a game's end, for the reconciler
    wants_turns: bool = False  # of apps that have a webhook
    # For a void: undo what it has made, or will make, of a game's end.
    take_back: Callable[[News], None] = lambda news: None
    has_taken_back: Callable[[News], bool] = lambda news: True

    def handle(self, job: Job) -> None:
        self.follow(decode_news(job.body))
