"""The ways to a player: their tokens, identities, recovery code and friend code.

An identity or a code is a pointer: a key, on some other cluster slot, that holds the player's id.
"""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec

from ginrummy.features.players.keys import of_player
from ginrummy.features.players.page_tokens import PageTokens, expiry_in
from ginrummy.features.players.store import (
    Player,
    PlayerStore,
    changing,
    identities_in,
    keep_for_good,
    player_of,
    share_expiry,
)
from ginrummy.platform.apps import App, key_of
from ginrummy.platform.codes import as_written, code_of
from ginrummy.platform.redis.claims import CLAIM_SECONDS
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import StoreUnavailable, retry_on_conflict
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.transaction import Transaction
from ginrummy.platform.times import DAY, SECOND, Now
from ginrummy.platform.tokens import digest

GUEST_MS = 30 * DAY
SEEN_MS = 30 * SECOND  # how often a player is noted as online
MOST_TOKENS = 100
RECOVERY_CODE_LENGTH = 16  # 80 bits
POINTER_KEYS = "(?:app:[^:]+:identity|recovery|friend-code):.+"


class Subject(NamedTuple):
    """An identity: one user of one provider."""

    provider: str
    id: str
    is_anonymous: bool = False

    def is_barred_by(self, fields: Mapping[str, str]) -> bool:
        """By a player who has another at this provider, or is removing this one."""
        linked = fields.get(f"identity:{self.provider}", self.id)
        return linked != self.id or fields.get(f"removed:{self.provider}") == self.id


class Accounts:
    def __init__(self, redis: Redis, now: Now, players: PlayerStore) -> None:
        self._redis, self._now, self._players = redis, now, players
        self.page_tokens = PageTokens(redis, now)

    @retry_on_conflict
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
        """Give a player a token, an identity or both. With a name, make the player if need be.

        Return False if this id has gone, or has another identity at that provider.
        """
        own, now = of_player(player_id), self._now()
        with changing(self._redis, player_id) as (change, player):
            fields = change.fields(own.player)
            is_barred = subject and subject.is_barred_by(fields)
            if "erased" in fields or not (player or name) or is_barred:
                return False
            if player and not subject:
                return True  # a repeat, which must not undo a sign-out
            if player is None:
                first = {"app": app.id, "name": name or "", "created_at": str(now)}
                change.set_fields(own.player, first)
                if is_automated:
                    change.write("HSET", own.player, "automated", 1)
            if token:
                self._add_token(change, player_id, token, now if is_for_key else None)
            if subject:
                change.write("HSET", own.player, f"identity:{subject.provider}", subject.id)
                mark = 1 if subject.is_anonymous else None
                change.set_field(own.player, f"anonymous:{subject.provider}", mark)
            is_kept = change.read("PEXPIRETIME", own.player) == -1
            if is_kept or (subject and not subject.is_anonymous):
                keep_for_good(change, player_id)
            else:
                for key in own:
                    change.write("PEXPIRE", key, GUEST_MS)
        return True

    def check_token(self, player_id: str, token: str) -> tuple[Player | None, int | None]:
        """Also, if the app's key was given the token, when."""
        check = self.page_tokens.check if expiry_in(token) else self._check_lasting_token
        player, issued_at = check(player_id, token)
        if player and self._now() - player.seen_at > SEEN_MS:
            with suppress(StoreUnavailable):
                self._players.change(player_id, {"seen_at": self._now()}, losable=True)
        return player, issued_at

    def _check_lasting_token(self, player_id: str, token: str) -> tuple[Player | None, int | None]:
        own, hashed, now = of_player(player_id), digest(token), self._now()
        reads = ("ZSCORE", own.tokens, hashed), ("ZSCORE", own.issued, hashed)
        used_at, issued_at, fields = self._redis.read_all([*reads, ("HGETALL", own.player)])
        if not used_at or (player := player_of(player_id, fields)) is None:
            # A client takes a 401 as "erased", so no failover may undo it.
            self._redis.wait_for_replicas(own.player)
            return None, None
        if now - int(used_at) > DAY:  # so that the longest unused token is the one to go
            renewals = (("PEXPIRE", key, GUEST_MS, "XX") for key in own)
            with suppress(StoreUnavailable):
                used = "ZADD", own.tokens, "XX", now, hashed
                self._redis.write_together(used, *renewals, losable=True)
        return player, issued_at and int(issued_at)

    @retry_on_conflict
    def sign_out(self, player_id: str) -> None:
        """Whoever had a token could also have made a recovery code, or registered a device."""
        own = of_player(player_id)
        with changing(self._redis, player_id) as (change, player):
            change.write("DEL", own.tokens)
            change.write("HDEL", own.player, "recovery")
            if player:
                change.write("HINCRBY", own.player, "sign_outs", 1)

    def holder_of(self, app: App, subject: Subject) -> str | None:
        return self._redis.text("GET", _link_key(app.id, subject))

    def link(self, app: App, subject: Subject, candidate: str) -> str:
        """The id of this identity's player. If it has none, that is now `candidate`."""
        return self._point(_link_key(app.id, subject), candidate)

    def unlink(self, app: App, subject: Subject, player_id: str) -> None:
        self.unlink_key(_link_key(app.id, subject), player_id)

    def unlink_key(self, key: str, player_id: str) -> None:
        """Unless it has been given to another player."""
        self._redis.write("DEL", key, only_if=(("GET", key), player_id))

    @retry_on_conflict
    def remove_identity(self, app: App, player_id: str, provider: str) -> bool:
        """Return False if it is the player's last. It is marked until its pointer has gone too."""
        own, mark = of_player(player_id).player, f"removed:{provider}"
        with changing(self._redis, player_id) as (change, player):
            id = change.fields(own).get(mark)
            if player and provider in player.identities:
                if len(player.identities) == 1:
                    return False
                change.write("HSET", own, mark, id := player.identities[provider])
                change.write("HDEL", own, f"identity:{provider}", f"anonymous:{provider}")
        if id:
            self.unlink(app, Subject(provider, id), player_id)
            self._redis.write("HDEL", own, mark)
        return True

    def new_recovery_code(self, player_id: str, issued_at: int | None) -> str:
        """With `issued_at`, it stems from the app's key, and is revoked with that key's tokens."""
        code = code_of(secrets.token_bytes(RECOVERY_CODE_LENGTH), RECOVERY_CODE_LENGTH)
        old = self._redis.read("HGET", of_player(player_id).player, "recovery")
        self._point(_recovery_key(digest(code)), player_id)
        fields = {"recovery": digest(code), "recovery_issued_at": str(issued_at or 0)}
        self._players.change(player_id, fields)
        if old:
            self.unlink_key(_recovery_key(old.decode()), player_id)
        return "-".join(code[at : at + 4] for at in range(0, len(code), 4))

    def holder_of_recovery_code(self, code: str) -> str | None:
        return self._redis.text("GET", _recovery_key(digest(as_written(code))))

    @retry_on_conflict
    def recover(self, player_id: str, code: str, token: str) -> bool:
        """Use up a recovery code for a new token. A repeat with that token is answered alike."""
        own, hashed = of_player(player_id), digest(as_written(code))
        with changing(self._redis, player_id) as (change, player):
            if player is None or player.recovery != hashed:
                is_good = bool(change.read("ZSCORE", own.tokens, digest(token)))
            else:
                is_good = True
                self._add_token(change, player_id, token, player.recovery_issued_at)
                change.write("HDEL", own.player, "recovery")
                share_expiry(change, player_id)
        self._redis.write("EXPIRE", _recovery_key(hashed), CLAIM_SECONDS, "NX")  # for a repeat
        return is_good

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
        return self._redis.text("GET", _friend_code_key(as_written(code)))

    def forget_pointers(self, app: App, player_id: str, noted: bytes) -> None:
        """`noted` has the fields that the erasure kept of the player."""
        fields = msgspec.json.decode(noted, type=dict[str, str])
        removed = {n[8:]: id for n, id in fields.items() if n.startswith("removed:")}
        for provider, id in (*identities_in(fields).items(), *removed.items()):
            self.unlink(app, Subject(provider, id), player_id)
        for field, key in (("recovery", _recovery_key), ("friend_code", _friend_code_key)):
            if field in fields:
                self.unlink_key(key(fields[field]), player_id)

    def _add_token(
        self, change: Transaction, player_id: str, token: str, issued_at: int | None
    ) -> None:
        """With `issued_at` it stems from the app's key, and can be revoked after a leak."""
        own, hashed = of_player(player_id), digest(token)
        change.write("ZADD", own.tokens, self._now(), hashed)
        change.write("ZREMRANGEBYRANK", own.tokens, 0, -MOST_TOKENS - 1)
        if issued_at:
            change.write("ZADD", own.issued, "NX", issued_at, hashed)
            reads = [("ZRANGE", key, 0, -1) for key in (own.issued, own.tokens)]
            issued, tokens = change.read_all(reads)
            for each in sorted(set(issued) - {*tokens, hashed.encode()}):
                change.write("ZREM", own.issued, each)

    def _point(self, key: str, candidate: str) -> str:
        known = self._redis.write("SET", key, candidate, "NX", "GET")
        return str(known.decode()) if known else candidate


def _link_key(app_id: str | None, subject: Subject) -> str:
    return key_of(app_id, f"identity:{digest(f'{subject.provider} {subject.id}')}")


def _recovery_key(hashed: str) -> str:
    return f"{prefix(hashed)}recovery:{hashed}"


def _friend_code_key(code: str) -> str:
    return f"{prefix(digest(code))}friend-code:{digest(code)}"
