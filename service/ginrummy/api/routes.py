"""A blueprint whose routes say who may call them. The same words guard and document a route."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, Literal
from wsgiref.types import WSGIEnvironment

import flask_smorest
from flask import Response, request
from werkzeug.exceptions import MethodNotAllowed

from ginrummy.api import callers
from ginrummy.api.bodies import Parser
from ginrummy.api.problems import Refused
from ginrummy.api.reply_schemas import name_of
from ginrummy.api.service import service
from ginrummy.api.tokens import ID, digest

View = Callable[..., Response]
Decorator = Callable[[View], View]

Needs = Literal[
    "nothing",
    "viewer",  # a seat's or player's token if there is one, and the app's key if there is one
    "seat",  # a seat's or player's token
    "player",  # a player's token
    "app",  # the app's key or a player's token, unless the service has no keys
    "backend",  # the app's key; on a service without keys the route does not exist
    "operator",  # any key, also as a Bearer token, unless the service has no keys
]

_TOKEN: dict[str, list[str]] = {"seatToken": []}
_KEY: dict[str, list[str]] = {"apiKey": []}
# The credentials that each allows, and the errors that its check can give.
_DOCUMENTED: dict[Needs, tuple[list[dict[str, list[str]]], list[str]]] = {
    "nothing": ([], []),
    "viewer": ([_TOKEN | _KEY, _TOKEN, _KEY, {}], ["invalid_token"]),
    "seat": ([_TOKEN | _KEY, _TOKEN], ["token_required", "invalid_token"]),
    "player": ([_TOKEN], ["token_required", "invalid_token"]),
    "app": ([_KEY, _TOKEN, {}], ["invalid_api_key", "invalid_token"]),
    "backend": ([_KEY], ["invalid_api_key", "invalid_token", "method_not_allowed"]),
    "operator": ([_KEY, _TOKEN, {}], ["invalid_api_key"]),
}


class Routes(flask_smorest.Blueprint):  # type: ignore[misc]
    ARGUMENTS_PARSER = Parser()

    def __init__(self, name: str, description: str, url_prefix: str = "/v1") -> None:
        super().__init__(name, __name__, description=description, url_prefix=url_prefix)
        self.operation_ids: list[str] = []

    def operation(
        self,
        method: str,
        rule: str,
        *,
        needs: Needs,
        rate_limited: bool = False,
        uses_store: bool = True,
        errors: Sequence[str] = (),
        headers: Sequence[str] = (),
        **documented: Any,
    ) -> Decorator:
        """Register a view. Its name gives the operationId, and its docstring the description.

        `headers` names shared header parameters. `errors` are those beyond the usual ones.
        """
        security, auth_errors = _DOCUMENTED[needs]
        codes = [*auth_errors, *errors]
        codes += ["rate_limited"] * rate_limited + ["store_unavailable"] * uses_store

        def register(view: View) -> View:
            first, *rest = view.__name__.split("_")
            name = first + "".join(map(str.title, rest))
            self.operation_ids.append(name)
            extra = {"x-errors": codes, "x-headers": list(headers), **documented}
            described = self.doc(operationId=name, security=security, **extra)(view)
            guarded = wraps(described)(_guarded(view, name, needs, rate_limited=rate_limited))
            self.add_url_rule(rule, view_func=guarded, methods=[method])
            return view

        return register

    def body(self, schema: type, example: object) -> Decorator:
        """The view gets the loaded body as its first argument."""
        required = any(field.required for field in schema().fields.values())
        decorator: Decorator = self.arguments(schema, example=example, required=required)
        return decorator

    def query(self, schema: type) -> Decorator:
        """The view gets the query's parameters as keyword arguments."""
        decorator: Decorator = self.arguments(schema, location="query", as_kwargs=True)
        return decorator

    def reply(self, status: int, struct: type | None = None, **options: Any) -> Decorator:
        decorator: Decorator = self.response(status, struct and name_of(struct), **options)
        return decorator

    def text_reply(self, content_type: str, example: str) -> Decorator:
        text = {"type": "string"}
        decorator: Decorator = self.response(200, text, content_type=content_type, example=example)
        return decorator


def label(environ: WSGIEnvironment, operation: str, game_id: str | None) -> None:
    """Name the request for the access log and the metrics."""
    environ["ginrummy.operation"], environ["ginrummy.game_id"] = operation, game_id


def _guarded(view: View, name: str, needs: Needs, *, rate_limited: bool) -> View:
    def guarded(**path: str) -> Response:
        game_id = path.get("game_id", "")
        label(request.environ, name, game_id if ID.fullmatch(game_id) else None)
        if rate_limited:
            callers.count_against_rate_limit()
        _check(needs)
        return view(**path)

    return guarded


def _check(needs: Needs) -> None:
    if needs == "seat":
        if callers.caller().token is None:
            raise Refused("token_required")
    elif needs == "player":
        callers.calling_player()
    elif needs == "app":
        callers.calling_app()
    elif needs == "backend":
        if service().apps.is_open:
            raise MethodNotAllowed(_other_methods())
        if callers.caller().key_app is None:
            raise Refused("invalid_api_key")
    elif needs == "operator" and not service().apps.is_open:
        bearer = callers.bearer_token(request.headers.get("Authorization"))
        offered = (request.headers.get("X-API-Key", ""), bearer or "")
        if not any(service().apps.is_key(digest(key)) for key in offered):
            raise Refused("invalid_api_key")


def _other_methods() -> list[str]:
    """What is left at this address on a service without keys."""
    return ["GET", "HEAD", "OPTIONS"] if request.method == "DELETE" else ["OPTIONS"]
