"""Sending a reply struct as JSON."""

from collections.abc import Iterable
from typing import cast
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from flask import Response

encode = msgspec.json.Encoder().encode


class _JsonReply(Response):
    """Skips werkzeug's general tidying of headers and body, which these replies never need."""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        start_response(self.status, self.headers.to_wsgi_list())
        return () if environ["REQUEST_METHOD"] == "HEAD" else cast("list[bytes]", self.response)


def reply(body: object, status: int = 200, *, replayed: bool = False) -> Response:
    data = encode(body)
    return _JsonReply([data], status, json_headers(data, replayed=replayed))


def json_headers(data: bytes, *, replayed: bool) -> list[tuple[str, str]]:
    headers = [
        ("Content-Type", "application/json"),
        ("Content-Length", str(len(data))),
        ("Cache-Control", "no-store"),
    ]
    if replayed:
        headers.append(("Idempotent-Replayed", "true"))
    return headers


def no_content() -> Response:
    return Response(status=204, headers={"Cache-Control": "no-store"})
