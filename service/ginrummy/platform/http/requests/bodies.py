"""Reading a request's body and query. This is the parser of flask-smorest's `arguments`."""

from collections.abc import Collection
from typing import Any, NoReturn

from flask import request
from marshmallow import Schema, ValidationError
from webargs.flaskparser import FlaskParser

from ginrummy.engine.json_input import MalformedJson, parse_json
from ginrummy.messages import Message
from ginrummy.platform.http.gate import gate
from ginrummy.platform.http.problems import Refused, invalid_request

MAX_BODY_BYTES = 64 * 1024
CACHE_BUSTER = "_"


class Parser(FlaskParser):
    DEFAULT_UNKNOWN_BY_LOCATION: dict[str, Any] = {}  # each schema decides

    def load_json(self, req: Any, schema: Schema) -> object:
        refuse_in_query(schema.fields)
        return own_body()

    def load_querystring(self, req: Any, schema: Schema) -> dict[str, str]:
        return {name: text for name, text in request.args.items() if name != CACHE_BUSTER}

    def handle_error(self, error: ValidationError, *args: Any, **options: Any) -> NoReturn:
        [by_field] = error.messages_dict.values()  # webargs puts them under their location
        raise invalid_request(_by_field(by_field)) from None


def load(schema: Schema, data: Any) -> Any:
    try:
        return schema.load(data)
    except ValidationError as error:
        raise invalid_request(_by_field(error.messages)) from None


def refuse_in_query(body_fields: Collection[str]) -> None:
    """Ignoring `?expected_version=` would drop a guard that the client believes it has set."""
    if request.environ.get("QUERY_STRING"):
        misplaced = [name for name in request.args if name in body_fields]
        if misplaced:
            raise invalid_request({name: [Message("belongs_in_body")] for name in misplaced})


def own_body() -> object:
    return json_body(request.environ, gate().service.settings.read_timeout)


def json_body(environ: dict[str, Any], seconds: int) -> object:
    """The body as JSON, whatever its Content-Type says. No body means `{}`."""
    raw = _read_body(environ, seconds)
    try:
        return parse_json(raw) if raw.strip() else {}
    except MalformedJson as error:
        raise Refused("malformed_json", error.message) from None


def _read_body(environ: dict[str, Any], seconds: int) -> bytes:
    declared = int(environ.get("CONTENT_LENGTH") or 0)
    raw = b""
    if declared <= MAX_BODY_BYTES:
        try:
            # One byte over the limit, to tell a chunked body that is too large.
            raw = environ["wsgi.input"].read(declared or MAX_BODY_BYTES + 1)
        except TimeoutError:  # the worker's socket keeps the time
            raise Refused("request_timeout", Message("body_too_slow", seconds=seconds)) from None
        except Exception:  # gunicorn has many kinds, and importing them needs a POSIX system
            raise Refused("malformed_request", Message("body_chunks_broken")) from None
    if max(declared, len(raw)) > MAX_BODY_BYTES:
        raise Refused("body_too_large", Message("body_too_large", limit=MAX_BODY_BYTES))
    if len(raw) < declared:
        raise Refused("malformed_request", Message("body_too_short"))
    return raw


def _by_field(messages: object, path: str = "") -> dict[str, list[Message]]:
    """Turn marshmallow's nested errors into `{"players.0.name": [...]}`."""
    if not isinstance(messages, dict):
        faults = messages if isinstance(messages, list) else [messages]
        return {path or "body": [_as_message(fault) for fault in faults]}
    flat: dict[str, list[Message]] = {}
    for key, inner in messages.items():
        deeper = path if key == "_schema" else f"{path}.{key}".removeprefix(".")
        flat |= _by_field(inner, deeper)
    return flat


def _as_message(fault: object) -> Message:
    return fault if isinstance(fault, Message) else Message("not_valid")
