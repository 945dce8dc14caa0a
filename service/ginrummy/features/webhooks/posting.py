"""Posting one message, signed as the Standard Webhooks specification says."""

import hmac
import time
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

import gevent
import urllib3

from ginrummy.features.webhooks.outbox import OutboxEntry
from ginrummy.platform.config import Webhook

TIMEOUT_SECONDS = 15
_LONGEST_REPLY = 64 * 1024


class Answer(NamedTuple):
    outcome: Literal["delivered", "failed", "dropped", "gone", "withdrawn", "postponed"]
    cause: str = ""
    retry_after_seconds: float = 0


def post(
    http: urllib3.PoolManager, url: str, body: bytes, headers: dict[str, str]
) -> tuple[int, bytes, Answer]:
    """The reply's status or 0, the start of its body, and what they come to for most receivers."""
    try:
        with gevent.Timeout(TIMEOUT_SECONDS, TimeoutError):
            reply = http.request(
                "POST", url, body=body, headers=headers, preload_content=False, redirect=False
            )
            if len(start := reply.read(_LONGEST_REPLY, decode_content=False)) == _LONGEST_REPLY:
                reply.close()
            reply.release_conn()
    except (urllib3.exceptions.HTTPError, OSError) as error:
        return 0, b"", Answer("failed", type(error).__name__)
    wait = 0.0
    with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        wait = urllib3.Retry().get_retry_after(reply) or 0
    answer = Answer("failed", f"status {reply.status}", wait)
    return reply.status, start, Answer("delivered") if 200 <= reply.status < 300 else answer


class Poster:
    def __init__(self, webhook: Webhook, finish: Callable[[bytes], bytes | None]) -> None:
        """`finish` completes a body just before it is sent, or withdraws it."""
        self.url, self._finish = webhook.url, finish
        parts = urlsplit(webhook.url)
        self._url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        self._secrets, self._headers = webhook.secrets, {"content-type": "application/json"}
        if parts.username is not None:
            login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
            self._headers["authorization"] = f"Basic {b64encode(login.encode()).decode()}"
        self._http = urllib3.PoolManager(maxsize=32, retries=False)

    def deliver(self, entry: OutboxEntry) -> Answer:
        if (body := self._finish(entry.body)) is None:
            return Answer("withdrawn")
        id, timestamp = entry.id, int(time.time())
        signed = b"%s.%d.%s" % (id.encode(), timestamp, body)
        digests = (hmac.digest(secret, signed, "sha256") for secret in self._secrets)
        headers = self._headers | {
            "webhook-id": id,
            "webhook-timestamp": str(timestamp),
            "webhook-signature": " ".join(f"v1,{b64encode(each).decode()}" for each in digests),
        }
        status, _, answer = post(self._http, self._url, body, headers)
        return Answer("gone") if status == 410 else answer
