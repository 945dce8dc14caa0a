"""Sending a request until it is answered."""

import random
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlencode

import msgspec
import urllib3
from urllib3.exceptions import HTTPError, LocationValueError

from ginrummy.platform.http.problems import MEDIA_TYPE, Problem

REPLY_SECONDS = 10
LONGEST_PAUSE_SECONDS = 4


class Refusal(Exception):
    """The service said no, and nothing was applied. Branch on `code`."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.detail)
        self.status, self.code, self.params = problem.status, problem.code, problem.params


class Unreachable(Exception):
    """There was no answer in time, so the request may or may not have been applied."""


class Connection:
    def __init__(self, url: str) -> None:
        self.url, self.seconds_behind = url.rstrip("/"), 0.0
        self._pool = urllib3.PoolManager(maxsize=16, retries=False)

    def send(
        self,
        method: str,
        path: str,
        body: bytes | None,
        query: Mapping[str, object],
        headers: Mapping[str, str],
        patience: float,
    ) -> Any:
        """The reply's JSON. A long poll is repeated without its wait."""
        give_up_at, query = time.monotonic() + patience, dict(query)
        longest = 0.05
        while True:
            longest = min(2 * longest, LONGEST_PAUSE_SECONDS)
            pause = longest * random.uniform(0.5, 1)
            failure: Exception
            try:
                reply = self._send_once(method, path, body, query, headers)
                if reply.status < 300:
                    return msgspec.json.decode(reply.data) if reply.status != 204 else None
                failure = self._failure_in(reply)
                if (asked := reply.headers.get("Retry-After", "")).isdecimal():
                    pause += int(asked)
                elif isinstance(failure, Refusal):
                    raise failure
            except LocationValueError:
                raise self._unreachable("that is not an http or https address") from None
            except (HTTPError, msgspec.DecodeError) as error:
                failure = self._unreachable(error.__cause__ or error)
            if time.monotonic() + pause > give_up_at:
                raise failure
            query.pop("wait", None)
            time.sleep(pause)

    def _send_once(
        self,
        method: str,
        path: str,
        body: bytes | None,
        query: Mapping[str, Any],
        headers: Mapping[str, str],
    ) -> urllib3.BaseHTTPResponse:
        given = {
            name: str(value).lower() if isinstance(value, bool) else value
            for name, value in query.items()
            if value is not None
        }
        sent_at, url = time.time(), f"{self.url}/v1/{path}?{urlencode(given)}".rstrip("?")
        seconds = REPLY_SECONDS + query.get("wait", 0)
        reply = self._pool.request(method, url, body=body, headers=headers, timeout=seconds)
        if date := reply.headers.get("Date"):
            # It is rounded down to a second, and was written between sending and now.
            stamp = parsedate_to_datetime(date).timestamp()
            least, most = stamp - time.time(), stamp + 1 - sent_at
            self.seconds_behind = min(max(self.seconds_behind, least), most)
        return reply

    def _failure_in(self, reply: urllib3.BaseHTTPResponse) -> Exception:
        if not reply.headers.get("Content-Type", "").startswith(MEDIA_TYPE):
            return self._unreachable(f"status {reply.status}")
        problem = msgspec.json.decode(reply.data, type=Problem)
        return Refusal(problem) if reply.status < 500 else self._unreachable(problem.detail)

    def _unreachable(self, cause: object) -> Unreachable:
        return Unreachable(f"No Gin Rummy service answers at {self.url} ({cause}).")
