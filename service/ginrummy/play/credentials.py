"""Ids, tokens and join codes. Only their hashes are stored."""

import hmac
import secrets
from base64 import b32encode
from dataclasses import dataclass
from hashlib import sha256

import msgspec

from ginrummy.play.refusal import Refused, key_reused
from ginrummy.store.claims import Claim, Claims
from ginrummy.store.table import Table


def digest(secret: str) -> str:
    """128 bits of SHA-256. Fast hashing is enough, as these secrets are long and random."""
    return sha256(secret.encode()).hexdigest()[:32]


def seat_of(table: Table, token_hash: str) -> int:
    for seat, player in enumerate(table.players):
        if player.token_hash == token_hash:
            return seat
    raise Refused("invalid_token", "This token is not for a seat in this game.")


def viewer_of(table: Table, token: str | None) -> int | None:
    return None if token is None else seat_of(table, digest(token))


def new_game_id() -> str:
    return Mint.random().game_id()


@dataclass(frozen=True)
class Caller:
    """Who is asking for a new seat or game."""

    owner: str | None  # hash of the API key
    idempotency_key: str | None


@dataclass(frozen=True, repr=False)
class Mint:
    """Derives the credentials of one request.

    With an idempotency key they come from that key and a stored salt. A repeat then gets the
    same tokens, though neither the key nor any token is in Redis.
    """

    secret: bytes
    claim: Claim | None = None

    @classmethod
    def random(cls) -> "Mint":
        return cls(secrets.token_bytes(32))

    @classmethod
    def for_request(cls, claims: Claims, caller: Caller, *request: object) -> "Mint":
        if caller.idempotency_key is None:
            return cls.random()
        scoped_key = f"{caller.owner}:{caller.idempotency_key}"
        fingerprint = sha256(msgspec.json.encode(request, order="deterministic")).hexdigest()
        claim = claims.stake(digest(scoped_key), fingerprint, secrets.token_hex(32))
        if claim.fingerprint != fingerprint:
            raise key_reused()
        return cls(f"{claim.salt}:{scoped_key}".encode(), claim)

    def game_id(self) -> str:
        return self._derive("game", 20)

    def token(self, seat: int = 0) -> str:
        return self._derive(f"token {seat}", 40)

    def join_code(self, seat: int) -> str:
        return self._derive(f"join code {seat}", 20)

    def _derive(self, label: str, characters: int) -> str:
        raw = hmac.digest(self.secret, label.encode(), "sha256")
        return b32encode(raw).decode().lower()[:characters]
