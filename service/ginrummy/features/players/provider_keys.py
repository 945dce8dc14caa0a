"""The keys that a provider publishes, fetched and cached."""

import logging
import time
from typing import Any

import gevent
import jwt
import msgspec
from gevent.lock import Semaphore

from ginrummy.messages import Message
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.outbound import pool_for
from ginrummy.platform.times import DAY, MINUTE, Now

FRESH_MS = 5 * MINUTE
USABLE_MS = DAY  # while the provider is down
FETCH_SECONDS = 3
PAUSE_SECONDS = 0.5  # between fetches, so that made-up key ids cannot flood the provider
_LONGEST_KEY_SET = 2**20

Jwk = dict[str, Any]
log = logging.getLogger(__name__)


class _WrongAddress(Exception):
    """The provider is up, and `jwks_url` is not where its keys are."""


class ProviderKeys:
    """They come from the operator's `jwks_url` alone, whatever a token's header says."""

    def __init__(self, name: str, url: str, now: Now) -> None:
        self._name, self._url, self._now, self._http = name, url, now, pool_for(url)
        self._keys: list[Jwk] = []
        self._fetched_at = 0
        self._fetching = Semaphore()
        self._started_at = self._ended_at = 0.0
        self._failure: Message | None = None

    def key(self, key_id: str | None) -> Jwk | None:
        if self._find(key_id) is None:
            self._refresh()
        elif self._now() - self._fetched_at > FRESH_MS and not self._fetching.locked():
            gevent.spawn(self._refresh)  # so that a provider that hangs delays nobody
        if (key := self._find(key_id)) is None and self._failure:
            raise Refused("provider_unavailable", self._failure, retry_after=2)
        return key

    def _find(self, key_id: str | None) -> Jwk | None:
        keys = self._keys if self._now() - self._fetched_at <= USABLE_MS else []
        if key_id is None and len(keys) == 1:
            return keys[0]
        return next((key for key in keys if key.get("kid") == key_id), None)

    def _refresh(self) -> None:
        """Requests that ask at the same time share one fetch, and share its failure too."""
        asked_at = time.monotonic()
        with self._fetching:
            if (self._ended_at if self._failure else self._started_at) > asked_at:
                return
            gevent.sleep(max(self._started_at + PAUSE_SECONDS - time.monotonic(), 0))
            self._started_at = time.monotonic()
            try:
                self._keys, self._fetched_at, self._failure = self._fetch(), self._now(), None
            except _WrongAddress as error:
                log.error("The jwks_url of %s %s.", self._name, error)
                self._failure = Message("provider_misconfigured")
            except Exception as error:  # the network fails in many ways
                log.warning("The keys of %s could not be read: %.300r.", self._name, error)
                self._failure = Message("provider_unavailable")
            self._ended_at = time.monotonic()

    def _fetch(self) -> list[Jwk]:
        with (
            gevent.Timeout(FETCH_SECONDS, TimeoutError("no answer in time")),
            self._http.request("GET", self._url, preload_content=False, redirect=False) as reply,
        ):
            body = reply.read(_LONGEST_KEY_SET)
        if reply.status >= 500 or reply.status in (408, 429):
            raise ConnectionError(f"status {reply.status}")
        if elsewhere := reply.get_redirect_location():
            raise _WrongAddress(f"redirects to {elsewhere[:200]}, and redirects are not followed")
        if reply.status != 200:
            raise _WrongAddress(f"answers {reply.status}")
        if b"BEGIN CERTIFICATE" in body and b'"keys"' not in body:
            raise _WrongAddress("gives X.509 certificates. Use the provider's JWK address")
        try:
            document = msgspec.json.decode(body, type=dict[str, Any])
            if "jwks_uri" in document:
                raise _WrongAddress(f"is a discovery document. Use {document['jwks_uri']!s:.200}")
            jwt.PyJWKSet.from_dict(document)
        except (msgspec.DecodeError, jwt.PyJWTError, AttributeError):
            raise _WrongAddress("does not give a JSON Web Key Set with a usable key") from None
        return [key for key in document["keys"] if key.get("use") != "enc"]
