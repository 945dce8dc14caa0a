"""Creating, reading and playing games."""

from typing import get_args

from flask import Response, request
from werkzeug.exceptions import MethodNotAllowed

from ginrummy.api.incoming import (
    api_key_owner,
    caller,
    context,
    idempotency_key,
    optional_token,
    seat_token,
)
from ginrummy.api.operations import Routes
from ginrummy.api.outgoing import events_of, game_of, reply
from ginrummy.engine.errors import Refusal
from ginrummy.play import moving, reading, seating
from ginrummy.schemas.game import GameSchema, ScoresSchema
from ginrummy.schemas.replies import CreatedSchema, MoveReplySchema, RecordSchema
from ginrummy.schemas.requests import GameRequestSchema, MoveRequestSchema

routes = Routes("games", __name__, url_prefix="/v1", description="Games, moves and scores.")


@routes.operation(
    "POST",
    "/games",
    body=GameRequestSchema,
    body_example={
        "players": [{"name": "North"}, {"bot": "expert"}],
        "rules": {"preset": "classic"},
    },
    reply=CreatedSchema,
    status=201,
    api_key=True,
    rate_limited=True,
    headers=["SecretIdempotencyKey"],
    errors=["idempotency_key_reused"],
)
def create_game(wanted: seating.GameRequest) -> Response:
    """Create a game

    Every field is optional: `{}` starts a classic game for two. The reply holds the public view,
    and each seat's token or join code. They are not shown again.
    """
    seen, credentials = seating.create_game(context(), caller(), wanted)
    body = {"game": game_of(seen), "credentials": credentials}
    response = reply(body, 201, replayed=seen.replayed)
    response.headers["Location"] = f"{request.script_root}/v1/games/{seen.table.id}"
    return response


@routes.operation(
    "GET",
    "/games/<game_id>",
    reply=GameSchema,
    token="optional",
    headers=["IfNoneMatch"],
    responses={304: {"description": "The game has not changed."}},
)
def get_game(game_id: str) -> Response:
    """Read a game

    With a token, that seat's view; without, the public view. Send the `ETag` back in
    `If-None-Match` to get 304 while nothing has changed.
    """
    seen = reading.read_game(context(), game_id, optional_token())
    # With the seat in it, one viewer's tag never stands for another's view.
    tag = str(seen.table.version) + ("" if seen.seat is None else f".{seen.seat}")
    unchanged = request.if_none_match.contains_weak(tag)
    response = Response(status=304) if unchanged else reply(game_of(seen))
    response.set_etag(tag)
    response.headers["Cache-Control"] = "no-cache" if seen.seat is None else "no-store"
    response.headers["Vary"] = "Authorization"
    return response


@routes.operation(
    "DELETE",
    "/games/<game_id>",
    api_key=True,
    rate_limited=True,
    responses={204: {"description": "The game is gone."}},
    errors=["method_not_allowed"],
)
def delete_game(game_id: str) -> Response:
    """Delete a game

    For the API key that made the game. Its streams end. A service without keys answers 405.
    """
    if (owner := api_key_owner()) is None:
        raise MethodNotAllowed(["GET", "HEAD", "OPTIONS"])
    seating.delete_game(context(), owner, game_id)
    return Response(status=204)


@routes.operation(
    "POST",
    "/games/<game_id>/moves",
    body=MoveRequestSchema,
    body_example={"type": "discard", "card": "9C", "expected_version": 7},
    reply=MoveReplySchema,
    token="required",
    headers=["IdempotencyKey"],
    errors=[
        *get_args(Refusal),
        "version_conflict",
        "idempotency_key_reused",
    ],
)
def make_move(wanted: moving.MoveRequest, game_id: str) -> Response:
    """Draw, discard, pass, knock or resign

    Post one of the view's `legal_moves` as it stands. Bots answer before the reply is sent.
    With an `Idempotency-Key`, sending the request again is always safe.
    """
    seen = moving.make_move(context(), game_id, seat_token(), wanted, idempotency_key())
    return reply({"game": game_of(seen), "events": events_of(seen)}, replayed=seen.replayed)


@routes.operation("GET", "/games/<game_id>/scores", reply=ScoresSchema, token="optional")
def get_scores(game_id: str) -> Response:
    """Read the score sheet

    The totals, and how every hand ended. It is the same for all viewers.
    """
    return reply(reading.read_scores(context(), game_id, optional_token()))


@routes.operation(
    "GET",
    "/games/<game_id>/record",
    reply=RecordSchema,
    token="optional",
    rate_limited=True,
    errors=["game_not_finished"],
)
def get_record(game_id: str) -> Response:
    """Export a finished game

    The seed, every deal and every move: all that `gin-rummy verify` needs to check the game.
    """
    return reply(reading.read_record(context(), game_id, optional_token()))
