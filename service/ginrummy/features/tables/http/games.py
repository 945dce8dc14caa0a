"""Creating, reading and playing games."""

from flask import Response, request
from msgspec import Raw
from msgspec.structs import replace

from ginrummy.engine.records.record import Record
from ginrummy.engine.scoring import Scores
from ginrummy.features.tables import reading
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import (
    LIMIT_REFUSALS,
    READ_REFUSALS,
    RULE_REFUSALS,
)
from ginrummy.features.tables.http import batches, requests, shortcut
from ginrummy.features.tables.http.replies import BatchReply, Created, GameView, MoveReply, game_of
from ginrummy.features.tables.live import waiting
from ginrummy.features.tables.seating import creating
from ginrummy.features.tables.table import TableWithSecrets
from ginrummy.platform.http.gate import caller, calling_app, gate, waiting_client
from ginrummy.platform.http.replies import encode, long_reply, reply
from ginrummy.platform.http.requests.bodies import refuse_in_query
from ginrummy.platform.http.requests.language import language
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.http.spec.document import REPLAYED, reply_header
from ginrummy.platform.http.spec.samples import SAMPLE_ID

routes = Routes[Tables]("games", "Games, moves and scores.")

_RECORD_PIECES_AT_ONCE = 24  # all of a game of 1,000 moves


@routes.operation("POST", "/games", needs="app")
@routes.errors("not_allowed", "not_accepting", *LIMIT_REFUSALS)
@routes.errors("game_not_found", "game_not_finished", *READ_REFUSALS)  # with `from`
@routes.body(
    requests.GameRequestSchema,
    {"players": [{"name": "North"}, {"bot": "expert"}], "first_dealer": 1},
)
@routes.reply(201, Created, headers=REPLAYED | reply_header("Location", "The new game's address."))
@routes.idempotent(is_secret=True)
def create_game(tables: Tables, wanted: creating.GameRequest, key: str | None) -> Response:
    """Create a game

    Every field is optional: `{}` starts a classic game for two. The reply holds the calling
    player's view, or else the public one, and each seat's token or join code. They are not shown
    again. A player who names another player challenges them, and the game waits for them.
    """
    state, credentials = creating.create_game(tables, calling_app(), caller(), wanted, key)
    view = game_of(replace(state, is_for_its_maker=True))
    response = reply(Created(view, credentials), 201, replayed=state.replayed)
    response.headers["Location"] = f"{request.script_root}/v1/games/{state.table.id}"
    return response


@routes.operation("GET", "/games/<game_id>", needs="viewer")
@routes.headers("IfNoneMatch")
@routes.errors(*READ_REFUSALS, "too_many_streams")
@routes.query(requests.GameQuerySchema)
@routes.reply(200, GameView, headers=reply_header("ETag", "Names this state of this view."))
@routes.reply(304, description="The game has not changed.")
def get_game(tables: Tables, game_id: str, wait: int, after_version: int | None) -> Response:
    """Read a game

    With a token, that seat's view; without, the public view. With `after_version` and `wait`, the
    reply comes as soon as the version is higher, or unchanged after the wait. Send the `ETag`
    back in `If-None-Match` to get 304 while nothing has changed.
    """
    state, view = reading.read_game(tables, game_id, caller()), None
    if wait and after_version is not None and state.table.version <= after_version:
        client = waiting_client(is_seated=state.seat is not None)
        with waiting.viewing(tables, caller(), client, state) as viewer:
            waiting.poll(viewer, client, wait, lambda state: state.table.version > after_version)
            state, view = viewer.state, Raw(viewer.encoded("view", _encoded_view))
    # A restore can use a version again, but not a revision. And each viewer has their own tag.
    table = state.table
    viewer_tag = ".app" * state.is_for_its_maker if state.seat is None else f".{state.seat}"
    tag = f"{table.version}{viewer_tag}-{table.revision[:16]}"
    unchanged = request.if_none_match.contains_weak(tag)
    response = Response(status=304) if unchanged else reply(view or game_of(state))
    response.set_etag(tag)
    is_public = not viewer_tag and not table.private
    response.headers["Cache-Control"] = "no-cache" if is_public else "no-store"
    response.headers["Vary"] = "Authorization, X-API-Key"
    return response


def _encoded_view(state: TableWithSecrets) -> bytes:
    return encode(game_of(state))


@routes.operation(
    "POST",
    "/games/<game_id>/moves",
    needs="seat",
    rate_limited=False,
    # Described here, and not by `routes.body`, as this is the hot route and has a fast path.
    requestBody={
        "required": True,
        "content": {
            "application/json": {
                "schema": requests.MoveRequestSchema,
                "example": {"type": "draw_discard"},
            }
        },
    },
)
@routes.headers("IdempotencyKey", "Prefer")
@routes.errors(*RULE_REFUSALS, "version_conflict", "idempotency_key_reused")
@routes.reply(200, MoveReply, headers=REPLAYED)
@routes.reply(204, description="With `Prefer: return=minimal`.", headers=REPLAYED)
def make_move(tables: Tables, game_id: str) -> Response:
    """Draw, discard, pass, knock, lay off or resign

    Post one of the view's `legal_moves` as it stands, with the seat's token in
    `Authorization: Bearer <token>`. Bots answer before the reply is sent, except the master,
    whose moves arrive as events. With an `Idempotency-Key`, sending it again is always safe.
    """
    refuse_in_query(requests.MOVE_SCHEMA.fields)
    status, headers, body = shortcut.answer(tables, caller(), request.environ, game_id)
    return Response(body, status, headers)


@routes.operation("POST", "/moves", needs="nothing", rate_limited=False, uses_store=False)
@routes.body(
    requests.BatchRequestSchema,
    {"moves": [{"game_id": SAMPLE_ID, "token": "…", "move": {"type": "draw_stock"}}]},
)
def make_moves(tables: Tables, batch: dict[str, list[object]]) -> BatchReply:
    """Make up to 100 moves, in any games

    The results are in the same order, and each is what the single route would answer. Entries
    for one game apply in order. Once one is refused, the later ones for that game get
    `earlier_move_refused`.
    """
    return BatchReply(batches.make_batch(tables, gate(), batch["moves"], language()))


@routes.operation("GET", "/games/<game_id>/scores", needs="viewer")
@routes.errors(*READ_REFUSALS)
def get_scores(tables: Tables, game_id: str) -> Scores:
    """Read the score sheet

    The totals, and how every hand ended. It is the same for all viewers.
    """
    return reading.read_scores(tables, game_id, caller())


@routes.operation("GET", "/games/<game_id>/record", needs="viewer", rate_limited=True)
@routes.errors(*READ_REFUSALS, "game_not_finished")
@routes.reply(200, Record)
def get_record(tables: Tables, game_id: str) -> Response:
    """Export a finished game

    The seed, every deal and every move: all that `gin-rummy verify` needs to check the game.
    """
    return long_reply(reading.read_record(tables, game_id, caller()), _RECORD_PIECES_AT_ONCE)
