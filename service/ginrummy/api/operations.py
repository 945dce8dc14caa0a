"""One decorator that makes a view an operation: it guards, parses and documents from one place.

flask-smorest's own decorators each add a wrapper at run time, and its parser ignores a body with
another Content-Type. So its `doc` only describes here, and one wrapper does the work.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Literal

import flask_smorest
from flask import Response, request
from marshmallow import Schema

from ginrummy.api import incoming
from ginrummy.api.problems import KINDS, MEDIA_TYPE, document
from ginrummy.store.games import GAME_ID

View = Callable[..., Response]


@dataclass(frozen=True, kw_only=True)
class Operation:
    reply: type[Schema] | None = None
    status: int = 200
    body: type[Schema] | None = None
    body_example: object = None
    query: type[Schema] | None = None
    token: Literal["required", "optional"] | None = None
    api_key: bool = False  # when the service has keys
    rate_limited: bool = False
    uses_store: bool = True
    errors: Sequence[str] = ()
    headers: Sequence[str] = ()  # names of shared header parameters
    responses: Mapping[int, object] = field(default_factory=dict)  # other than JSON or problems


class Routes(flask_smorest.Blueprint):  # type: ignore[misc]
    def operation(self, method: str, rule: str, **terms: Any) -> Callable[[View], View]:
        """The view's name gives the operationId, and its docstring the description.

        It is called with the loaded body or query, if any, and then the path's variables.
        """
        operation = Operation(**terms)

        def register(view: View) -> View:
            first, *rest = view.__name__.split("_")
            name = first + "".join(map(str.title, rest))
            guarded = _guarded(view, name, operation)
            described = _describe(name, operation, in_game="<game_id>" in rule)
            vars(guarded).update(vars(self.doc(**described)(guarded)))
            self.add_url_rule(rule, view_func=guarded, methods=[method])
            return view

        return register


def _guarded(view: View, name: str, operation: Operation) -> View:
    body = operation.body() if operation.body else None
    query = operation.query() if operation.query else None

    @wraps(view)
    def guarded(**path: str) -> Response:
        environ = request.environ
        environ["ginrummy.operation"] = name
        if path and GAME_ID.fullmatch(path["game_id"]):
            environ["ginrummy.game_id"] = path["game_id"]
        if operation.rate_limited:  # first, so that requests with a wrong key count too
            incoming.count_against_rate_limit()
        if operation.api_key:
            incoming.require_api_key()
        if operation.token == "required":
            incoming.seat_token()
        if body:
            return view(incoming.load(body, incoming.json_body()), **path)
        if query:
            return view(incoming.load(query, request.args.to_dict()), **path)
        return view(**path)

    return guarded


def _describe(name: str, operation: Operation, *, in_game: bool) -> dict[str, Any]:
    responses: dict[int, Any] = {}
    if operation.reply:
        content: dict[str, object] = {"application/json": {"schema": operation.reply}}
        responses[operation.status] = {"description": "Done.", "content": content}
    responses |= operation.responses
    codes = _error_codes(operation, in_game=in_game)
    for status in sorted({KINDS[code].status for code in codes}):
        responses[status] = _problem_response([c for c in codes if KINDS[c].status == status])

    parameters: list[object] = list(operation.headers)
    if operation.query:
        parameters.append({"in": "query", "schema": operation.query})
    described = {
        "operationId": name,
        "parameters": parameters,
        "security": _security(operation),
        "responses": responses,
    }
    if operation.body:
        content = {
            "application/json": {"schema": operation.body, "example": operation.body_example}
        }
        required = any(field.required for field in operation.body().fields.values())
        described["requestBody"] = {"required": required, "content": content}
    return described


def _error_codes(operation: Operation, *, in_game: bool) -> list[str]:
    implied = {
        "malformed_request": True,
        "head_too_large": True,
        "malformed_json": operation.body,
        "request_timeout": operation.body,
        "body_too_large": operation.body,
        "invalid_request": operation.body or operation.query,
        "token_required": operation.token == "required",
        "invalid_token": operation.token,
        "invalid_api_key": operation.api_key,
        "game_not_found": in_game,
        "not_found": in_game,
        "rate_limited": operation.rate_limited,
        "store_unavailable": operation.uses_store,
    }
    return [code for code in KINDS if implied.get(code) or code in operation.errors]


def _problem_response(codes: list[str]) -> dict[str, object]:
    example = document(codes[0], KINDS[codes[0]].title + ".")
    response: dict[str, object] = {
        "description": " ".join(f"`{code}`: {KINDS[code].title}." for code in codes),
        "content": {MEDIA_TYPE: {"schema": "Problem", "example": example}},
    }
    if KINDS[codes[0]].status in (429, 503):
        response["headers"] = {"Retry-After": "RetryAfter"}
    return response


def _security(operation: Operation) -> list[dict[str, list[str]]]:
    """The alternatives. An API key is optional here because a service may have none."""
    seat: dict[str, list[str]] = {"seatToken": []}
    ways = [seat] if operation.token else []
    if operation.token != "required":
        ways.append({})
    if operation.api_key:
        ways = [way | {"apiKey": []} for way in ways] + ways
    return [] if ways == [{}] else ways
