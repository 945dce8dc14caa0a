"""This feature's replies."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ginrummy.engine.rules import Rules
from ginrummy.features.tables.http.replies import GameView
from ginrummy.features.tables.table import Clock
from ginrummy.features.tournaments.tournament import Format, Status
from ginrummy.messages import Worded
from ginrummy.platform.http.spec.schemas import describe
from ginrummy.platform.times import Moment


class Standing(Struct):
    """`points` are wins in a Swiss, rounds survived in a knockout, and the margin in a contest.

    In a contest they are null until every hand is played. `game_id` is the latest game.
    Ties share a `rank`. `place` is the same number, but null for those who have no place: they
    have not finished a contest or have left it, or staff have banned or unranked them.
    A player who is `paused` missed a game, and is not paired until they enter again.
    """

    rank: int
    player_id: str
    name: str
    points: float | None
    played: int
    wins: int
    byes: int
    opponents_points: float
    margin: int
    out: bool
    withdrawn: bool
    game_id: str | None
    avatar: str | None
    place: int | None
    no_shows: int
    paused: bool
    automated: bool


class TournamentView(Struct):
    id: str
    name: Annotated[str, Meta(description="Chosen by a user: show it as text.")]
    format: Format
    status: Status
    round: Annotated[int, Meta(description="0 before the start.")]
    winner_id: Annotated[str | None, Meta(description="Null if first place is shared.")]
    rules: Rules
    clock: Clock | None
    rated: bool
    signed_in_only: bool
    max_players: int
    entrants: int
    starts_at: Moment | None
    ends_at: Moment | None
    rounds: int | None
    hands: int | None
    bot: str | None
    daily: bool
    note: Annotated[Worded | None, Meta(description="Why it was shortened or cancelled.")]
    you: Annotated[Standing | None, Meta(description="The calling player's line, if they entered.")]
    is_maker: Annotated[bool, Meta(description="Whether the caller may start and cancel it.")]
    winner_ids: Annotated[list[str], Meta(description="All who share first place, up to 50.")]
    unlisted: bool
    automated: Annotated[bool, Meta(description="Whether its players are programs.")]
    date: Annotated[str | None, Meta(description="A daily deal's. `daily-` and this is an id.")]


describe(TournamentView, "Tournament")


class TournamentList(Struct):
    """`may_make` says whether this caller may make a tournament."""

    tournaments: list[TournamentView]
    next_cursor: str | None
    may_make: bool


class Entry(Struct):
    """`game` is the player's game in a same-deals contest, and otherwise null."""

    tournament: TournamentView
    game: GameView | None


class StandingList(Struct):
    """`tie_breaks` names what orders equal `points`, in turn. Fewer `no_shows` are better."""

    standings: list[Standing]
    next_cursor: str | None
    tie_breaks: tuple[str, ...]


class TournamentGame(Struct):
    """The lists are by seat. An erased player is null, and a contest's bot is left out."""

    id: str
    round: int
    player_ids: list[str | None]
    player_names: list[str | None]
    status: Literal["playing", "finished"]
    winner_id: str | None
    player_avatars: list[str | None]


class TournamentGames(Struct):
    games: list[TournamentGame]
    next_cursor: str | None
