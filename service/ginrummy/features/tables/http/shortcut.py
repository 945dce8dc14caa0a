"""The busiest route, and its shortcut past Flask, which would cost a third of the request."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.http.replies import MoveReply, events_of, game_of
from ginrummy.features.tables.http.requests import parse_move
from ginrummy.features.tables.play import moves
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.gate import Gate
from ginrummy.platform.http.replies import NO_STORE, REPLAYED, encode, json_headers
from ginrummy.platform.http.requests.bodies import json_body
from ginrummy.platform.http.requests.idempotency import checked_key
from ginrummy.platform.http.routes import label
from ginrummy.platform.redis.client import durably
from ginrummy.platform.tokens import ID

_PATH = re.compile(f"/v1/games/({ID.pattern})/moves")
_MINIMAL = re.compile(r'(^|,)\s*return\s*=\s*"?minimal"?\s*($|[,;])', re.I)
_FAILURE = "ginrummy.move_failure"


def answer(
    tables: Tables, caller: Caller, environ: WSGIEnvironment, game_id: str
) -> tuple[str, list[tuple[str, str]], list[bytes]]:
    """The reply's status, headers and body."""
    if _FAILURE in environ:
        raise environ.pop(_FAILURE)
    wanted = parse_move(json_body(environ, tables.settings.read_timeout))
    key = checked_key(environ.get("HTTP_IDEMPOTENCY_KEY"))
    [state] = moves.make_moves(tables, [moves.sent_move(game_id, caller, wanted, key)])
    if isinstance(state, Exception):
        raise state
    if _MINIMAL.search(environ.get("HTTP_PREFER", "")):
        headers = [NO_STORE, ("Preference-Applied", "return=minimal"), *[REPLAYED] * state.replayed]
        return "204 No Content", headers, []
    data = encode(MoveReply(game_of(state), events_of(state)))
    return "200 OK", json_headers(data, replayed=state.replayed), [data]


def shortcut(tables: Tables, gate: Gate, flask: WSGIApplication) -> WSGIApplication:
    """Anything unusual goes through Flask. So does a failure, to be worded but not tried again."""

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_usual = environ["REQUEST_METHOD"] == "POST" and not environ.get("QUERY_STRING")
        if not (found := is_usual and _PATH.fullmatch(environ["PATH_INFO"])):
            return flask(environ, start_response)
        label(environ, "makeMove", found[1])
        try:
            caller = gate.admit_request(environ, "seat")
            with durably():
                status, headers, body = answer(tables, caller, environ, found[1])
        except Exception as error:
            environ[_FAILURE] = error
            return flask(environ, start_response)
        start_response(status, headers)
        return body

    return application
