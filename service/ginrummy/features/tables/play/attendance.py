"""Who has come to a table, so that nobody loses a game that they never saw."""

from ginrummy.engine import endings
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.table import Table


def is_awaited(table: Table, seat: int) -> bool:
    """Whether it would still matter if this seat opened the game."""
    if not table.takes_attendance or table.game.status != "playing":
        return False
    if table.clock and table.clock.when_opened:
        return table.seats[seat].attendance is None
    return not any(each.attendance for each in table.seats)


def note_opened(tables: Tables, table: Table, seat: int) -> Table:
    """May raise Conflict. Unless a clock waits for this, the game's version stays as it is."""
    if not (table.clock and table.clock.when_opened):
        tables.store.mark_opened(table, seat)
        return table
    change = TableChange(tables, table)
    change.edit_seat(seat, attendance="opened")
    return commit(change, spoils_no_move=True)[0]


def forfeit(change: TableChange, seat: int) -> None:
    """In a tournament, if neither player came then neither wins."""
    table = change.before
    for number in change.tables.store.opened_seats(table) if table.takes_attendance else ():
        change.edit_seat(number, attendance=change.seats[number].attendance or "opened")
    nobody_came = table.takes_attendance and not any(each.attendance for each in change.seats)
    if nobody_came and table.tournament_id and not table.has_bots:
        change.call_off()
    else:
        change.take(endings.resign(change.game, seat, "forfeit"))


def lapse_if_maker_has_gone(tables: Tables, rematch: Table) -> bool:
    """Call off a live rematch if someone who asked for it is no longer there to play it."""
    if not rematch.is_live_offer:
        return False
    asked = [number for number, seat in enumerate(rematch.seats) if seat.joined_at and not seat.bot]
    if all(_is_still_there(tables, rematch, number) for number in asked):
        return False
    commit(TableChange(tables, rematch).call_off())
    return True


def _is_still_there(tables: Tables, rematch: Table, seat: int) -> bool:
    """They may wait at the new table, at the old one, or on their inbox."""
    presence = tables.presence
    return (
        presence.is_present(rematch, seat)
        or presence.is_watching(rematch.rematch_of or "", seat)
        or presence.is_listening(rematch.seats[seat].player_id or "")
    )
