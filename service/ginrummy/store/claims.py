"""Idempotency keys of requests that hand out tokens."""

from typing import NamedTuple

from ginrummy.store import keys
from ginrummy.store.backend import Backend, Script

CLAIM_SECONDS = 600

_CLAIM, _STEER = Script("claim"), Script("steer")


class Claim(NamedTuple):
    key: str
    fingerprint: str
    salt: str
    game_id: str  # where a quick-match request is being seated, else ""


class Claims:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def stake(self, name: str, fingerprint: str, salt: str) -> Claim:
        """Return the claim of the first request to use this name."""
        key = f"{keys.prefix(name)}claim:{name}"
        fields = self._backend.run(_CLAIM, [key], fingerprint, salt, CLAIM_SECONDS, durable=True)
        return Claim(key, *(field.decode() for field in fields))

    def steer(self, claim: Claim, away_from: str, game_id: str) -> str:
        """Agree with any repeats of the request on which game to try next."""
        agreed: bytes = self._backend.run(_STEER, [claim.key], away_from, game_id, durable=True)
        return agreed.decode()
