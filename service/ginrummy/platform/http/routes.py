"""A blueprint whose routes say who may call them. The same words guard and document a route."""

import re
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any, Concatenate, Generic, NamedTuple, TypeVar, cast, get_type_hints
from wsgiref.types import WSGIEnvironment

import flask_smorest
from flask import Response, request
from msgspec import Struct

from ginrummy.platform.http.gate import Needs, gate
from ginrummy.platform.http.problems import NeedsKeys
from ginrummy.platform.http.replies import no_content, reply
from ginrummy.platform.http.requests.bodies import Parser
from ginrummy.platform.http.requests.idempotency import SECRET_KEY_LENGTH, idempotency_key
from ginrummy.platform.http.sharing import UNSHARED_PATHS
from ginrummy.platform.http.spec.schemas import name_of
from ginrummy.platform.redis.client import durably
from ginrummy.platform.tokens import ID

BYTES_A_REQUEST = 1024  # about what a friend request or an idempotency key takes in Redis

Deps = TypeVar("Deps")
View = Callable[Concatenate[Deps, ...], Response | Struct | None]
F = TypeVar("F")

_TOKEN: dict[str, list[str]] = {"seatToken": []}
_KEY: dict[str, list[str]] = {"apiKey": []}
# The credentials that each allows, and the errors that its check can give.
_DOCUMENTED: dict[Needs, tuple[list[dict[str, list[str]]], list[str]]] = {
    "nothing": ([], []),
    "viewer": ([_TOKEN | _KEY, _TOKEN, _KEY, {}], ["invalid_token"]),
    "anyone": ([_TOKEN | _KEY, _TOKEN, _KEY, {}], ["invalid_token"]),
    "seat": ([_TOKEN | _KEY, _TOKEN], ["token_required", "invalid_token", "not_seated"]),
    "player": ([_TOKEN], ["token_required", "invalid_token"]),
    "account": ([_TOKEN], ["token_required", "invalid_token"]),
    "app": ([_KEY, _TOKEN, {}], ["invalid_api_key", "invalid_token"]),
    "organiser": ([_KEY, _TOKEN, {}], ["invalid_api_key", "invalid_token"]),
    "staff": ([_KEY], ["invalid_api_key", "invalid_token"]),
    "backend": ([_KEY], ["invalid_api_key", "invalid_token", "method_not_allowed"]),
    "any_key": ([_KEY, _TOKEN, {}], ["invalid_api_key"]),
}


class BoundRoutes(NamedTuple):
    routes: "Routes[Any]"
    deps: object


class Routes(flask_smorest.Blueprint, Generic[Deps]):  # type: ignore[misc]
    """Each view's first argument is the `deps` that the wiring has bound these routes to."""

    ARGUMENTS_PARSER = Parser()

    def __init__(self, name: str, description: str, url_prefix: str = "/v1") -> None:
        super().__init__(name, __name__, description=description, url_prefix=url_prefix)
        self.operation_ids: list[str] = []

    def bind(self, deps: Deps) -> BoundRoutes:
        return BoundRoutes(self, deps)

    def operation(
        self,
        method: str,
        rule: str,
        *,
        needs: Needs,
        rate_limited: bool | None = None,
        uses_store: bool = True,
        **documented: Any,
    ) -> Callable[[View[Deps]], View[Deps]]:
        """Register a view. Its name gives the operationId, and its docstring the two texts.

        A view that returns a struct answers 200 with it. All but GET is `rate_limited` by default.
        A `<game_id>` in the rule documents `game_not_found`, and so does each such id.
        """
        security, auth_errors = _DOCUMENTED[needs]
        codes = [*auth_errors, *(f"{thing}_not_found" for thing in re.findall(r"<(\w+)_id>", rule))]
        codes += ["player_banned"] * ("invalid_token" in auth_errors and needs != "account")
        codes += ["token_expired"] * ("invalid_token" in auth_errors)
        codes += ["rate_limited"] * (rule not in UNSHARED_PATHS)
        codes += ["store_unavailable"] * uses_store

        def register(view: View[Deps]) -> View[Deps]:
            first, *rest = view.__name__.split("_")
            name = first + "".join(map(str.title, rest))
            self.operation_ids.append(name)
            if issubclass(struct := get_type_hints(view)["return"], Struct):
                view = self.reply(200, struct)(view)
            extra = {"x-errors": codes, "x-headers": [], **documented}
            for list_name, more in vars(view).get("documented", {}).items():
                extra[list_name] += more
            described = self.doc(operationId=name, security=security, **extra)(view)
            is_limited = method != "GET" if rate_limited is None else rate_limited
            guarded = wraps(described)(_guarded(view, name, needs, rate_limited=is_limited))
            self.add_url_rule(rule, view_func=guarded, methods=[method])
            return view

        return register

    def errors(self, *codes: str) -> Callable[[F], F]:
        """Document the errors that are beyond the usual ones."""
        return partial(_document, "x-errors", codes)

    def headers(self, *names: str) -> Callable[[F], F]:
        """Document some of the shared header parameters."""
        return partial(_document, "x-headers", names)

    def idempotent(self, *, is_secret: bool = False) -> Callable[[F], F]:
        """The view gets the `key`. One whose replay holds tokens must be hard to guess."""

        def with_key(view: Any) -> Any:
            @self.errors("idempotency_key_reused")
            @self.headers("SecretIdempotencyKey" if is_secret else "IdempotencyKey")
            @wraps(view)
            def keyed(*args: Any, **named: Any) -> Any:
                key = idempotency_key(SECRET_KEY_LENGTH if is_secret else 1)
                return view(*args, key=key, **named)

            return keyed

        return with_key

    def body(self, schema: type, example: object) -> Callable[[F], F]:
        """The view gets the loaded body as its next argument."""
        shared = schema()  # given the class, webargs would build one for each request
        required = any(field.required for field in shared.fields.values())
        return cast("Callable[[F], F]", self.arguments(shared, example=example, required=required))

    def query(self, schema: type) -> Callable[[F], F]:
        """The view gets the query's parameters as keyword arguments. One that is absent is None."""
        return cast("Callable[[F], F]", self.arguments(schema(), location="query", as_kwargs=True))

    def reply(self, status: int, struct: type | None = None, **options: Any) -> Callable[[F], F]:
        """Document a reply. A view that makes no response itself is answered with this status."""

        def documented(view: Any) -> Any:
            @wraps(view)
            def responding(*args: Any, **named: Any) -> Response:
                if isinstance(body := view(*args, **named), Response):
                    return body
                return no_content() if body is None else reply(body, status)

            return self.response(status, struct and name_of(struct), **options)(responding)

        return documented

    def text_reply(self, content_type: str, example: str) -> Callable[[F], F]:
        text = {"type": "string"}
        return cast(
            "Callable[[F], F]", self.response(200, text, content_type=content_type, example=example)
        )


def _document(list_name: str, more: Sequence[str], view: F) -> F:
    vars(view).setdefault("documented", {}).setdefault(list_name, []).extend(more)
    return view


def label(environ: WSGIEnvironment, operation: str, game_id: str | None) -> None:
    """Name the request for the access log and the metrics."""
    environ["ginrummy.operation"], environ["ginrummy.game_id"] = operation, game_id


def _guarded(view: View[Deps], name: str, needs: Needs, *, rate_limited: bool) -> View[Deps]:
    def guarded(deps: Deps, **path: str) -> Response | Struct | None:
        game_id, environ = path.get("game_id", ""), request.environ
        label(environ, name, game_id if ID.fullmatch(game_id) else None)
        if rate_limited:
            gate().count_request(environ)
        if needs == "backend" and gate().service.apps.is_open:
            raise NeedsKeys(["GET", "HEAD"] * (request.method == "DELETE") + ["OPTIONS"])
        if needs != "nothing":
            environ["ginrummy.caller"] = gate().admit_request(environ, needs)
        if request.method in ("GET", "HEAD"):
            return view(deps, **path)
        adds_something = rate_limited and request.method != "DELETE"
        if adds_something:
            gate().service.headroom.check_share()
        with durably():
            response = view(deps, **path)
        if adds_something:
            gate().service.headroom.spend(BYTES_A_REQUEST + 2 * len(environ["PATH_INFO"]))
        return response

    return guarded
