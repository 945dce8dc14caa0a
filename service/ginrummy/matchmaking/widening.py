"""Bringing together two rated games that each opened because the other's rating was too far."""

from contextlib import suppress

from ginrummy.engine import endings
from ginrummy.matchmaking.search import WIDEN_EVERY_MS, Matchmaking, make_room, take_seat
from ginrummy.store.errors import retry_on_conflict
from ginrummy.store.schedule import Due
from ginrummy.tables.change import TableChange
from ginrummy.tables.committing import commit
from ginrummy.tables.errors import GameNotFound
from ginrummy.tables.table import Seat, Table


def widen(matchmaking: Matchmaking, due: Due) -> None:
    tables, queues = matchmaking.tables, matchmaking.queues
    try:
        table = tables.store.table(due.member.decode())
    except GameNotFound:
        return matchmaking.widening.remove(due)
    seated = [number for number, seat in enumerate(table.seats) if seat.joined_at]
    if table.game.status != "waiting" or len(seated) > 1 or table.quick_match is None:
        return matchmaking.widening.remove(due)
    if not tables.presence.is_present(table, seated[0]):
        return matchmaking.widening.remove(due)  # it is scheduled again when they are heard from
    if older := queues.older_match(table, tables.now()):
        with suppress(GameNotFound):
            if _move(matchmaking, table, table.seats[seated[0]], older):
                return matchmaking.widening.remove(due)
        queues.unlist(table.quick_match.queue, older)
    return matchmaking.widening.set(due, tables.now() + WIDEN_EVERY_MS)


def _move(matchmaking: Matchmaking, table: Table, seat: Seat, target_id: str) -> bool:
    """The old game is called off first, so that a failure can cost a place but never double one."""
    tables, terms = matchmaking.tables, table.quick_match

    def room() -> TableChange | None:
        target = tables.store.table(target_id)
        is_there = any(each.player_id == seat.player_id for each in target.seats)
        return None if is_there else make_room(tables, target)

    def sit() -> None:
        if change := room():
            take_seat(change, seat, terms.bots_at if terms else None)

    if terms is None or room() is None:
        return False
    leaving = TableChange(tables, table)
    leaving.take(endings.call_off(table.game, "abandoned"))
    commit(leaving, moved_to=target_id)
    ticket = matchmaking.queues.ticket(terms.queue, seat.player_id or "")
    tables.claims.repoint(ticket, table.id, target_id)
    retry_on_conflict(sit)
    matchmaking.queues.unlist(terms.queue, table.id)
    return True
