"""Idempotency keys: making it safe to send a request again."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256

import msgspec
from flask import request

from ginrummy.messages import Message
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import STATUSES, Refused, invalid_request
from ginrummy.platform.redis.claims import CLAIM_SECONDS, Claims
from ginrummy.platform.redis.errors import OverShare, StoreUnavailable
from ginrummy.platform.tokens import RequestSecrets, digest

MAX_KEY_LENGTH = 255
SECRET_KEY_LENGTH = 20
_is_printable = re.compile("[ -~]*").fullmatch


def checked_key(key: str | None, shortest: int = 1, field: str = "Idempotency-Key") -> str | None:
    if key is not None and not (shortest <= len(key) <= MAX_KEY_LENGTH and _is_printable(key)):
        fault = Message("bad_idempotency_key", low=shortest, high=MAX_KEY_LENGTH)
        raise invalid_request({field: [fault]})
    return key


def idempotency_key(shortest: int = 1) -> str | None:
    return checked_key(request.environ.get("HTTP_IDEMPOTENCY_KEY"), shortest)


@contextmanager
def request_secrets(
    claims: Claims, caller: Caller, key: str | None, *terms: object, seconds: int = CLAIM_SECONDS
) -> Iterator[RequestSecrets]:
    """The same secrets for each repeat of a request. A refusal inside frees the key again."""
    if key is None:
        yield RequestSecrets.random()
        return
    scoped_key = f"{caller.player.id if caller.player else caller.app_id}:{key}"
    fingerprint = sha256(msgspec.json.encode(terms, order="sorted")).hexdigest()
    claim = claims.claim(digest(scoped_key), fingerprint, secrets.token_hex(32), seconds)
    if claim.fingerprint != fingerprint:
        raise Refused("idempotency_key_reused")
    try:
        yield RequestSecrets(f"{claim.salt}:{scoped_key}".encode(), claim)
    except (Refused, OverShare) as refusal:
        # A 404 is about what the first request made, and no repeat may make that again.
        if isinstance(refusal, OverShare) or STATUSES[refusal.code] != 404:
            with suppress(StoreUnavailable):
                claims.release(claim)
        raise
