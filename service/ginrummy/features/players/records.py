"""A player's finished games as records, a page at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from flask import Response
from msgspec import Struct

from ginrummy.engine.records.record import Record
from ginrummy.features.players.games import GameLists
from ginrummy.features.players.replies import GameList
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.reading import read_record
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.gate import caller, calling_player
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.http.replies import long_reply
from ginrummy.platform.http.requests.fields import QueryInteger
from ginrummy.platform.http.requests.paging import PageQuerySchema
from ginrummy.platform.http.routes import Routes

_PIECES_AT_ONCE = 600  # all of a usual page


class History(NamedTuple):
    lists: GameLists
    tables: Tables


class RecordList(Struct):
    records: list[Record]
    next_cursor: str | None


class RecordListQuerySchema(PageQuerySchema):
    limit = QueryInteger(1, 50, load_default=20, about="The most records to return.")


routes = Routes[History]("records", "The records of a player's own games.")


@routes.operation("GET", "/players/me/records", needs="player", rate_limited=True)
@routes.query(RecordListQuerySchema)
@routes.reply(200, RecordList)
def list_own_records(history: History, limit: int, cursor: str | None) -> Response:
    """Export your finished games

    The latest first. A game that has expired or is still sealed is left out, so a page can be
    short or empty. Go on until `next_cursor` is null.
    """
    page = history.lists.page(calling_player().id, "finished", limit, cursor, dealt=True)
    return long_reply(_pieces(history.tables, page, caller()), _PIECES_AT_ONCE)


def _pieces(tables: Tables, page: GameList, asking: Caller) -> Iterator[bytes]:
    yield b'{"records":['
    comma = b""
    for game in page.games:
        try:
            record = read_record(tables, game.id, asking)
        except (GameNotFound, Refused):
            continue
        yield comma
        yield from record
        comma = b","
    yield b'],"next_cursor":%s}' % msgspec.json.encode(page.next_cursor)
