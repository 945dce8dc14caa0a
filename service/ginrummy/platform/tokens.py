"""Ids, tokens and join codes. Only the hashes of tokens and codes are stored."""

import hmac
import re
import secrets
from base64 import b32encode
from dataclasses import dataclass
from hashlib import sha256

from ginrummy.platform.codes import code_of
from ginrummy.platform.redis.claims import Claim

ID = re.compile("[a-z2-7]{20}")


def digest(secret: str) -> str:
    """128 bits of SHA-256. Fast hashing is enough, as these secrets are long and random."""
    return sha256(secret.encode()).hexdigest()[:32]


def new_id() -> str:
    return RequestSecrets.random().id()


@dataclass(frozen=True, repr=False)
class RequestSecrets:
    """The ids and tokens that one request hands out.

    With an idempotency key they are derived from that key and a stored salt. A repeat then gets
    the same ones, though neither the key nor any token is in Redis.
    """

    source: bytes
    claim: Claim | None = None

    @classmethod
    def random(cls) -> "RequestSecrets":
        return cls(secrets.token_bytes(32))

    def id(self) -> str:
        return self._derive("game", 20)

    def token(self, seat: int = 0) -> str:
        return self._derive(f"token {seat}", 40)

    def join_code(self, seat: int) -> str:
        return self._derive(f"join code {seat}", 20)

    def short_code(self, seat: int, attempt: int) -> str:
        return code_of(hmac.digest(self.source, b"short code %d %d" % (seat, attempt), "sha256"))

    def _derive(self, label: str, characters: int) -> str:
        raw = hmac.digest(self.source, label.encode(), "sha256")
        return b32encode(raw).decode().lower()[:characters]
