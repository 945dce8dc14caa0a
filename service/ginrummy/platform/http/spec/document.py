"""The OpenAPI document.

flask-smorest gathers the operations and the request schemas from the routes. `schemas` adds the
replies, from their structs. Each operation's `x-errors` and `x-headers` then become responses and
parameters, and `samples` gives every reply an example. `mobile` simplifies the result.
"""

from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from itertools import groupby
from typing import Any

import flask_smorest
from flask import Flask

from ginrummy.engine.cards import DECK
from ginrummy.engine.json_input import parse_json
from ginrummy.messages import ENGLISH, Message, word
from ginrummy.platform.http.problems import MEDIA_TYPE, STATUSES, Problem, Refused, problem_of
from ginrummy.platform.http.replies import encode
from ginrummy.platform.http.requests.fields import CardInput, Choice
from ginrummy.platform.http.requests.idempotency import MAX_KEY_LENGTH, SECRET_KEY_LENGTH
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.http.spec.samples import SAMPLE_ID, sample
from ginrummy.platform.http.spec.schemas import SCHEMAS, Schema, name_of, reply_schemas

_DESCRIPTION = """\
Create games of Gin Rummy, make moves and read scores. Seats count from 0 and hands from 1.

**To try it here:** send `POST /v1/games`, and copy `game.id` and the first `token` from the reply.
Press **Authorize** and paste the token as `seatToken`. It is then sent as
`Authorization: Bearer <token>`. Now send `POST /v1/games/{game_id}/moves` with that id.

Errors are RFC 9457 problem documents with a stable `code`. Later releases may add fields, event
types and codes, so ignore those that you do not know.
"""
_CARDS: dict[str, Schema] = {
    "Card": {"type": "string", "enum": list(DECK), "description": "Rank, then suit."},
    "CardInput": {
        "anyOf": [{"$ref": SCHEMAS + "Card"}, {"type": "string"}],
        "description": "A card as `TH`, or spelt like `10h`, `0H`, `HT`, `T♥` or `10 of Hearts`.",
    },
}


def _header(name: str, description: str, **keywords: object) -> Schema:
    schema = {"type": "string", **keywords}
    return {"name": name, "in": "header", "schema": schema, "description": description}


def _key_header(description: str, shortest: int = 1) -> Schema:
    return _header("Idempotency-Key", description, minLength=shortest, maxLength=MAX_KEY_LENGTH)


_HEADERS = {
    "IdempotencyKey": _key_header("A repeat applies nothing, and is answered like the first time."),
    "AuditedIdempotencyKey": _key_header("A repeat adds no second entry to the audit log."),
    "SecretIdempotencyKey": _key_header(
        "For 10 minutes a repeat gets the same tokens, so make it random and keep it secret.",
        SECRET_KEY_LENGTH,
    ),
    "Prefer": _header("Prefer", "`return=minimal` answers 204 with no body (RFC 7240)."),
    "IfNoneMatch": _header("If-None-Match", "The `ETag` of the view you have."),
    "LastEventId": _header(
        "Last-Event-ID",
        "The last event you have. It takes the place of `after`.",
        pattern="^[0-9]*$",
    ),
}
_SECURITY = {
    "seatToken": {"type": "http", "scheme": "bearer", "description": "A seat's or player's token."},
    "apiKey": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
}


def reply_header(name: str, description: str) -> dict[str, Schema]:
    return {name: {"description": description, "schema": {"type": "string"}}}


REPLAYED = reply_header("Idempotent-Replayed", "`true` if this request had been applied before.")


def make_document(
    all_routes: Sequence[Routes[Any]], examples: Mapping[str, object], webhooks: Mapping[str, type]
) -> Schema:
    """`examples` are real replies by schema name. `webhooks` are message structs by type."""
    app = Flask(__name__)
    app.config.update(
        API_TITLE="Gin Rummy", API_VERSION=version("gin-rummy"), OPENAPI_VERSION="3.1.0"
    )
    api = flask_smorest.Api(app, spec_kwargs={"info": {"description": _DESCRIPTION}})
    api.ma_plugin.converter.add_attribute_function(_describe_field)
    for routes in all_routes:
        api.register_blueprint(routes)

    document: Schema = api.spec.to_dict()
    document["servers"] = [{"url": "."}]  # wherever this document is served from
    document["webhooks"] = {kind: _webhook(kind, name_of(body)) for kind, body in webhooks.items()}
    name_of(Problem)
    requests = document["components"]["schemas"]
    del requests["Error"]  # flask-smorest's own; every error here is a Problem
    codes = sorted(STATUSES, key=_by_status)
    schemas = reply_schemas() | _CARDS | requests | {"ErrorCode": {"type": "string", "enum": codes}}
    seconds = {"schema": {"type": "integer"}, "description": "Seconds to wait."}
    document["components"] = {
        "schemas": dict(sorted(schemas.items())),
        "parameters": _HEADERS,
        "headers": {"RetryAfter": seconds},
        "securitySchemes": _SECURITY,
    }
    real: Any = parse_json(encode(examples))
    for address, path in document["paths"].items():
        for parameter in path.get("parameters", ()):
            _describe_path_parameter(parameter)
        for operation in operations_of(path):
            _finish(operation, address, schemas, real)
    return document


def operations_of(path: Schema) -> Iterator[Schema]:
    return (operation for method, operation in path.items() if method != "parameters")


def _describe_field(converter: object, field: object, ret: Schema) -> Schema:
    if isinstance(field, Choice):
        return {"enum": [*field.choices, *[None] * field.allow_none]}
    if isinstance(field, CardInput):
        ret.pop("type", None)
        ret.pop("anyOf", None)
        target = {"$ref": SCHEMAS + "CardInput"}
        return {"anyOf": [target, {"type": "null"}]} if field.allow_none else target
    return {"enum": [*ret["enum"], None]} if "enum" in ret and "null" in ret["type"] else {}


def _describe_path_parameter(parameter: Schema) -> None:
    thing, _, is_id = parameter["name"].partition("_")
    if is_id:
        parameter.update(description=f"The {thing}'s id.", example=SAMPLE_ID)


def _finish(operation: Schema, address: str, schemas: dict[str, Schema], real: Schema) -> None:
    headers = [{"$ref": f"#/components/parameters/{name}"} for name in operation.pop("x-headers")]
    codes = {"malformed_request", "head_too_large", *operation.pop("x-errors")}
    if "requestBody" in operation:
        codes |= {"malformed_json", "request_timeout", "body_too_large", "invalid_request"}
    if operation.get("parameters") or headers:
        codes.add("invalid_request")
    if "{" in address:
        codes.add("not_found")
    operation["parameters"] = headers + operation.get("parameters", [])

    responses = {s: each for s, each in operation["responses"].items() if s[0] in "23"}
    for response in responses.values():
        if content := response.get("content", {}).get("application/json"):
            content["example"] = sample(content["schema"], schemas, real)
    for status, own in groupby(sorted(codes, key=_by_status), STATUSES.get):
        responses[str(status)] = _problem_response(list(own))
    operation["responses"] = responses


def _by_status(code: str) -> tuple[int, str]:
    return STATUSES[code], code


def _problem_response(codes: list[str]) -> Schema:
    titles = {code: word(f"title.{code}", {}, ENGLISH) for code in codes}
    example = problem_of(Refused(codes[0], Message(f"title.{codes[0]}")), ENGLISH)
    content = {"schema": {"$ref": SCHEMAS + "Problem"}, "example": parse_json(encode(example))}
    response: Schema = {
        "description": " ".join(f"`{code}`: {title}." for code, title in titles.items()),
        "content": {MEDIA_TYPE: content},
    }
    if example.status in (429, 503):
        response["headers"] = {"Retry-After": {"$ref": "#/components/headers/RetryAfter"}}
    return response


def _webhook(kind: str, schema_name: str) -> Schema:
    content = {"application/json": {"schema": {"$ref": SCHEMAS + schema_name}}}
    operation = {
        "operationId": "on" + schema_name.removesuffix("Webhook"),
        "summary": kind.replace("_", " ").capitalize(),
        "description": "Sent to the app's webhook address, signed as Standard Webhooks specifies.",
        "requestBody": {"required": True, "content": content},
        "responses": {"2XX": {"description": "Received. Other answers but 410 are retried."}},
    }
    return {"post": operation}
