"""What happens with no request: clocks run out, bots fill a quick match or finish a game."""

import logging
import time
from collections.abc import Callable

from msgspec.structs import replace

from ginrummy import metrics
from ginrummy.engine import endings
from ginrummy.engine.events import TimedOut
from ginrummy.play import quick_match
from ginrummy.play.context import Context, now_ms
from ginrummy.play.draft import Draft
from ginrummy.store.errors import Conflict, GameNotFound, StoreUnavailable
from ginrummy.store.schedule import Schedule

TICK_SECONDS = 0.2
LEASE_MS = 1000  # short, since the compare-and-set makes a second attempt harmless
BATCH = 16
TIMEOUTS_TO_FORFEIT = 3
BOT_FACTS_PER_COMMIT = 12  # a few milliseconds of work, and then requests get their turn
STAND_IN = "medium"

log = logging.getLogger(__name__)


def run_timers(context: Context) -> None:
    """Every worker runs this, so timers fire as long as any one is alive."""
    _work_through(context, "timers", _fire)


def run_bot_games(context: Context) -> None:
    """Apart from the timers, so that a crowd of these cannot make a person's clock late."""
    _work_through(context, "bots", _play_on)


def _work_through(context: Context, name: str, attend: Callable[[Draft], None]) -> None:
    schedule = Schedule(context.backend, name)
    while not context.draining:
        busy = False
        for shard in schedule.due_shards(now_ms()):
            for job in schedule.lease(shard, now_ms(), LEASE_MS, BATCH):
                busy, game_id = True, job.member.decode()
                try:
                    attend(Draft(context, context.games.read(game_id).table))
                except GameNotFound:
                    schedule.remove(job)
                except (Conflict, StoreUnavailable):
                    pass  # someone else acted, or the lease brings it back
                except Exception:
                    log.exception("Background work on game %s failed.", game_id)
        if not busy:
            time.sleep(TICK_SECONDS)


def _fire(draft: Draft) -> None:
    due_at, seat = draft.before.due_at, draft.game.turn
    if due_at is None or due_at > draft.now:
        return  # a move came first, and its commit has set the timer afresh
    if seat is None:
        quick_match.seat_bots(draft)
        draft.commit(hints=sum(not player.bot for player in draft.players) == 1)
    else:
        _time_out(draft, seat)
        draft.commit()
        metrics.TIMEOUTS.inc()


def _play_on(draft: Draft) -> None:
    while (seat := draft.game.turn) is not None and (level := draft.players[seat].bot):
        draft.play_as(level, seat)
        if len(draft.facts) >= BOT_FACTS_PER_COMMIT:
            break
    if draft.facts:
        draft.commit()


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
