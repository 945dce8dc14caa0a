"""Sending an emote."""

from flask import Response
from msgspec import Struct

from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play import emotes
from ginrummy.platform.http.gate import caller
from ginrummy.platform.http.replies import no_content
from ginrummy.platform.http.requests import fields
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.http.spec.document import REPLAYED

routes = Routes[Tables]("emotes", "Saying hello, or good game, without free text.")


class EmoteRequestSchema(fields.Request):
    emote = fields.Text(40, required=True, about="One of the app's emotes.")


class EmoteList(Struct):
    emotes: tuple[str, ...]


@routes.operation("GET", "/games/<game_id>/emotes", needs="seat")
def list_emotes(tables: Tables, game_id: str) -> EmoteList:
    """List the emotes that a seat can send

    The list is empty if the game's app has turned them off.
    """
    return EmoteList(emotes.list_emotes(tables, game_id, caller()))


@routes.operation("POST", "/games/<game_id>/emotes", needs="seat", rate_limited=True)
@routes.errors("not_allowed", "game_finished", "too_many_emotes")
@routes.body(EmoteRequestSchema, {"emote": "good_game"})
@routes.reply(204, description="The seat's `emote` is in the view.", headers=REPLAYED)
@routes.idempotent()
def send_emote(tables: Tables, body: dict[str, str], game_id: str, key: str | None) -> Response:
    """Send an emote

    A seat may send one in 3 seconds and 30 in a game, until ten minutes after the game's end.
    It never makes a move's `expected_version` stale.
    """
    is_repeat = emotes.send_emote(tables, game_id, caller(), body["emote"], key)
    return no_content(replayed=is_repeat)
