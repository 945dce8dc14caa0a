"""What every request gets, errors included: an id, CORS, its language, a metric, a log line."""

import random
import re
from collections.abc import Callable, Iterable
from functools import cache
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from ginrummy.platform import logs, metrics
from ginrummy.platform.config import Settings

_REQUEST_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_EXPOSED = (
    "Access-Control-Expose-Headers",
    "ETag, Location, Retry-After, Idempotent-Replayed, X-Request-Id, Date",
)
_HEADER_NAMES = re.compile(r"[\w!#$%&'*+.^`|~, -]{1,2000}", re.ASCII)
_OUR_HEADERS = (
    "Authorization, Cache-Control, Content-Type, Idempotency-Key, If-None-Match, "
    "Last-Event-ID, Prefer, X-API-Key, X-Request-Id"
)


def _preflight_headers(environ: WSGIEnvironment) -> list[tuple[str, str]]:
    """Any header is allowed: tracing libraries add their own, and there are no cookies to guard."""
    asked = environ.get("HTTP_ACCESS_CONTROL_REQUEST_HEADERS", "")
    allowed = f"{_OUR_HEADERS}, {asked}" if _HEADER_NAMES.fullmatch(asked) else _OUR_HEADERS
    return [
        ("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"),
        ("Access-Control-Allow-Headers", allowed),
        ("Access-Control-Max-Age", "7200"),
        ("Vary", "Access-Control-Request-Headers"),
    ]


class Envelope:
    def __init__(self, app: WSGIApplication, settings: Settings) -> None:
        self._app = app
        self._origins = frozenset(settings.cors_origins)
        self._access_log = settings.access_log

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = perf_counter()
        request_id = environ.get("HTTP_X_REQUEST_ID")
        if not (request_id and _REQUEST_ID.fullmatch(request_id)):
            request_id = random.randbytes(8).hex()
        environ["ginrummy.request_id"] = request_id

        def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None, /) -> Any:
            headers.append(("X-Request-Id", request_id))
            if language := environ.get("ginrummy.language"):
                headers += ("Content-Language", language), ("Vary", "Accept-Language")
            # A cache may hand a GET's reply to a browser, so those always carry the headers.
            if "HTTP_ORIGIN" in environ or environ["REQUEST_METHOD"] == "GET":
                headers += self._cors_headers(environ)
            self._record(environ, int(status[:3]), perf_counter() - started)
            return start_response(status, headers, exc_info)

        return self._app(environ, start)

    def _cors_headers(self, environ: WSGIEnvironment) -> list[tuple[str, str]]:
        origin, headers = "*", []
        if "*" not in self._origins:
            origin, headers = environ.get("HTTP_ORIGIN", ""), [("Vary", "Origin")]
        if origin in self._origins:
            headers += ("Access-Control-Allow-Origin", origin), _EXPOSED
            if environ["REQUEST_METHOD"] == "OPTIONS":
                headers += _preflight_headers(environ)
        return headers

    def _record(self, environ: WSGIEnvironment, status: int, seconds: float) -> None:
        operation = environ.get("ginrummy.operation", "other")
        _observer(operation, status)(seconds)
        if self._access_log:
            # Not the path or query as sent: a confused client may have put its token there.
            logs.write(
                "info",
                "request",
                request_id=environ["ginrummy.request_id"],
                operation=operation,
                game_id=environ.get("ginrummy.game_id"),
                status=status,
                code=environ.get("ginrummy.problem"),
                ms=round(seconds * 1000, 2),
            )


@cache
def _observer(operation: str, status: int) -> Callable[[float], None]:
    return metrics.REQUESTS.labels(operation, status).observe
