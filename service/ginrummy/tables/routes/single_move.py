"""The busiest route, and its shortcut past Flask, which would cost a third of the request."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from ginrummy.api.bodies import json_body, load
from ginrummy.api.callers import caller_of
from ginrummy.api.repeats import checked_key
from ginrummy.api.replies import encode, json_headers
from ginrummy.api.routes import label
from ginrummy.api.service import Service
from ginrummy.api.tokens import ID
from ginrummy.tables import moving, requests
from ginrummy.tables.context import Tables
from ginrummy.tables.replies import MoveReply, events_of, game_of

_PATH = re.compile(f"/v1/games/({ID.pattern})/moves")
_FAILURE = "ginrummy.move_failure"


def answer(service: Service, environ: WSGIEnvironment, game_id: str) -> tuple[MoveReply, bool]:
    """The reply, and whether it is a replay."""
    if _FAILURE in environ:
        raise environ.pop(_FAILURE)
    caller = caller_of(service, environ)
    body = json_body(environ, service.settings.read_timeout)
    wanted = requests.plain_move(body) or load(requests.MOVE_SCHEMA, body)
    key = checked_key(environ.get("HTTP_IDEMPOTENCY_KEY"))
    state = moving.make_move(service.get(Tables), moving.sent_move(game_id, caller, wanted, key))
    return MoveReply(game_of(state), events_of(state)), state.replayed


def shortcut(service: Service, flask: WSGIApplication) -> WSGIApplication:
    """Anything unusual goes through Flask. So does a failure, to be worded but not tried again."""

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_usual = "HTTP_AUTHORIZATION" in environ and not environ.get("QUERY_STRING")
        found = (
            is_usual
            and environ["REQUEST_METHOD"] == "POST"
            and _PATH.fullmatch(environ["PATH_INFO"])
        )
        if not found:
            return flask(environ, start_response)
        label(environ, "makeMove", found[1])
        try:
            body, replayed = answer(service, environ, found[1])
            data = encode(body)
        except Exception as error:
            environ[_FAILURE] = error
            return flask(environ, start_response)
        start_response("200 OK", json_headers(data, replayed=replayed))
        return [data]

    return application
