"""A game's timer: its clock runs out, bots fill it, or it has been idle for too long."""

from ginrummy.engine.events import TimedOut
from ginrummy.engine.game import begins_a_turn
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play import attendance
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.play.outages import Outages, deadline_after
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.storage.commit import jobs_for
from ginrummy.features.tables.table import (
    BOT_PATIENCE_MS,
    OFFER_LOOK_MS,
    STAND_IN,
    Clock,
    Seat,
    Table,
    clock_runs,
    default_name,
)
from ginrummy.platform import metrics
from ginrummy.platform.times import SECOND

TIMEOUTS_TO_FORFEIT = 3
MASTER_STAND_IN = "expert"


def fire(tables: Tables, outages: Outages, table: Table) -> int | None:
    """Several workers may get here. The compare-and-set is what makes a timer fire once."""
    change, seat = TableChange(tables, table), table.game.turn
    if table.timer_at is None or table.timer_at > change.now:
        return table.timer_at
    if table.due_at is None or table.due_at > change.now:
        return _look_at_idle_game(change)
    if table.is_changing_tables:
        return change.now + SECOND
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
    return None  # the commit has set the next one


def reconcile(tables: Tables, table: Table) -> None:
    if table.timer_at:
        tables.store.keep_until_due(table, keys.TIMERS, table.timer_at)


def _look_at_idle_game(change: TableChange) -> int | None:
    tables, table, now, seat = change.tables, change.before, change.now, change.game.turn
    has_time_left = now < (table.expires_at or now + 1)
    if table.bot_on_turn and has_time_left:
        tables.service.redis.enqueue(jobs_for(table), table.id, now)
        return now + BOT_PATIENCE_MS
    # A stray rematch is ended, which puts it in the lists, where an erasure finds it.
    if table.is_live_offer and has_time_left and not table.is_stray_rematch:
        has_lapsed = attendance.lapse_if_maker_has_gone(tables, table)
        return None if has_lapsed else min(now + OFFER_LOOK_MS, table.due_at or now + OFFER_LOOK_MS)
    has_begun = table.clock is None or clock_runs(table.clock, table.seats)
    is_for_stakes = has_begun and (table.rated or table.tournament_id)
    if seat is not None and not table.bot_on_turn and is_for_stakes:
        change.facts.append(TimedOut(seat))
        attendance.forfeit(change, seat)
    else:
        change.call_off()
    commit(change)
    return None


def _end_the_wait(change: TableChange) -> None:
    if (terms := change.before.quick_match) is None:
        commit(change.call_off())
        return
    for number, seat in enumerate(change.seats):
        if not seat.joined_at:
            change.sit_down(number, Seat(default_name(number, terms.bot), terms.bot))
    is_alone = sum(not seat.bot for seat in change.seats) == 1
    commit(change, hints=is_alone and terms.hints, rated=False)


def _extend_after_outage(
    change: TableChange, outages: Outages, clock: Clock, deadline: int
) -> bool:
    table, turn_ms = change.before, clock.turn_seconds * SECOND
    since = max(deadline - turn_ms, table.outages_counted_to or 0)
    known = outages.of_game(table.id)
    extended = deadline_after(known, deadline, turn_ms, since)
    if extended <= change.now:
        return False
    # A move that waited out the outage still carries the version from before it.
    commit(change, turn_deadline=extended, outages_counted_to=known[-1][1], spoils_no_move=True)
    return True


def _time_out(change: TableChange, number: int, clock: Clock) -> None:
    change.facts.append(TimedOut(number))
    forfeits = False
    # A late layoff is made for the defender at no cost: the knocker is owed the hand's score.
    if not (change.game.hand and change.game.hand.knock):
        timeouts = change.seats[number].timeouts_in_a_row + 1
        change.edit_seat(number, timeouts_in_a_row=timeouts)
        forfeits = timeouts >= TIMEOUTS_TO_FORFEIT or clock.on_timeout == "forfeit"
    if forfeits:
        attendance.forfeit(change, number)
    else:
        _finish_turn(change, STAND_IN, number)
    change.let_bots_answer()


def _finish_turn(change: TableChange, level: str, seat: int) -> None:
    before = change.game
    while not (change.game.ending or begins_a_turn(before, change.game)):
        change.play_as(level, seat)
