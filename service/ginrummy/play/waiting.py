"""Waiting for events: the long poll and the stream."""

import random
import time
from collections.abc import Callable, Iterator

from ginrummy import metrics
from ginrummy.play.context import Context, now_ms
from ginrummy.play.reading import read_game
from ginrummy.play.refusal import Refused
from ginrummy.play.seen import Seen
from ginrummy.store.errors import GameNotFound, StoreUnavailable
from ginrummy.store.table import Table

HEARTBEAT_SECONDS = 15
RECHECK_SECONDS = 120  # in case a wake-up went astray
PAGE = 500


def take_place(context: Context) -> Callable[[], None]:
    """Count a waiting client against the worker's cap. Call the result when it has gone."""
    if context.waiting_clients >= context.settings.max_streams:
        raise Refused(
            "too_many_streams",
            "This server holds as many waiting clients as it may. Retry, or poll without `wait`.",
            retry_after=5,
        )
    context.waiting_clients += 1
    metrics.WAITING.inc()

    def leave() -> None:
        context.waiting_clients -= 1
        metrics.WAITING.dec()

    return leave


def poll(
    context: Context, game_id: str, token: str | None, after: int, limit: int, wait: float
) -> Seen:
    give_up_at = time.monotonic() + wait
    seen = read_game(context, game_id, token, after, limit)
    if seen.log or not wait:
        return seen
    leave = take_place(context)
    try:
        with context.wakeups.bell(game_id) as bell:
            while not seen.log and not context.draining:
                if (left := give_up_at - time.monotonic()) <= 0:
                    break
                bell.wait(min(left, HEARTBEAT_SECONDS, _seconds_to_expiry(seen.table)))
                bell.clear()
                seen = read_game(context, game_id, token, after, limit)
    finally:
        leave()
    return seen


def follow(context: Context, token: str | None, seen: Seen, after: int) -> Iterator[Seen | None]:
    """Yield `seen`, then each later batch of events, and None whenever a heartbeat is due.

    The token is checked on every reading, since a quick-match seat can change hands.
    """
    with context.wakeups.bell(seen.table.id) as bell:
        beat_at = read_at = time.monotonic()
        failed = False
        while not context.draining:
            table = seen.table
            if seen.log:
                after = seen.log[-1].id
                yield seen
                seen = seen._replace(log=())
            if after >= table.last_event_id and table.game.ending:
                return
            if time.monotonic() - beat_at >= HEARTBEAT_SECONDS:
                beat_at = time.monotonic()
                yield None

            if failed or after >= table.last_event_id:
                pause = min(
                    beat_at + HEARTBEAT_SECONDS - time.monotonic(), _seconds_to_expiry(table)
                )
                rung = bell.wait(min(pause, random.uniform(0.5, 2)) if failed else pause)
                if not (rung or failed or _needs_reading(table, read_at)):
                    continue
            bell.clear()
            try:
                seen = read_game(context, table.id, token, after, PAGE)
                failed, read_at = False, time.monotonic()
            except StoreUnavailable:
                # Stay open: a browser's EventSource gives up for good if its reconnection gets 503.
                failed = True
            except (GameNotFound, Refused):
                return


def _seconds_to_expiry(table: Table) -> float:
    if table.expires_at is None:
        return float("inf")
    return max((table.expires_at - now_ms()) / 1000, 0) + 0.1


def _needs_reading(table: Table, read_at: float) -> bool:
    """Without a wake-up: to be heard from in a queue, to notice expiry, or just in case."""
    return (
        table.game.status == "waiting"
        or (table.expires_at is not None and table.expires_at <= now_ms())
        or time.monotonic() - read_at > RECHECK_SECONDS
    )
