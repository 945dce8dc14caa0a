"""The OpenAPI document: what flask-smorest gathers from the routes, and the shared parts."""

from importlib.metadata import version
from typing import Any

import flask_smorest
from flask import Flask

from ginrummy.api.examples import reply_examples
from ginrummy.api.incoming import MAX_KEY_LENGTH, SECRET_KEY_LENGTH
from ginrummy.api.problems import KINDS
from ginrummy.schemas.base import COMPONENTS, Ref
from ginrummy.schemas.events import EVENTS, WEBHOOKS
from ginrummy.schemas.replies import ProblemSchema

_SCHEMAS = "#/components/schemas/"
_DESCRIPTION = (
    "Create games of Gin Rummy, make moves and read scores. Seats count from 0 and hands from 1. "
    "Errors are RFC 9457 problem documents with a stable `code`. Later releases may add fields, "
    "event types and codes, so ignore those that you do not know."
)


def _key_schema(shortest: int) -> dict[str, object]:
    return {"type": "string", "minLength": shortest, "maxLength": MAX_KEY_LENGTH}


_HEADER_PARAMETERS = {
    "IdempotencyKey": (
        "Idempotency-Key",
        _key_schema(1),
        "A repeat applies nothing, and gets the first time's events with the current view.",
    ),
    "SecretIdempotencyKey": (
        "Idempotency-Key",
        _key_schema(SECRET_KEY_LENGTH),
        "For 10 minutes a repeat gets the same tokens, so make it random and keep it secret.",
    ),
    "IfNoneMatch": ("If-None-Match", {"type": "string"}, "The `ETag` of the view you have."),
    "LastEventId": (
        "Last-Event-ID",
        {"type": "string", "pattern": "^[0-9]*$"},
        "The last event you have. It takes the place of `after`.",
    ),
}
_REPLY_HEADERS = {
    "createGame": ("Location", "Idempotent-Replayed"),
    "getGame": ("ETag",),
    **dict.fromkeys(("makeMove", "joinGame", "findMatch"), ("Idempotent-Replayed",)),
}
_HEADER_MEANINGS = {
    "Location": "The new game's address.",
    "ETag": "Names this version of this viewer's view.",
    "Idempotent-Replayed": "`true` if this request had been applied before.",
}


class Api(flask_smorest.Api):  # type: ignore[misc]
    DEFAULT_ERROR_RESPONSE_NAME = None

    def __init__(self, app: Flask) -> None:
        app.config.update(
            API_TITLE="Gin Rummy", API_VERSION=version("gin-rummy"), OPENAPI_VERSION="3.1.0"
        )
        super().__init__(app, spec_kwargs={"info": {"description": _DESCRIPTION}})
        self.ma_plugin.converter.add_attribute_function(_describe_ref)
        self._add_components()

    def _register_error_handlers(self) -> None:
        """`problems` handles them all."""

    def _register_responses(self) -> None:
        """Each operation lists its own problems."""

    def document(self) -> dict[str, Any]:
        document: dict[str, Any] = self.spec.to_dict()
        document["servers"] = [{"url": "."}]  # wherever this document is served from
        examples = reply_examples()
        for path in document["paths"].values():
            for parameter in path.get("parameters", ()):
                parameter.update(description="The game's id.", example=examples["Game"]["id"])
            for method in path.keys() - {"parameters"}:
                _finish_success(path[method], examples)
        document["webhooks"] = {kind: _webhook(kind, s.__name__) for kind, s in WEBHOOKS.items()}
        return document

    def _add_components(self) -> None:
        components = self.spec.components
        for name, schema in COMPONENTS.items():
            components.schema(name, schema)
        components.schema("ErrorCode", {"type": "string", "enum": list(KINDS)})
        components.schema("Problem", schema=ProblemSchema)
        for shape in (*EVENTS.values(), *WEBHOOKS.values()):
            components.schema(shape.__name__, schema=shape)
        mapping = {kind: _SCHEMAS + shape.__name__ for kind, shape in EVENTS.items()}
        union = {
            "oneOf": [{"$ref": target} for target in mapping.values()],
            "discriminator": {"propertyName": "type", "mapping": mapping},
        }
        components.schema("Event", union)

        for name, (header, shape_of, meaning) in _HEADER_PARAMETERS.items():
            parameter = {"name": header, "schema": shape_of, "description": meaning}
            components.parameter(name, "header", parameter)
        seconds = {"schema": {"type": "integer"}, "description": "Seconds to wait."}
        components.header("RetryAfter", seconds)
        components.security_scheme("seatToken", {"type": "http", "scheme": "bearer"})
        components.security_scheme(
            "apiKey", {"type": "apiKey", "in": "header", "name": "X-API-Key"}
        )


def _describe_ref(converter: object, field: object, ret: dict[str, Any]) -> dict[str, Any]:
    if isinstance(field, Ref):
        ret.pop("type", None)
        ret.pop("anyOf", None)
        target = {"$ref": _SCHEMAS + field.component}
        return {"anyOf": [target, {"type": "null"}]} if field.allow_none else target
    return {}


def _finish_success(operation: dict[str, Any], examples: dict[str, Any]) -> None:
    success = operation["responses"][min(operation["responses"])]
    if content := success.get("content", {}).get("application/json"):
        success["description"] = f"{operation['summary']}: done."
        content["example"] = examples[content["schema"]["$ref"].removeprefix(_SCHEMAS)]
    for name in _REPLY_HEADERS.get(operation["operationId"], ()):
        header = {"description": _HEADER_MEANINGS[name], "schema": {"type": "string"}}
        success.setdefault("headers", {})[name] = header


def _webhook(kind: str, schema_name: str) -> dict[str, object]:
    content = {"application/json": {"schema": {"$ref": _SCHEMAS + schema_name}}}
    operation = {
        "operationId": "on" + schema_name.removesuffix("Webhook"),
        "summary": kind.replace("_", " ").capitalize(),
        "description": "Sent to `GIN_WEBHOOK_URL`, signed as Standard Webhooks specifies.",
        "requestBody": {"required": True, "content": content},
        "responses": {"2XX": {"description": "Received. Anything else is retried."}},
    }
    return {"post": operation}
