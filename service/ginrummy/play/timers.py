"""What happens with no request: clocks run out, bots fill a quick match or finish a game."""

import logging
import time

from msgspec.structs import replace

from ginrummy import metrics
from ginrummy.engine import endings
from ginrummy.engine.events import TimedOut
from ginrummy.play import quick_match
from ginrummy.play.context import Context, now_ms
from ginrummy.play.draft import Draft
from ginrummy.store.errors import Conflict, GameNotFound, StoreUnavailable
from ginrummy.store.schedule import Job, Schedule

TICK_SECONDS = 0.2
LEASE_MS = 1000  # short, since the compare-and-set makes a second attempt harmless
BATCH = 16
TIMEOUTS_TO_FORFEIT = 3
BOT_FACTS_PER_COMMIT = 24  # a few milliseconds of work, and then requests get their turn
STAND_IN = "medium"

log = logging.getLogger(__name__)


def run_timers(context: Context) -> None:
    """Every worker runs this, so timers fire as long as any one is alive."""
    schedule = Schedule(context.backend, "timers")
    while not context.draining:
        busy = False
        for shard in schedule.due_shards(now_ms()):
            for job in schedule.lease(shard, now_ms(), LEASE_MS, BATCH):
                busy = True
                try:
                    _attend(context, schedule, job)
                except (Conflict, StoreUnavailable):
                    pass  # someone else acted, or the lease brings it back
                except Exception:
                    log.exception("The timer of game %s failed.", job.member.decode())
        if not busy:
            time.sleep(TICK_SECONDS)


def _attend(context: Context, schedule: Schedule, job: Job) -> None:
    try:
        table = context.games.read(job.member.decode()).table
    except GameNotFound:
        schedule.remove(job)
        return
    draft = Draft(context, table)
    if table.due_at is None or table.due_at > draft.now:
        return  # a move came first, and its commit has set the timer afresh

    seat = table.game.turn
    if seat is None:
        quick_match.seat_bots(draft)
        draft.commit(hints=sum(not player.bot for player in draft.players) == 1)
    elif table.players[seat].bot:
        while (seat := draft.game.turn) is not None and len(draft.facts) < BOT_FACTS_PER_COMMIT:
            draft.play_as(draft.players[seat].bot or STAND_IN, seat)
        draft.commit()
    else:
        _time_out(draft, seat)
        draft.commit()
        metrics.TIMEOUTS.inc()


def _time_out(draft: Draft, seat: int) -> None:
    player, clock = draft.players[seat], draft.before.clock
    timeouts = player.timeouts_in_a_row + 1
    draft.set_player(seat, replace(player, timeouts_in_a_row=timeouts))
    draft.facts.append(TimedOut(seat))
    if timeouts >= TIMEOUTS_TO_FORFEIT or (clock and clock.on_timeout == "forfeit"):
        draft.take(endings.resign(draft.game, seat, "forfeit"))
    else:
        draft.play_as(STAND_IN, seat)
        if draft.game.turn == seat and draft.game.hand and draft.game.hand.phase == "discard":
            draft.play_as(STAND_IN, seat)
    draft.let_bots_answer()
