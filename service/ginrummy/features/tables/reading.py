"""Reading a game: its view, events, scores and record."""

from collections.abc import Iterator
from contextlib import suppress

from ginrummy.engine.records import record
from ginrummy.engine.records.export import record_pieces
from ginrummy.engine.scoring import Scores, scores
from ginrummy.features.tables.access import is_owner, refuse_if_sealed, seat_of, viewer_of
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play import attendance
from ginrummy.features.tables.seating.offers import with_current_offer
from ginrummy.features.tables.table import Table, TableWithSecrets
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.redis.errors import StoreFull, retry_on_conflict
from ginrummy.platform.times import moment


@retry_on_conflict
def read_game(
    tables: Tables, game_id: str, caller: Caller, after: int = 0, limit: int = 0
) -> TableWithSecrets:
    """The table, and up to `limit` events after the one numbered `after`."""
    table, _, log = tables.store.read_anywhere(game_id, after=after, limit=limit)
    seat = viewer_of(table, caller, tables.now())
    with suppress(StoreFull):  # these only write, and reading must still work
        table = with_current_offer(tables, table)
        note_waiting(tables, table, seat)
        if seat is not None and attendance.is_awaited(table, seat):
            table = attendance.note_opened(tables, table, seat)
    tables.store.confirm(table)
    if after > table.last_event_id:
        raise invalid_field("after", "beyond_the_log", after=after, last=table.last_event_id)
    return TableWithSecrets(table, seat, log, is_for_its_maker=is_owner(table, caller))


def note_waiting(tables: Tables, table: Table, seat: int | None) -> None:
    """Someone who waits in a quick match, or for a rematch, has been heard from."""
    if seat is None:
        return
    if table.quick_match and table.game.status == "waiting":
        tables.presence.heard_from(table.id, seat)
        tables.on_waiting(table, seat)
    elif table.is_live_offer:
        tables.presence.heard_from(table.id, seat)
    elif table.offers_can_lapse and table.offer and table.offer.status == "offered":
        tables.presence.heard_from(table.offer.id, seat)


def read_presence(tables: Tables, game_id: str, caller: Caller) -> list[bool]:
    """By seat. Asking counts as being connected, for a client that only polls."""
    table = tables.store.find(game_id)
    with suppress(StoreFull):
        tables.presence.heard_from(table.id, seat_of(table, caller))
    seats = enumerate(table.seats)
    return [bool(seat.bot) or tables.presence.is_connected(table.id, n) for n, seat in seats]


@retry_on_conflict
def read_scores(tables: Tables, game_id: str, caller: Caller) -> Scores:
    table = read_game(tables, game_id, caller).table
    return scores(table.game, tables.store.hand_results(table))


def read_revealed(tables: Tables, game_id: str, caller: Caller) -> Table:
    """A table whose every card this caller may now see."""
    table = read_game(tables, game_id, caller).table
    refuse_if_sealed(table, tables.now())
    if table.game.ending is None:
        raise Refused("game_not_finished")
    return table


@retry_on_conflict
def read_record(tables: Tables, game_id: str, caller: Caller) -> Iterator[bytes]:
    """The record's JSON in pieces. The log is read a page at a time, as the pieces are sent."""
    table = read_revealed(tables, game_id, caller)
    players = [record.RecordedPlayer(seat.name, seat.bot) for seat in table.seats]
    outline = record.outline(table.id, table.game, players, tables.store.hand_results(table))
    facts = (logged.fact for logged in tables.store.whole_log(table))
    timed = ((logged.fact, moment(logged.at)) for logged in tables.store.whole_log(table))
    return record_pieces(outline, record.deals_in(facts), record.moves_in(timed, outline.players))
