"""Getting a seat: by invitation, quick match or rematch."""

from flask import Response

from ginrummy.api.incoming import caller, context, seat_token
from ginrummy.api.operations import Routes
from ginrummy.api.outgoing import game_of, reply
from ginrummy.play import quick_match, seating
from ginrummy.play.seen import Seen
from ginrummy.schemas.replies import RematchSchema, SeatedSchema
from ginrummy.schemas.requests import JoinRequestSchema, MatchRequestSchema, RematchRequestSchema

routes = Routes("seats", __name__, url_prefix="/v1", description="Finding someone to play.")


def _seated(seen: Seen, token: str) -> Response:
    body = {"game": game_of(seen), "seat": seen.seat, "token": token}
    return reply(body, replayed=seen.replayed)


@routes.operation(
    "POST",
    "/games/<game_id>/join",
    body=JoinRequestSchema,
    body_example={"join_code": "t4vjq2xk7m3zr5bwc6hd", "name": "South", "entropy": "tulip"},
    reply=SeatedSchema,
    rate_limited=True,
    headers=["SecretIdempotencyKey"],
    errors=["invalid_join_code", "seat_taken", "game_finished", "idempotency_key_reused"],
)
def join_game(wanted: seating.JoinRequest, game_id: str) -> Response:
    """Take an open seat

    A join code works once. The last player to join starts the game.
    """
    return _seated(*seating.join_game(context(), caller(), game_id, wanted))


@routes.operation(
    "POST",
    "/matchmaking",
    body=MatchRequestSchema,
    body_example={"name": "North", "rules": {"preset": "oklahoma"}, "bot_after_seconds": 20},
    reply=SeatedSchema,
    api_key=True,
    rate_limited=True,
    headers=["SecretIdempotencyKey"],
    errors=["idempotency_key_reused"],
)
def find_match(wanted: quick_match.MatchRequest) -> Response:
    """Find a quick match

    A seat in the oldest waiting game with the same rules, seats, clock and API key, else in a
    new one. While you wait, read, poll or stream the game with your token: a player who is not
    heard from for 30 seconds is not paired. Leave by resigning.
    """
    return _seated(*quick_match.find_match(context(), caller(), wanted))


@routes.operation(
    "POST",
    "/games/<game_id>/rematch",
    body=RematchRequestSchema,
    body_example={"entropy": "tulip"},
    reply=RematchSchema,
    token="required",
    api_key=True,
    rate_limited=True,
    errors=["game_not_finished", "game_not_started", "game_finished"],
)
def request_rematch(entropy: str, game_id: str) -> Response:
    """Ask for a rematch

    Every seat gets the same new game, with the same players, rules and tokens. It waits until
    each person has asked. Asking again is harmless; decline by resigning from the new game.
    """
    return reply({"game": game_of(seating.rematch(context(), game_id, seat_token(), entropy))})
