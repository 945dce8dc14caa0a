"""The ways to a player: their tokens, identities, recovery code and friend code.

An identity or a code is a pointer: a key, on some other cluster slot, that holds the player's id.
"""

import secrets
from typing import NamedTuple

import msgspec

from ginrummy.features.players.keys import of_player
from ginrummy.features.players.store import (
    Player,
    PlayerStore,
    identities_in,
    identity_field,
    player_of,
)
from ginrummy.platform.apps import App, key_of
from ginrummy.platform.codes import as_written, code_of
from ginrummy.platform.config.apps import DEFAULT_PROVIDER
from ginrummy.platform.redis.claims import CLAIM_SECONDS
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.times import DAY, Now
from ginrummy.platform.tokens import digest

GUEST_MS = 30 * DAY
MOST_TOKENS = 100
RECOVERY_CODE_LENGTH = 16  # 80 bits
POINTER_KEYS = "(?:app:[^:]+:(?:external|identity)|recovery|friend-code):.+"
_SIGN_IN, _RECOVER = (Script(__package__, name, uses="issued") for name in ("sign_in", "recover"))
_IDENTIFY, _UNLINK, _REMOVE, _SIGN_OUT = (
    Script(__package__, name) for name in ("identify", "unlink", "remove_identity", "sign_out")
)


class Subject(NamedTuple):
    """An identity: one user of one provider."""

    provider: str
    id: str
    is_anonymous: bool = False


class Accounts:
    def __init__(self, redis: Redis, now: Now, players: PlayerStore) -> None:
        self._redis, self._now, self._players = redis, now, players

    def add(
        self,
        app: App,
        player_id: str,
        name: str | None,
        subject: Subject | None,
        token: str | None,
        *,
        is_for_key: bool = False,
        is_automated: bool = False,
    ) -> bool:
        """With a name, make the player if need be. Return False if this id cannot be used."""
        provider, id, is_anonymous = subject or Subject("", "")
        is_added = self._redis.call(
            _SIGN_IN,
            of_player(player_id)._asdict(),
            app=app.id,
            name=name,
            provider=provider,
            field=identity_field(provider),
            subject=id,
            is_anonymous=is_anonymous,
            token=token and digest(token),
            now=self._now(),
            guest_ms=GUEST_MS,
            most_tokens=MOST_TOKENS,
            is_for_key=is_for_key,
            is_automated=is_automated,
            durable=True,
        )
        return bool(is_added)

    def check_token(self, player_id: str, token: str) -> tuple[Player | None, int | None]:
        """Also, if the app's key was given the token, when."""
        call = _IDENTIFY, of_player(player_id), digest(token), self._now(), GUEST_MS
        fields, issued_at = self._redis.run(*call) or ([], None)
        player = player_of(player_id, fields)
        if player is None and self._redis.has_replicas(of_player(player_id).player):
            # A client takes a 401 as "erased", so no failover may undo it.
            fields, issued_at = self._redis.run(*call, durable=True) or ([], None)
            player = player_of(player_id, fields)
        return player, issued_at and int(issued_at)

    def sign_out(self, player_id: str) -> None:
        self._redis.run(_SIGN_OUT, of_player(player_id)[:2], durable=True)

    def holder_of(self, app: App, subject: Subject) -> str | None:
        found = (self._read(_link_key(id, subject)) for id in (*app.former_ids, app.id))
        return next(filter(None, found), None)

    def link(self, app: App, subject: Subject, candidate: str) -> str:
        """The id of this identity's player. If it has none, that is now `candidate`."""
        if app.former_ids and (known := self.holder_of(app, subject)):
            return known
        return self._point(_link_key(app.id, subject), candidate)

    def unlink(self, app: App, subject: Subject, player_id: str) -> None:
        for app_id in app.ids:
            self.unlink_key(_link_key(app_id, subject), player_id)

    def unlink_key(self, key: str, player_id: str) -> None:
        self._redis.run(_UNLINK, [key], player_id, durable=True)

    def remove_identity(self, app: App, player_id: str, provider: str) -> bool:
        """Return False if it is the player's last."""
        own, field = of_player(player_id).player, identity_field(provider)
        id = self._redis.call(
            _REMOVE, {"player": own}, provider=provider, field=field, durable=True
        )
        if id:
            self.unlink(app, Subject(provider, id.decode()), player_id)
            self._redis.command("HDEL", own, f"removed:{provider}", durable=True)
        return id is not None

    def new_recovery_code(self, player_id: str, issued_at: int | None) -> str:
        """With `issued_at`, it stems from the app's key, and is revoked with that key's tokens."""
        code = code_of(secrets.token_bytes(RECOVERY_CODE_LENGTH), RECOVERY_CODE_LENGTH)
        old = self._redis.command("HGET", of_player(player_id).player, "recovery")
        self._point(_recovery_key(digest(code)), player_id)
        self._players.change(
            player_id, {"recovery": digest(code), "recovery_issued_at": str(issued_at or 0)}
        )
        if old:
            self.unlink_key(_recovery_key(old.decode()), player_id)
        return "-".join(code[at : at + 4] for at in range(0, len(code), 4))

    def holder_of_recovery_code(self, code: str) -> str | None:
        return self._read(_recovery_key(digest(as_written(code))))

    def recover(self, player_id: str, code: str, token: str) -> bool:
        hashed = digest(as_written(code))
        is_good = self._redis.call(
            _RECOVER,
            of_player(player_id)._asdict(),
            code=hashed,
            token=digest(token),
            now=self._now(),
            most_tokens=MOST_TOKENS,
            durable=True,
        )
        self._redis.command("EXPIRE", _recovery_key(hashed), CLAIM_SECONDS, "NX")  # for a repeat
        return bool(is_good)

    def friend_code_of(self, player: Player) -> str | None:
        """It is made when it is first asked for."""
        if player.friend_code:
            return player.friend_code
        while True:
            key = _friend_code_key(code := code_of(secrets.token_bytes(8)))
            if self._point(key, player.id) == player.id:
                break
        if self._players.set_once(player.id, "friend_code", code):
            return code
        self.unlink_key(key, player.id)  # another request was first
        return again.friend_code if (again := self._players.find(player.id)) else None

    def holder_of_friend_code(self, code: str) -> str | None:
        return self._read(_friend_code_key(as_written(code)))

    def forget_pointers(self, app: App, player_id: str, noted: bytes) -> None:
        """`noted` has the fields that erase.lua kept of the player."""
        fields = msgspec.json.decode(noted, type=dict[str, str])
        removed = {n[8:]: id for n, id in fields.items() if n.startswith("removed:")}
        for provider, id in (*identities_in(fields).items(), *removed.items()):
            self.unlink(app, Subject(provider, id), player_id)
        for field, key in (("recovery", _recovery_key), ("friend_code", _friend_code_key)):
            if field in fields:
                self.unlink_key(key(fields[field]), player_id)

    def _read(self, key: str) -> str | None:
        return str((self._redis.command("GET", key) or b"").decode()) or None

    def _point(self, key: str, candidate: str) -> str:
        known = self._redis.command("SET", key, candidate, "NX", "GET", durable=True)
        return str(known.decode()) if known else candidate


def _link_key(app_id: str | None, subject: Subject) -> str:
    if subject.provider == DEFAULT_PROVIDER:
        return key_of(app_id, f"external:{digest(subject.id)}")
    return key_of(app_id, f"identity:{digest(f'{subject.provider} {subject.id}')}")


def _recovery_key(hashed: str) -> str:
    return f"{prefix(hashed)}recovery:{hashed}"


def _friend_code_key(code: str) -> str:
    return f"{prefix(digest(code))}friend-code:{digest(code)}"
