"""Sending a reply struct as JSON."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import cast
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from flask import Response

encode = msgspec.json.Encoder().encode
NO_STORE, REPLAYED = ("Cache-Control", "no-store"), ("Idempotent-Replayed", "true")


class _JsonReply(Response):
    """Skips werkzeug's general tidying of headers and body, which these replies never need."""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        start_response(self.status, self.headers.to_wsgi_list())
        return () if environ["REQUEST_METHOD"] == "HEAD" else cast("list[bytes]", self.response)


def reply(body: object, status: int = 200, *, replayed: bool = False) -> Response:
    data = encode(body)
    return _JsonReply([data], status, json_headers(data, replayed=replayed))


def json_headers(data: bytes, *, replayed: bool) -> list[tuple[str, str]]:
    length = "Content-Length", str(len(data))
    return [("Content-Type", "application/json"), length, NO_STORE, *[REPLAYED] * replayed]


def no_content(*, replayed: bool = False) -> Response:
    return Response(status=204, headers=[NO_STORE, *[REPLAYED] * replayed])


def long_reply(pieces: Iterator[bytes], at_once: int = 1) -> Response:
    """JSON of any length. If it ends within the first pieces, a failure is still a 503."""
    start = b"".join(islice(pieces, at_once))
    if (more := next(pieces, None)) is None:
        return reply(msgspec.Raw(start))
    whole = chain([start, more], pieces)
    return Response(whole, content_type="application/json", headers=[NO_STORE])
