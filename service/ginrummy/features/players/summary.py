"""What a player's lists keep of a game. It outlives the game."""

from typing import NamedTuple

import msgspec
from msgspec import Struct

from ginrummy.engine.state import Status
from ginrummy.features.news import News, ResultReason, SeatNews
from ginrummy.features.players.keys import PlayerKeys, of_player
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.redis.transaction import Transaction


class Summary(Struct, frozen=True, omit_defaults=True):
    id: str
    status: Status
    seats: tuple[SeatNews, ...]
    updated_at: int
    turn: int | None = None
    expires_at: int | None = None
    winner: int | None = None
    end_reason: ResultReason | None = None
    rated: bool = False
    tournament_id: str | None = None
    rematch_of: str | None = None
    is_kept: bool = False  # it had no expiry when it ended
    # A stored summary can lack these.
    hand_number: int | None = None
    preset: str | None = None
    totals: tuple[int, ...] | None = None
    turn_deadline: int | None = None
    is_public: bool = False  # it is being played, and anyone may watch
    is_practice: bool = False

    @property
    def ended_undealt(self) -> bool:
        return self.status == "finished" and self.hand_number == 0


_decode = msgspec.json.Decoder(Summary).decode


class Row(NamedTuple):
    """A game in a player's `games`. If the player has left it, the status is "left"."""

    version: int = 0
    status: str = ""
    position: str = ""  # in the lists: the time of its latest change, and its id
    summary: bytes = b"-"

    @classmethod
    def of(cls, version: int, summary: Summary) -> "Row":
        position = f"{summary.updated_at:013d}:{summary.id}"
        return cls(version, summary.status, position, msgspec.json.encode(summary))


def void_mark(game_id: str) -> str:
    """The field of a player's `games` which says that this game was taken back for them."""
    return f"void:{game_id}"


def row_of(stored: bytes | None) -> Row:
    if not stored:
        return Row()
    version, status, position, summary = stored.split(b" ", 3)
    return Row(int(version), status.decode(), position.decode(), summary)


def summary_in(stored: bytes | None) -> Summary | None:
    return None if (summary := row_of(stored).summary) == b"-" else _decode(summary)


def put_row(change: Transaction, own: PlayerKeys, game_id: str, old: Row, new: Row | None) -> None:
    """Replace a row, and its places in the lists. With None, only remove them."""
    for key in (own.all, getattr(own, old.status)) if old.status not in ("", "left") else ():
        change.write("ZREM", key, old.position)
    if new is None:
        change.write("ZREM", own.undealt, game_id)
        return change.write("HDEL", own.games, game_id)
    for key in (own.all, getattr(own, new.status)) if new.status != "left" else ():
        change.write("ZADD", key, 0, new.position)
    head = f"{new.version} {new.status} {new.position} ".encode()
    return change.write("HSET", own.games, game_id, head + new.summary)


@retry_on_conflict
def drop_lapsed_rows(redis: Redis, player_id: str, now: int) -> None:
    """Take some games off the lists that were never dealt, and have expired."""
    own = of_player(player_id)
    if ids := redis.texts("ZRANGE", own.undealt, "-inf", now, "BYSCORE", "LIMIT", 0, 500):
        with redis.transaction(losable=True, even_if_full=True) as change:
            for id, stored in zip(ids, change.read("HMGET", own.games, *ids), strict=True):
                put_row(change, own, id, row_of(stored), None)


def summary_of(news: News) -> Summary:
    return Summary(
        id=news.game_id,
        status=news.status,
        seats=tuple(
            SeatNews(s.name, s.player_id, s.bot, s.joined, is_out=s.is_out) for s in news.seats
        ),
        updated_at=news.at,
        turn=news.turn,
        expires_at=None if news.end else news.expires_at,
        winner=news.end.winner if news.end else None,
        end_reason=news.end.reason if news.end else None,
        rated=news.rated,
        tournament_id=news.tournament_id,
        rematch_of=news.rematch_of,
        is_kept=bool(news.end) and news.expires_at is None,
        hand_number=news.hand_number,
        preset=news.preset,
        totals=news.end.totals if news.end else news.totals,
        turn_deadline=news.turn_deadline,
        is_public=news.is_public and news.status == "playing",
        is_practice=news.is_practice,
    )
