"""Getting a seat: by invitation, challenge or rematch."""

from flask import Response

from ginrummy.features.tables import reading
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import LIMIT_REFUSALS
from ginrummy.features.tables.http.replies import (
    Invitation,
    PresenceList,
    Rematch,
    Seated,
    SeatPresence,
    ShortCode,
    game_of,
)
from ginrummy.features.tables.http.requests import (
    InvitationRequestSchema,
    JoinRequestSchema,
    RematchRequestSchema,
)
from ginrummy.features.tables.seating import joining, rematch
from ginrummy.features.tables.seating.invitations import invite_again, seat_behind
from ginrummy.features.tables.table import Table, TableWithSecrets
from ginrummy.platform.http.gate import caller, calling_app, guessing
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.http.replies import reply
from ginrummy.platform.http.requests.idempotency import idempotency_key
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.http.spec.document import REPLAYED

routes = Routes[Tables]("seats", "Finding someone to play.")

_REFUSALS = (*LIMIT_REFUSALS, "not_seated", "not_allowed", "not_accepting", "game_finished")
_JOIN_REFUSALS = (*_REFUSALS, "game_not_found", "seat_taken", "token_required")


def seated_reply(state: TableWithSecrets, token: str) -> Response:
    return reply(Seated(game_of(state), state.seat or 0, token), replayed=state.replayed)


@routes.operation("POST", "/games/<game_id>/join", needs="viewer")
@routes.errors(*_JOIN_REFUSALS, "invalid_join_code")
@routes.body(
    JoinRequestSchema, {"join_code": "t4vjq2xk7m3zr5bwc6hd", "name": "South", "entropy": "tulip"}
)
@routes.reply(200, Seated, headers=REPLAYED)
@routes.idempotent(is_secret=True)
def join_game(
    tables: Tables, wanted: joining.JoinRequest, game_id: str, key: str | None
) -> Response:
    """Take an open seat, or accept a challenge

    A join code works once. With a player's token, the seat becomes that player's. The last to
    join starts the game.
    """
    return seated_reply(*joining.join_game(tables, caller(), game_id, wanted, key))


def _invited_to(tables: Tables, code: str) -> tuple[Table, int]:
    with guessing():
        game_id, seat = seat_behind(tables.service.redis, tables.now(), code)
        table, app = tables.store.table(game_id), caller().app
        if app and not app.owns(table.owner):
            raise Refused("invitation_not_found")
    return table, seat


@routes.operation("POST", "/games/<game_id>/seats/<int:seat>/invitation", needs="seat")
@routes.errors("not_allowed", "seat_taken")
def invite_to_seat(tables: Tables, game_id: str, seat: int) -> ShortCode:
    """Get a short code for an open seat

    For a player who made the game, and does not have its codes on this device. The earlier codes
    go on working.
    """
    return ShortCode(invite_again(tables, caller(), game_id, seat))


@routes.operation("GET", "/invitations/<code>", needs="viewer", rate_limited=True)
@routes.errors("invitation_not_found", "game_not_found")
def get_invitation(tables: Tables, code: str) -> Invitation:
    """Read an invitation

    Who invites with this short code, to what, and whether the seat is still free. Letter case,
    spaces and dashes do not matter. Wrong guesses are limited.
    """
    table, seat = _invited_to(tables, code)
    view = game_of(TableWithSecrets(table, None))
    host = next((each for each in view.players if each.joined and not each.bot), None)
    is_free = view.status == "waiting" and not view.players[seat].joined
    return Invitation(table.id, seat, is_free, host, view.rules, view.clock, view.rated)


@routes.operation("POST", "/invitations/<code>", needs="viewer")
@routes.errors(*_JOIN_REFUSALS, "invitation_not_found")
@routes.body(InvitationRequestSchema, {"name": "South"})
@routes.reply(200, Seated, headers=REPLAYED)
@routes.idempotent(is_secret=True)
def accept_invitation(
    tables: Tables, wanted: joining.JoinRequest, code: str, key: str | None
) -> Response:
    """Take a seat by its short code

    As `POST /v1/games/{game_id}/join` does with the seat's join code.
    """
    table, seat = _invited_to(tables, code)
    return seated_reply(*joining.join_game(tables, caller(), table.id, wanted, key, seat))


@routes.operation("POST", "/games/<game_id>/rematch", needs="seat")
@routes.errors(*_REFUSALS, "invalid_api_key", "game_not_finished", "game_not_started")
@routes.body(RematchRequestSchema, {"entropy": "tulip"})
@routes.headers("IdempotencyKey")
def request_rematch(tables: Tables, wanted: rematch.RematchRequest, game_id: str) -> Rematch:
    """Offer or accept a rematch

    Every seat gets the same new game, with the same players, rules and tokens. It waits until
    each person has asked. To make the offer, send the API key too, or use a player's token if the
    game has `player_rematch`. Decline or withdraw by resigning from the new game. A rated offer
    lapses when its maker has gone.
    """
    state = rematch.ask_for_rematch(
        tables, caller(), game_id, wanted, idempotency_key(), calling_app
    )
    return Rematch(game_of(state))


@routes.operation("GET", "/games/<game_id>/presence", needs="seat", rate_limited=True)
def get_presence(tables: Tables, game_id: str) -> PresenceList:
    """See who is connected

    A seat is connected while it has a stream or long poll open on this game, and for 30 seconds
    after it has called this route. A bot always is.
    """
    connected = reading.read_presence(tables, game_id, caller())
    return PresenceList([SeatPresence(*each) for each in enumerate(connected)])
