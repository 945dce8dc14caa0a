"""Idempotency keys of requests that make something."""

from typing import NamedTuple

from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.scripts import Script

CLAIM_SECONDS = 600

_CLAIM, _REPOINT = Script(__package__, "claim"), Script(__package__, "repoint")


class Claim(NamedTuple):
    key: str
    fingerprint: str
    salt: str
    game_id: str  # where a quick-match request is being seated, else ""


class Claims:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def claim(self, name: str, fingerprint: str, salt: str) -> Claim:
        """Return the claim of the first request to use this name."""
        key = f"{keys.prefix(name)}claim:{name}"
        fields = self._redis.run(_CLAIM, [key], fingerprint, salt, CLAIM_SECONDS, durable=True)
        return Claim(key, *(field.decode() for field in fields))

    def release(self, claim: Claim) -> None:
        self._redis.command("DEL", claim.key)

    def repoint(self, key: str, away_from: str, game_id: str) -> str:
        """Agree with any repeats of a request on which game to try next."""
        agreed = self._redis.run(_REPOINT, [key], away_from, game_id, CLAIM_SECONDS, durable=True)
        return str(agreed.decode())
