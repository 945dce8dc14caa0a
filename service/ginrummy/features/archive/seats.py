"""A file holds a player's id and nothing else about them, so no erasure has to reach it.

Their name and avatar are looked up when the game is read. If a seat had others than the profile,
or had metadata, that stays in Redis with the player.
"""

from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from ginrummy.features.players.keys import of_player
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.tables.table import Seat, Table, erased_seat
from ginrummy.platform.apps import App
from ginrummy.platform.greenlets import raise_first
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.scripts import Script

KEYS = "seats:(.+)"
_KEEP, _READ = Script(__package__, "keep_seat", even_if_full=True), Script(__package__, "read_seat")


class _Personal(Struct, omit_defaults=True):
    name: str
    avatar: str | None = None
    metadata: dict[str, str] = {}


class ArchivedSeats:
    def __init__(self, redis: Redis, players: PlayerStore) -> None:
        self._redis, self._players = redis, players

    def take_out(self, table: Table) -> Table:
        known = self._players.find_all(seat.player_id for seat in table.seats)

        def without_name(seat: Seat) -> Seat:
            if player := known.get(seat.player_id):
                own = _Personal(seat.name, seat.avatar, seat.metadata)
                differs = own != _Personal(player.name, player.avatar)
                value = msgspec.json.encode(own) if differs else b""
                self._redis.run(_KEEP, _keys(player.id), table.id, value, durable=True)
            return replace(seat, name="", avatar=None, metadata={}) if seat.player_id else seat

        return replace(table, seats=tuple(map(without_name, table.seats)))

    def put_back(self, table: Table) -> Table:
        ids = [seat.player_id for seat in table.seats if seat.player_id]
        rows = raise_first(self._redis.run_all(_READ, [(_keys(id), [table.id]) for id in ids]))
        found = dict(zip(ids, rows, strict=True))

        def with_name(number: int, seat: Seat) -> Seat:
            if seat.player_id is None:
                return seat
            name, avatar, own = found[seat.player_id]
            if name is None:
                return erased_seat(number, seat)
            if own:
                return replace(seat, **asdict(msgspec.json.decode(own, type=_Personal)))
            return replace(seat, name=name.decode(), avatar=avatar and avatar.decode())

        return replace(table, seats=tuple(with_name(*each) for each in enumerate(table.seats)))

    def export(self, app: App, player_id: str) -> Iterator[object]:
        flat = self._redis.command("HGETALL", _keys(player_id)[1])
        for game_id, own in zip(flat[::2], flat[1::2], strict=True):
            yield {"game_id": game_id.decode(), **msgspec.json.decode(own)}

    def forget(self, app: App | None, player_id: str) -> None:
        self._redis.command("UNLINK", _keys(player_id)[1], durable=True)

    def mend(self, key: str, player_id: str) -> None:
        if self._players.find(player_id) is None:
            self.forget(None, player_id)


def _keys(player_id: str) -> list[str]:
    return [of_player(player_id).player, f"{prefix(player_id)}seats:{player_id}"]
