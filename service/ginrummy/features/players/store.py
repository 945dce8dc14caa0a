"""Stored players."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Literal

import msgspec
from msgspec import Struct

from ginrummy.features.players.keys import of_player
from ginrummy.platform.apps import App
from ginrummy.platform.config.apps import DEFAULT_PROVIDER
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.pipeline import Command
from ginrummy.platform.redis.transaction import Transaction
from ginrummy.platform.times import FOREVER, as_text
from ginrummy.platform.tokens import ID

DEFAULT_NAME = "Player"
MOST_FORMER_NAMES = 3
Challengers = Literal["everyone", "friends", "nobody"]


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
    avatar: str | None = None
    automated: bool = False
    language: str | None = None
    challenges: Challengers = "everyone"
    friend_code: str | None = None
    seen_at: int = 0
    sign_outs: int = 0
    last_notice: int = 0
    active_day: int = 0  # the latest on which the daily figures counted them
    played_day: int = 0  # and the latest on which they counted as having played
    rated_wins: int = 0
    cheap_wins: int = 0
    banned_until: int = 0
    unranked: bool = False
    name_locked_until: int = 0
    renaming_after: str | None = None  # how far a rename has got in their list of games
    recovery: str | None = None  # the code's hash
    recovery_issued_at: int | None = None
    app_sets_name: bool | None = None  # None until the app or the player has shown whose it is
    app_sets_avatar: bool = False
    earlier_names: str = ""  # a line each, the latest first

    @property
    def former_names(self) -> list[str]:
        return self.earlier_names.splitlines()

    def renamed(self, name: str) -> dict[str, str]:
        """The fields to set."""
        former = [each for each in (self.name, *self.former_names) if each != name]
        return {"name": name, "earlier_names": "\n".join(former[:MOST_FORMER_NAMES])}

    @property
    def external_id(self) -> str | None:
        return self.identities.get(DEFAULT_PROVIDER)

    def ban_in_force(self, now: int) -> int:
        """When it ends, or 0."""
        return self.banned_until if self.banned_until > now else 0

    def is_ranked(self, now: int) -> bool:
        """Whether they may be on a board, or hold a place in a tournament."""
        return not self.unranked and self.banned_until <= now


def ban_end(until: int, now: int) -> str | None:
    if until <= now:
        return None
    return "forever" if until == FOREVER else as_text(until)


def identities_in(fields: Mapping[str, str]) -> dict[str, str]:
    return {n.removeprefix("identity:"): v for n, v in fields.items() if n.startswith("identity:")}


def player_of(player_id: str, flat: list[bytes]) -> Player | None:
    texts = map(bytes.decode, flat)
    if "name" not in (fields := dict(zip(texts, texts, strict=True))):
        return None
    identities = identities_in(fields)
    is_guest = all(f"anonymous:{provider}" in fields for provider in identities)
    more = {"id": player_id, "stats": fields, "identities": identities, "is_guest": is_guest}
    return msgspec.convert(fields | more, Player, strict=False)


@contextmanager
def changing(
    redis: Redis, player_id: str, *reads: Command, even_if_full: bool = False
) -> Iterator[tuple[Transaction, Player | None]]:
    """A transaction on a player's keys, which depends on the player as they are now.

    `reads` go in the same trip.
    """
    own = of_player(player_id).player
    with redis.transaction(own, even_if_full=even_if_full) as change:
        fields, *_ = change.read_all([("HGETALL", own), ("PEXPIRETIME", own), *reads])
        yield change, player_of(player_id, fields)


def share_expiry(change: Transaction, player_id: str) -> None:
    """The keys of a guest that this transaction has used expire with the guest."""
    own = of_player(player_id)
    if (expires_at := change.read("PEXPIRETIME", own.player)) > 0:
        for key in [each for each in own[1:] if each in change.keys]:
            change.write("PEXPIREAT", key, expires_at)


def keep_for_good(change: Transaction, player_id: str) -> None:
    for key in of_player(player_id):
        change.write("PERSIST", key)


class PlayerStore:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def find(self, player_id: str) -> Player | None:
        if not ID.fullmatch(player_id):
            return None
        return player_of(player_id, self._redis.read("HGETALL", of_player(player_id).player))

    def find_all(self, ids: Iterable[str | None]) -> dict[str | None, Player]:
        """Those that exist, by id."""
        wanted = sorted({id for id in ids if id})
        rows = self._redis.read_all([("HGETALL", of_player(id).player) for id in wanted])
        return {each.id: each for each in map(player_of, wanted, rows) if each}

    def find_in(self, app: App, player_id: str) -> Player | None:
        player = self.find(player_id)
        return player if player and app.owns(player.app) else None

    def change(
        self, player_id: str, fields: Mapping[str, str | int], *, losable: bool = False
    ) -> None:
        self._if_there(player_id, "HSET", *chain(*fields.items()), losable=losable)

    def drop(self, player_id: str, field: str) -> None:
        self._redis.write("HDEL", of_player(player_id).player, field)

    def set_once(self, player_id: str, field: str, value: str) -> bool:
        return self._if_there(player_id, "HSETNX", field, value)

    def _if_there(
        self, player_id: str, command: str, *words: str | int, losable: bool = False
    ) -> bool:
        """So that it cannot bring back a player who is erased."""
        own = of_player(player_id).player
        is_there = ("HEXISTS", own, "name"), 1
        return bool(self._redis.write(command, own, *words, only_if=is_there, losable=losable))
