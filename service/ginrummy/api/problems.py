"""Every error as an RFC 9457 problem document."""

import logging
from typing import NamedTuple

import msgspec
from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from ginrummy.engine.errors import IllegalMove, InvalidSetup
from ginrummy.play.refusal import Refused, invalid_request
from ginrummy.store.errors import GameNotFound, StoreUnavailable

MEDIA_TYPE = "application/problem+json"

log = logging.getLogger(__name__)


class Kind(NamedTuple):
    status: int
    title: str


KINDS = {
    "malformed_json": Kind(400, "The body is not JSON"),
    "malformed_request": Kind(400, "The request is not valid HTTP"),
    "token_required": Kind(401, "A seat's token is required"),
    "invalid_token": Kind(401, "The token is wrong"),
    "invalid_api_key": Kind(401, "The API key is missing or wrong"),
    "invalid_join_code": Kind(403, "The join code is wrong"),
    "hints_disabled": Kind(403, "This game has no hints"),
    "game_not_found": Kind(404, "No such game"),
    "not_found": Kind(404, "No such route"),
    "method_not_allowed": Kind(405, "The route does not take this method"),
    "request_timeout": Kind(408, "The body came too slowly"),
    "game_not_started": Kind(409, "The game has not started"),
    "game_finished": Kind(409, "The game is over"),
    "version_conflict": Kind(409, "The game has moved on"),
    "not_your_turn": Kind(409, "It is not your turn"),
    "move_not_in_rules": Kind(409, "This game's rules have no such move"),
    "wrong_phase": Kind(409, "The move does not fit the phase"),
    "card_not_in_hand": Kind(409, "You do not hold that card"),
    "cannot_discard_drawn_card": Kind(409, "The card just taken must be kept"),
    "invalid_melds": Kind(409, "The declared melds are not valid"),
    "deadwood_too_high": Kind(409, "Too much deadwood to knock"),
    "seat_taken": Kind(409, "The seat is taken"),
    "game_not_finished": Kind(409, "The game is not over yet"),
    "body_too_large": Kind(413, "The body is too large"),
    "invalid_request": Kind(422, "The request is not valid"),
    "idempotency_key_reused": Kind(422, "The idempotency key belongs to another request"),
    "rate_limited": Kind(429, "Too many requests"),
    "head_too_large": Kind(431, "The address or headers are too large"),
    "internal_error": Kind(500, "The service failed"),
    "store_unavailable": Kind(503, "The store is not available"),
    "too_many_streams": Kind(503, "Too many waiting clients"),
}


def document(code: str, detail: str, **extra: object) -> dict[str, object]:
    status, title = KINDS[code]
    kind = f"urn:gin-rummy:problem:{code}"
    return {"type": kind, "title": title, "status": status, "code": code, "detail": detail, **extra}


def handle_error(error: Exception) -> Response:
    refusal = _as_refusal(error)
    request.environ["ginrummy.problem"] = refusal.code
    body = msgspec.json.encode(document(refusal.code, refusal.detail, **refusal.extra))
    response = Response(body, KINDS[refusal.code].status, content_type=MEDIA_TYPE)
    response.headers["Cache-Control"] = "no-store"
    if refusal.retry_after:
        response.headers["Retry-After"] = str(refusal.retry_after)
    if response.status_code == 401:
        scheme = "ApiKey" if refusal.code == "invalid_api_key" else "Bearer"
        response.headers["WWW-Authenticate"] = scheme
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    return response


def _as_refusal(error: Exception) -> Refused:
    match error:
        case Refused():
            return error
        case IllegalMove():
            return Refused(error.code, error.detail)
        case InvalidSetup():
            return invalid_request({field: [reason] for field, reason in error.errors.items()})
        case GameNotFound():
            return Refused("game_not_found", "No game has this id. It may have expired.")
        case StoreUnavailable():
            advice = "Send the request again shortly, with the same Idempotency-Key if it had one."
            return Refused("store_unavailable", f"{error} {advice}", retry_after=1)
        case NotFound():
            return Refused("not_found", "Nothing is at this address. /docs lists the routes.")
        case MethodNotAllowed():
            allowed = ", ".join(sorted(error.valid_methods or ()))
            return Refused("method_not_allowed", f"This route takes {allowed}.")
        case HTTPException(code=int(status)) if status < 500:
            return Refused("malformed_request", error.description or error.name)
    request_id = request.environ.get("ginrummy.request_id")
    log.error("A request failed.", exc_info=error, extra={"request_id": request_id})
    return Refused("internal_error", f"This is a fault in the service. Its log has {request_id}.")
