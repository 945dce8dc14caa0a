"""This feature's replies."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from ginrummy.engine.omitted import Omitted
from ginrummy.engine.state import Status
from ginrummy.features.news import ResultReason
from ginrummy.features.players.store import Challengers, Stats
from ginrummy.platform.times import Moment

NoticeType = Literal[
    "challenged",
    "game_started",
    "your_turn",
    "rematch_offered",
    "game_ended",
    "friend_request",
    "friend_added",
    "tournament_started",
]


class Rating(Struct):
    """It is `provisional` until it rests on enough games."""

    rating: float
    deviation: float
    games: int
    provisional: bool


class Profile(Struct, omit_defaults=True):
    """`ratings` is by pool. Only the player and the app's key see the fields from `external_id` on.

    `identities` names providers. `default` is the one whose subject is the `external_id`.
    `app` is there if the service has several. `renamed_until` is there while the player must keep
    a name that staff gave them.
    """

    id: str
    name: Annotated[str, Meta(description="Chosen by a user: show it as text.")]
    guest: bool
    created_at: Moment
    ratings: dict[str, Rating]
    stats: Stats
    avatar: str | None
    automated: bool
    external_id: Omitted[str] = None
    identities: Omitted[list[str]] = None
    friend_code: Omitted[str] = None
    language: Omitted[str] = None
    challenges: Omitted[Challengers] = None
    app: Omitted[str] = None
    may_play_rated: Omitted[bool] = None
    renamed_until: Omitted[Moment] = None


class SignedIn(Struct, omit_defaults=True):
    """With a guest's token, `linked` says whether `player` is that guest."""

    player: Profile
    token: Annotated[
        str, Meta(description="Shown only here. It lasts until it is revoked, or `expires_at`.")
    ]
    linked: Omitted[bool] = None
    expires_at: Omitted[Moment] = None


class RecoveryCode(Struct):
    code: Annotated[str, Meta(description="Shown only here. It signs the player in once.")]


class Export(Struct):
    """`data` has a list for each kind of thing that is kept, such as `games` and `friends`."""

    exported_at: Moment
    player: Profile
    data: dict[str, list[dict[str, Any]]]


class ListedSeat(Struct):
    seat: int
    name: str
    player_id: str | None
    bot: str | None
    joined: bool
    avatar: str | None
    automated: bool = False


class ListedGame(Struct):
    """`end_reason` is null while the game goes on.

    A stored row can lack that, `preset`, `hand_number` and `totals`.
    """

    id: str
    status: Status
    seat: int
    your_turn: bool
    players: list[ListedSeat]
    winner: int | None
    updated_at: Moment
    end_reason: ResultReason | None
    rated: bool
    tournament_id: str | None
    rematch_of: str | None
    preset: str | None
    hand_number: int | None
    totals: tuple[int, ...] | None
    tournament_name: str | None
    out: Annotated[bool, Meta(description="You have resigned, or been eliminated.")]
    expired: Annotated[bool, Meta(description="The game itself has expired, or was deleted.")]
    voided: Annotated[bool, Meta(description="Staff have taken back its ratings and statistics.")]
    practice: Annotated[bool, Meta(description="A lesson, or a hand that is tried again.")]


class GameList(Struct):
    games: list[ListedGame]
    next_cursor: str | None


class OtherPlayer(Struct):
    player_id: str
    name: str
    avatar: str | None
    automated: bool


class OnlineBot(Struct):
    id: str
    name: str
    avatar: str | None
    automated: bool = True


class BotList(Struct):
    players: list[OnlineBot]
    next_cursor: str | None


class Notice(Struct, omit_defaults=True, kw_only=True):
    """With `rematch_offered`, `game_id` is the finished game and `rematch_id` the new one.

    A notice about a friend or a tournament has no `game_id`. `other` is the opponent or friend, if
    there is one.
    """

    id: int
    type: NoticeType
    game_id: Omitted[str] = None
    at: Moment
    rematch_id: Omitted[str] = None
    tournament_id: Omitted[str] = None
    other: Omitted[OtherPlayer] = None


class Inbox(Struct):
    notices: list[Notice]
    last_notice_id: int
