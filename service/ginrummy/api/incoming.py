"""Reading a request: its body, query and credentials.

Headers come straight from the WSGI environment, which is several times quicker than Flask's view.
"""

import re
from ipaddress import IPv6Address, ip_address
from typing import Any, cast

import gevent
from flask import current_app, request
from gunicorn.http.errors import ParseException
from marshmallow import Schema, ValidationError

from ginrummy.jsontext import MalformedJson, parse_json
from ginrummy.play.context import Context
from ginrummy.play.credentials import Caller, digest
from ginrummy.play.refusal import Refused, invalid_request
from ginrummy.schemas.base import flatten
from ginrummy.store.rates import seconds_to_wait

MAX_BODY_BYTES = 64 * 1024
MAX_KEY_LENGTH = 255
SECRET_KEY_LENGTH = 20
_PRINTABLE = re.compile("[ -~]*")


def context() -> Context:
    return cast("Context", current_app.extensions["ginrummy"])


def load(schema: Schema, data: Any) -> Any:
    try:
        return schema.load(data)
    except ValidationError as error:
        raise invalid_request(flatten(error.messages)) from None


def json_body() -> object:
    """The body as JSON, whatever its Content-Type says. No body means `{}`."""
    raw = _read_body(request.environ)
    try:
        return parse_json(raw) if raw.strip() else {}
    except MalformedJson as error:
        raise Refused("malformed_json", f"The body {error}") from None


def _read_body(environ: dict[str, Any]) -> bytes:
    declared = int(environ.get("CONTENT_LENGTH") or 0)
    raw = b""
    if declared <= MAX_BODY_BYTES:
        seconds = context().settings.read_timeout
        try:
            with gevent.Timeout(seconds, TimeoutError):
                # One byte over the limit, to tell a chunked body that is too large.
                raw = environ["wsgi.input"].read(declared or MAX_BODY_BYTES + 1)
        except TimeoutError:
            raise Refused("request_timeout", f"The body must arrive within {seconds} s.") from None
        except (OSError, ParseException):
            raise Refused("malformed_request", "The body's chunks are cut or broken.") from None
    if max(declared, len(raw)) > MAX_BODY_BYTES:
        raise Refused("body_too_large", f"A body may have {MAX_BODY_BYTES} bytes at most.")
    if len(raw) < declared:
        raise Refused("malformed_request", "The body is shorter than its Content-Length.")
    return raw


def optional_token() -> str | None:
    header: str | None = request.environ.get("HTTP_AUTHORIZATION")
    if header is None:
        return None
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Refused("invalid_token", "Write the header as `Authorization: Bearer <token>`.")
    return token.strip()


def seat_token() -> str:
    token = optional_token()
    if token is None:
        raise Refused("token_required", "Send your seat's token: `Authorization: Bearer <token>`.")
    return token


def idempotency_key(shortest: int = 1) -> str | None:
    key: str | None = request.environ.get("HTTP_IDEMPOTENCY_KEY")
    if key is not None and not (
        shortest <= len(key) <= MAX_KEY_LENGTH and _PRINTABLE.fullmatch(key)
    ):
        rule = f"Must be {shortest} to {MAX_KEY_LENGTH} printable ASCII characters, such as a UUID."
        raise invalid_request({"Idempotency-Key": [rule]})
    return key


def api_key_owner() -> str | None:
    """The hash of the request's API key, if it is one of the service's."""
    offered = digest(request.environ.get("HTTP_X_API_KEY", ""))
    return offered if offered in map(digest, context().settings.api_keys) else None


def require_api_key() -> None:
    if context().settings.api_keys and api_key_owner() is None:
        raise Refused("invalid_api_key", "This service needs one of its keys in `X-API-Key`.")


def count_against_rate_limit() -> None:
    limit = context().settings.rate_limit
    if limit is None:
        return
    who = api_key_owner() or digest(_network_of(request.remote_addr or ""))
    if wait := seconds_to_wait(context().backend, who, limit.requests, limit.seconds):
        detail = f"The limit is {limit.requests} in {limit.seconds} s. Try again in {wait} s."
        raise Refused("rate_limited", detail, retry_after=wait)


def caller() -> Caller:
    """A replay of this caller's request holds tokens, so its key must be hard to guess."""
    return Caller(api_key_owner(), idempotency_key(SECRET_KEY_LENGTH))


def _network_of(address: str) -> str:
    """An IPv6 subscriber has a whole /64 to send from."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or int(parsed) >> 64)
    return address
