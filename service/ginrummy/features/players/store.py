"""Stored players."""

from collections.abc import Iterable, Mapping
from typing import Literal

import msgspec
from msgspec import Struct

from ginrummy.features.players.keys import of_player
from ginrummy.platform.apps import App
from ginrummy.platform.config.apps import DEFAULT_PROVIDER
from ginrummy.platform.greenlets import raise_first
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.times import moment
from ginrummy.platform.tokens import ID

FOREVER = 253_402_300_799_000  # the end of the year 9999

Challengers = Literal["everyone", "friends", "nobody"]
_FIND, _CHANGE = Script(__package__, "find"), Script(__package__, "change")


class Stats(Struct, frozen=True):
    """Over the games that were played to an end. Resigning and forfeiting are losses."""

    games: int = 0
    wins: int = 0
    hands: int = 0
    hands_won: int = 0
    gins: int = 0
    undercuts: int = 0


class Player(Struct, frozen=True):
    """Its fields are those of the player's hash, where `identity:apple` holds that `sub`."""

    id: str
    app: str
    name: str
    created_at: int
    stats: Stats
    identities: dict[str, str]  # subjects by provider
    is_guest: bool
    external_id: str | None = None
    avatar: str | None = None
    automated: bool = False
    language: str | None = None
    challenges: Challengers = "everyone"
    friend_code: str | None = None
    seen_at: int = 0
    sign_outs: int = 0
    active_day: int = 0  # the latest on which the daily figures counted them
    rated_wins: int = 0
    cheap_wins: int = 0
    banned_until: int = 0
    unranked: bool = False
    name_locked_until: int = 0
    renaming_after: str | None = None  # how far a rename has got in their list of games
    recovery_issued_at: int | None = None

    @property
    def app_id(self) -> str:
        return self.app

    def is_ranked(self, now: int) -> bool:
        """Whether they may be on a board, or hold a place in a tournament."""
        return not self.unranked and self.banned_until <= now


def ban_end(until: int, now: int) -> str | None:
    if until <= now:
        return None
    return "forever" if until == FOREVER else f"{moment(until):%Y-%m-%dT%H:%M:%SZ}"


def identity_field(provider: str) -> str:
    return "external_id" if provider == DEFAULT_PROVIDER else f"identity:{provider}"


def identities_in(fields: Mapping[str, str]) -> dict[str, str]:
    named = {n.removeprefix("identity:"): v for n, v in fields.items() if n.startswith("identity:")}
    return named | ({DEFAULT_PROVIDER: fields["external_id"]} if "external_id" in fields else {})


def player_of(player_id: str, flat: list[bytes]) -> Player | None:
    texts = map(bytes.decode, flat)
    if "name" not in (fields := dict(zip(texts, texts, strict=True))):
        return None
    identities = identities_in(fields)
    is_guest = all(f"anonymous:{provider}" in fields for provider in identities)
    more = {"id": player_id, "stats": fields, "identities": identities, "is_guest": is_guest}
    return msgspec.convert(fields | more, Player, strict=False)


class PlayerStore:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def find(self, player_id: str) -> Player | None:
        if not ID.fullmatch(player_id):
            return None
        return player_of(player_id, self._redis.command("HGETALL", of_player(player_id).player))

    def find_all(self, ids: Iterable[str | None]) -> dict[str | None, Player]:
        """Those that exist, by id."""
        wanted = sorted({id for id in ids if id})
        rows = self._redis.run_all(_FIND, [([of_player(id).player], ()) for id in wanted])
        return {each.id: each for each in map(player_of, wanted, raise_first(rows)) if each}

    def find_in(self, app: App, player_id: str) -> Player | None:
        player = self.find(player_id)
        return player if player and app.owns(player.app_id) else None

    def change(self, player_id: str, fields: Mapping[str, str]) -> None:
        flat = [part for pair in fields.items() for part in pair]
        self._redis.run(_CHANGE, [of_player(player_id).player], "HSET", *flat, durable=True)

    def drop(self, player_id: str, field: str) -> None:
        self._redis.command("HDEL", of_player(player_id).player, field, durable=True)

    def set_once(self, player_id: str, field: str, value: str) -> bool:
        names = [of_player(player_id).player]
        return bool(self._redis.run(_CHANGE, names, "HSETNX", field, value, durable=True))
