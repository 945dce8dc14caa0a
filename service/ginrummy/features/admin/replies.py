"""This feature's replies."""

from typing import Annotated

from msgspec import Meta, Struct

from ginrummy.engine.rules import Rules
from ginrummy.engine.scoring import Scores
from ginrummy.engine.state import EndReason, Status
from ginrummy.features.players.figures import Day
from ginrummy.features.players.replies import Profile
from ginrummy.features.players.store import Player, ban_end
from ginrummy.features.social.replies import Report
from ginrummy.features.tables.http.replies import SeatView
from ginrummy.features.tables.table import Clock
from ginrummy.platform.http.audit import AuditEntry
from ginrummy.platform.times import Moment, moment

BanEnd = Annotated[str | None, Meta(description="A time, `forever`, or null if there is no ban.")]


class FoundPlayer(Struct):
    id: str
    name: str
    guest: bool
    created_at: Moment
    external_id: str | None
    friend_code: str | None
    banned_until: BanEnd
    unranked: bool
    automated: bool


class FoundPlayers(Struct):
    players: list[FoundPlayer]
    next_cursor: str | None


class PlayerFile(Profile, kw_only=True):
    """`reports` are the latest about them. `cheap_win_share` is of their `rated_wins`."""

    last_seen_at: Moment
    banned_until: BanEnd
    unranked: bool
    name_locked_until: Moment | None
    reports: list[Report]
    rated_wins: int
    cheap_win_share: float
    former_names: list[str]


class Ban(Struct):
    banned_until: BanEnd


class StaffKey(Struct):
    """`name` is what the audit log calls this key."""

    name: str
    app: str
    is_apps_key: bool


class GameFile(Struct):
    """It has no hidden card. `scores` is null until `sealed_until`, as others play those deals."""

    id: str
    status: Status
    created_at: Moment
    rules: Rules
    clock: Clock | None
    players: list[SeatView]
    hand_number: int
    winner: int | None
    end_reason: EndReason | None
    rated: bool
    private: bool
    voided: bool
    tournament_id: str | None
    sealed_until: Moment | None
    scores: Scores | None


class AuditLog(Struct):
    """`names` has the present name of each player and tournament that an entry is about."""

    entries: list[AuditEntry]
    next_cursor: str | None
    names: dict[str, str]


class VoidedGame(Struct):
    game_id: str
    voided: bool


class DailyFigures(Struct):
    days: list[Day]


def found_player(player: Player, now: int) -> FoundPlayer:
    return FoundPlayer(
        player.id,
        player.name,
        player.is_guest,
        moment(player.created_at),
        player.external_id,
        player.friend_code,
        ban_end(player.banned_until, now),
        player.unranked,
        player.automated,
    )
