"""Who a client is, and its requests."""

import secrets
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec

from ginrummy.toolkit.client.requests import Connection, Refusal
from ginrummy.toolkit.client.store import Store


class Session:
    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        token: str | None = None,
        api_key: str | None = None,
        store: Store | None = None,
        language: str | None = None,
        patience: float = 60,
    ) -> None:
        """`patience` is for how many seconds a request is tried again. Following never gives up."""
        self.store: Store = {} if store is None else store
        self.token, self.patience = token or self.store.get("token"), patience
        self._connection = Connection(url)
        self._headers = {"X-API-Key": api_key, "Accept-Language": language}

    def now(self) -> datetime:
        """The service's time, within about a second, whatever this machine's clock says."""
        return datetime.fromtimestamp(time.time() + self._connection.seconds_behind, UTC)

    def call(
        self,
        path: str,
        *,
        method: str | None = None,
        body: object = None,
        query: Mapping[str, object] | None = None,
        wait: int | None = None,
        token: str | None = None,
        patience: float | None = None,
        key: str | None = None,
    ) -> Any:
        """Any route, by its path after /v1/. However often it is sent, it is applied once.

        The method is POST if there is a body, and else GET. `wait` is the seconds of a long poll.
        """
        token, method = token or self.token, method or ("GET" if body is None else "POST")
        headers = self._headers | {
            "Authorization": token and f"Bearer {token}",
            "Idempotency-Key": (key or secrets.token_hex(16)) if method == "POST" else None,
        }
        return self._connection.send(
            method,
            path,
            None if body is None else msgspec.json.encode(body),
            {**(query or {}), **({"wait": wait} if wait else {})},
            {name: value for name, value in headers.items() if value},
            self.patience if patience is None else patience,
        )

    def post_durably(
        self,
        slot: str,
        path: str,
        body: object,
        token: str | None = None,
        *,
        replacing: bool = False,
    ) -> Any:
        """Keep the request until it is answered. One that is still kept there goes instead.

        With `replacing`, it does so only if it has the same body.
        """
        kept = self.store.get(slot)
        if kept is None or (replacing and msgspec.json.decode(kept)[1] != body):
            kept = self.store[slot] = msgspec.json.encode([secrets.token_hex(16), body]).decode()
        key, body = msgspec.json.decode(kept)
        try:
            reply = self.call(path, body=body, token=token, key=key)
        except Refusal:
            self.store.pop(slot, None)
            raise
        self.store.pop(slot, None)
        return reply
