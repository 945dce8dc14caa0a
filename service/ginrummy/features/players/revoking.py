"""What stops a credential that would otherwise work: a leaked key, or a ban on an identity."""

import hmac
import secrets
from collections.abc import Mapping

from ginrummy.platform.apps import App, key_of
from ginrummy.platform.http.callers import banned
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.times import Now
from ginrummy.platform.tokens import digest

KEYS = "app:[^:]+:(leaks|ban-salt|banned:.+|ban:.+)"


class Leaks:
    """Spans of time. A token that the app's key was given within one no longer works."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def add(self, app: App, since: int, until: int) -> None:
        self._redis.write("ZADD", key_of(app.id, "leaks"), "GT", until, since)

    def spans(self, app_id: str | None) -> list[range]:
        leaks = self._redis.scores(key_of(app_id, "leaks"), 0, -1)
        return [range(int(since), int(until) + 1) for since, until in leaks.items()]


class IdentityBans:
    """A salted hash of each identity points to its ban, which outlives the player."""

    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now

    def ban(self, app: App, player_id: str, identities: Mapping[str, str], until: int) -> None:
        salt, expiry = secrets.token_bytes(16), ("PX", max(until - self._now(), 1))
        salt = self._redis.write("SET", key_of(app.id, "ban-salt"), salt, "NX", "GET") or salt
        for provider, subject in identities.items():
            key = _identity_key(app, salt, provider, subject)
            self._redis.write("SET", key, digest(player_id), *expiry)
        self._redis.write("SET", _ban_key(app, digest(player_id)), until, *expiry)

    def lift(self, app: App, player_id: str) -> None:
        self._redis.write("DEL", _ban_key(app, digest(player_id)))

    def end_of(self, app: App, player_id: str) -> int:
        """0 if there is no ban."""
        return self._redis.number("GET", _ban_key(app, digest(player_id)))

    def refuse_if_banned(self, app: App, provider: str, subject: str) -> None:
        if not (salt := self._redis.read("GET", key_of(app.id, "ban-salt"))):
            return
        ban = self._redis.read("GET", _identity_key(app, salt, provider, subject))
        if ban and (until := self._redis.number("GET", _ban_key(app, ban.decode()))) > self._now():
            raise banned(until)


def _identity_key(app: App, salt: bytes, provider: str, subject: str) -> str:
    mark = hmac.digest(salt, f"{provider} {subject}".encode(), "sha256").hex()[:32]
    return key_of(app.id, f"banned:{mark}")


def _ban_key(app: App, player_hash: str) -> str:
    return key_of(app.id, f"ban:{player_hash}")
