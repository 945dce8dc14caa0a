"""Bringing together two games that wait in one queue: one was away, or their ratings were too far.

The two games are on different cluster slots. So the one that is left is marked first, which keeps
others out. Its player then tries for the seat, and the mark becomes `moved_to` or is taken off.
Whoever finds the mark finishes the move, so a failure neither loses a place nor doubles one.
"""

from contextlib import suppress

from msgspec.structs import replace

from ginrummy.features.matchmaking.queues import MERGE_EVERY_MS, MOST_AVOIDED
from ginrummy.features.matchmaking.search import (
    Matchmaking,
    Wishes,
    is_closed_to,
    make_room,
    must_not_meet,
    take_seat,
)
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.table import QuickMatch, Seat, Table, default_name
from ginrummy.platform.redis.errors import retry_on_conflict


def merge(matchmaking: Matchmaking, table: Table) -> int | None:
    tables, queues = matchmaking.tables, matchmaking.queues
    seated, terms = [n for n, seat in enumerate(table.seats) if seat.joined_at], table.quick_match
    if table.game.status != "waiting" or len(seated) > 1 or terms is None:
        return None

    if (target_id := terms.moving_to) is None:
        if not tables.presence.is_present(table, seated[0]):
            return None  # it is scheduled again when they are heard from
        look = _unrated_match if terms.rating is None else _rated_match
        if (target_id := look(matchmaking, table, seated[0])) is None:
            return tables.now() + MERGE_EVERY_MS
        table = _mark(tables, table, replace(terms, moving_to=target_id))

    seat = table.seats[seated[0]]
    if seat.name == default_name(seated[0]):
        seat = replace(seat, name="")  # it gets its new number's
    if not _sit_down(tables, target_id, seat, Wishes(terms, table.player_rematch)):
        queues.unlist(terms.queue, target_id)
        queues.relist(_mark(tables, table, replace(terms, moving_to=None)))
        return tables.now() + MERGE_EVERY_MS
    tables.service.claims.repoint(queues.ticket(terms.queue, seat.holder), table.id, target_id)
    leaving = TableChange(tables, table)
    # Its stake is now in the other game, and must be in one result only.
    leaving.edit_seat(seated[0], reference=None)
    commit(leaving.call_off(), moved_to=target_id)
    queues.unlist(terms.queue, table.id)
    return None


def _rated_match(matchmaking: Matchmaking, table: Table, seat: int) -> str | None:
    tables, avoided = matchmaking.tables, list[str]()
    while len(avoided) < MOST_AVOIDED:
        game_id = matchmaking.queues.older_match(table, tables.now(), avoided)
        seats = tables.visit(game_id or "", lambda other: other.seats) or ()
        if not (game_id and must_not_meet(tables, seats, table.seats[seat])):
            return game_id
        avoided.append(game_id)
    return None


def _unrated_match(matchmaking: Matchmaking, table: Table, seat: int) -> str | None:
    """A game that is fuller or older, so that no two players swap places."""
    tables, terms = matchmaking.tables, table.quick_match
    for game_id in matchmaking.queues.oldest(terms.queue) if terms else ():
        with suppress(GameNotFound):
            if game_id != table.id and (change := make_room(tables, tables.store.table(game_id))):
                other, count = change.before, sum(bool(each.joined_at) for each in change.seats)
                is_better = count > 1 or (other.created_at, other.id) < (table.created_at, table.id)
                if is_better and not is_closed_to(change, table.seats[seat]):
                    return game_id
    return None


def _mark(tables: Tables, table: Table, terms: QuickMatch) -> Table:
    return commit(TableChange(tables, table), quick_match=terms, spoils_no_move=True)[0]


@retry_on_conflict
def _sit_down(tables: Tables, target_id: str, seat: Seat, wishes: Wishes) -> bool:
    try:
        target = tables.store.table(target_id)
    except GameNotFound:
        return False
    if any(each.holder == seat.holder for each in target.seats):
        return target.game.ending is None or target.game.hand is not None
    change = make_room(tables, target)
    if change is None or is_closed_to(change, seat):
        return False
    take_seat(change, seat, wishes)
    return True
