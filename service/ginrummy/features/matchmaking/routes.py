"""The quick-match route."""

from typing import Any

from flask import Response
from marshmallow import post_load

from ginrummy.bots import ROSTER
from ginrummy.engine.rules import MAX_SEATS, MIN_SEATS
from ginrummy.features.matchmaking import search
from ginrummy.features.tables.http.replies import Seated
from ginrummy.features.tables.http.requests import (
    ABOUT_PLAYER_REMATCH,
    ClockRequestSchema,
    RulesRequestSchema,
    rules_of,
)
from ginrummy.features.tables.http.seats import seated_reply
from ginrummy.platform.http.gate import caller, calling_app
from ginrummy.platform.http.requests import fields
from ginrummy.platform.http.requests.fields import Request
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.http.spec.document import REPLAYED

routes = Routes[search.Matchmaking]("matchmaking", "")


class MatchRequestSchema(Request):
    name = fields.Name()
    rules = fields.Nested(RulesRequestSchema)
    seats = fields.Integer(MIN_SEATS, MAX_SEATS, about="Default: 2.")
    clock = fields.Nested(ClockRequestSchema)
    bot_after_seconds = fields.Integer(0, 86400, about="Bots then take the open seats.")
    bot = fields.Choice(ROSTER, about="The level of those bots. Default: medium.")
    hints = fields.Boolean(about="`false` keeps hints off against those bots.")
    player_rematch = fields.Boolean(about=ABOUT_PLAYER_REMATCH)
    reference = fields.Reference()
    entropy = fields.Entropy()
    pool = fields.Text(100, about="Only requests with the same pool meet.")
    rated = fields.Boolean(
        about="For a player. It prefers a near rating, and widens with the wait."
    )
    metadata = fields.Metadata(
        "Needs the API key. It is kept for this seat, for webhooks and results."
    )

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> search.MatchRequest:
        return search.MatchRequest(**{**data, "rules": rules_of(data, data.get("seats", 2))})


# Generated clients have it under this tag.
@routes.operation("POST", "/matchmaking", needs="app", tags=["seats"])
@routes.errors("not_allowed", "too_many_games", "seat_taken", "game_not_found", "not_seated")
@routes.body(
    MatchRequestSchema, {"name": "North", "rules": {"preset": "oklahoma"}, "bot_after_seconds": 20}
)
@routes.reply(200, Seated, headers=REPLAYED)
@routes.idempotent(is_secret=True)
def find_match(
    matchmaking: search.Matchmaking, wanted: search.MatchRequest, key: str | None
) -> Response:
    """Find a quick match

    A seat in the oldest waiting game of this app with the same rules, seats, clock and pool, else
    in a new one. While you wait, read, poll or stream the game with your token. A player who
    hangs up, or is not heard from for 30 seconds, is not paired. Leave by resigning. A seat that
    the API key queues with a `pool`, `metadata` or `reference` meets only seats that the key
    has queued.
    """
    return seated_reply(*search.find_match(matchmaking, calling_app(), caller(), wanted, key))
