"""What only an app's backend may do to its games."""

from flask import Response
from msgspec.structs import replace

from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.http.replies import Aborted, SeatToken, game_of
from ginrummy.features.tables.play import managing
from ginrummy.platform.http.gate import caller
from ginrummy.platform.http.replies import reply
from ginrummy.platform.http.requests.idempotency import request_secrets
from ginrummy.platform.http.routes import Routes

routes = Routes[Tables]("backend", "For an app's backend. A service without keys answers 405.")


# Generated clients have it under this tag.
@routes.operation("DELETE", "/games/<game_id>", needs="backend", tags=["games"])
@routes.reply(204, description="The game is gone.")
def delete_game(tables: Tables, game_id: str) -> None:
    """Delete a game

    For a key of the app that made the game. Its streams end. A service without keys answers 405.
    """
    managing.delete_game(tables, caller(), game_id)


@routes.operation("POST", "/games/<game_id>/abort", needs="backend")
@routes.errors("game_finished", "game_is_sealed")
@routes.reply(200, Aborted)
def abort_game(tables: Tables, game_id: str) -> Response:
    """End a game with no winner

    It counts for no rating or statistic. Asking again is harmless.
    """
    state = managing.abort_game(tables, game_id, caller())
    return reply(Aborted(game_of(replace(state, is_for_its_maker=True))), replayed=state.replayed)


@routes.operation("POST", "/games/<game_id>/seats/<int:seat>/token", needs="backend")
@routes.errors("game_is_sealed")
@routes.idempotent(is_secret=True)
def replace_seat_token(tables: Tables, game_id: str, seat: int, key: str | None) -> SeatToken:
    """Give a seat a new token

    The old token stops working at once, and its streams end.
    """
    with request_secrets(tables.service.claims, caller(), key, "token", game_id, seat) as secrets:
        managing.replace_token(tables, caller(), game_id, seat, secrets.token())
    return SeatToken(seat, secrets.token())
