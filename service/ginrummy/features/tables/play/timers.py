"""What happens when a table falls due: a clock runs out, bots fill it, or it is called off."""

from msgspec.structs import replace

from ginrummy.engine import endings
from ginrummy.engine.events import TimedOut
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play import attendance
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.play.outages import Outages, deadline_after
from ginrummy.features.tables.table import Clock, Seat, default_name
from ginrummy.platform import metrics
from ginrummy.platform.redis.schedule import Due, Schedule
from ginrummy.platform.times import SECOND

TIMEOUTS_TO_FORFEIT = 3
STAND_IN = "medium"
MASTER_STAND_IN = "expert"


def fire(tables: Tables, timers: Schedule, outages: Outages, due: Due) -> None:
    """Several workers may get here. The compare-and-set is what makes a timer fire once."""
    try:
        table = tables.store.table(due.member.decode())
    except GameNotFound:
        return timers.remove(due)
    change, seat = TableChange(tables, table), table.game.turn
    if table.due_at is None or table.due_at > change.now:
        return timers.set_if_leased(due, table.due_at)
    if table.is_changing_tables:
        return None  # the lease brings it back
    if seat is None:
        _end_the_wait(change)
    elif table.bot_on_turn:
        _finish_turn(change, MASTER_STAND_IN, seat)
        commit(change)
        metrics.BOT_FALLBACKS.inc()
    elif table.clock and not _extend_after_outage(change, outages, table.clock, table.due_at):
        _time_out(change, seat, table.clock)
        commit(change)
        metrics.TIMEOUTS.inc()
    return None


def _end_the_wait(change: TableChange) -> None:
    if change.before.quick_match is None:
        change.take(endings.call_off(change.game, "abandoned"))
        commit(change)
        return
    for number, seat in enumerate(change.seats):
        if not seat.joined_at:
            change.sit_down(number, Seat(default_name(number, STAND_IN), STAND_IN))
    commit(change, hints=sum(not seat.bot for seat in change.seats) == 1, rated=False)


def _extend_after_outage(
    change: TableChange, outages: Outages, clock: Clock, deadline: int
) -> bool:
    table, turn_ms = change.before, clock.turn_seconds * SECOND
    since = max(deadline - turn_ms, table.outages_counted_to or 0)
    known = outages.of_game(table.id)
    extended = deadline_after(known, deadline, turn_ms, since)
    if extended <= change.now:
        return False
    commit(
        change,
        turn_deadline=extended,
        outages_counted_to=known[-1][1],
        # A move that waited out the outage still carries the version from before it.
        same_since_version=table.same_since_version or table.version,
    )
    return True


def _time_out(change: TableChange, number: int, clock: Clock) -> None:
    timeouts = change.seats[number].timeouts_in_a_row + 1
    change.set_seat(number, replace(change.seats[number], timeouts_in_a_row=timeouts))
    change.facts.append(TimedOut(number))
    if timeouts >= TIMEOUTS_TO_FORFEIT or clock.on_timeout == "forfeit":
        attendance.forfeit(change, number)
    else:
        _finish_turn(change, STAND_IN, number)
    change.let_bots_answer()


def _finish_turn(change: TableChange, level: str, seat: int) -> None:
    change.play_as(level, seat)
    if change.game.turn == seat and change.game.hand and change.game.hand.phase == "discard":
        change.play_as(level, seat)
