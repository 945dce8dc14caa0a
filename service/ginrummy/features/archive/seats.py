"""A file holds a player's id and nothing else about them, so no erasure has to reach it.

Their name and avatar are looked up when the game is read. If a seat had others than the profile,
or had metadata, that stays in Redis with the player.
"""

from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from ginrummy.features.players.store import PlayerStore, changing
from ginrummy.features.tables.table import Seat, Table, erased_seat
from ginrummy.platform.apps import App
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.keys import prefix

KEYS = "seats:(.+)"


class _Personal(Struct, omit_defaults=True):
    name: str
    avatar: str | None = None
    metadata: dict[str, str] = {}


class ArchivedSeats:
    def __init__(self, redis: Redis, players: PlayerStore) -> None:
        self._redis, self._players = redis, players

    def take_out(self, table: Table, now: int) -> Table:
        def without_name(seat: Seat) -> Seat:
            if seat.player_id is None:
                return seat
            own, key = _Personal(seat.name, seat.avatar, seat.metadata), _key(seat.player_id)
            with changing(self._redis, seat.player_id, even_if_full=True) as (change, player):
                if player and player.name_locked_until > now:
                    own.name = player.name  # the rename passes a game by that is just coming back
                is_usual = player is None or own == _Personal(player.name, player.avatar)
                change.set_field(key, table.id, None if is_usual else msgspec.json.encode(own))
            return replace(seat, name="", avatar=None, metadata={})

        return replace(table, seats=tuple(map(without_name, table.seats)))

    def put_back(self, table: Table) -> Table:
        known = self._players.find_all(seat.player_id for seat in table.seats)
        reads = [("HGET", _key(each.id), table.id) for each in known.values()]
        own = dict(zip(known, self._redis.read_all(reads), strict=True))

        def with_name(number: int, seat: Seat) -> Seat:
            if (player := known.get(seat.player_id)) is None:
                return erased_seat(number, seat) if seat.player_id else seat
            if own[player.id]:
                return replace(seat, **asdict(msgspec.json.decode(own[player.id], type=_Personal)))
            return replace(seat, name=player.name, avatar=player.avatar)

        return replace(table, seats=tuple(with_name(*each) for each in enumerate(table.seats)))

    def export(self, app: App, player_id: str) -> Iterator[object]:
        for game_id, own in self._redis.fields(_key(player_id)).items():
            yield {"game_id": game_id, **msgspec.json.decode(own)}

    def forget(self, app: App | None, player_id: str) -> None:
        self._redis.write("UNLINK", _key(player_id))

    def reconcile(self, key: str, player_id: str) -> None:
        if self._players.find(player_id) is None:
            self.forget(None, player_id)


def _key(player_id: str) -> str:
    return f"{prefix(player_id)}seats:{player_id}"
