"""Storing a change: the table's next state, its log, its timer and its news."""

import logging
import random
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from ginrummy.engine.game import begins_a_turn
from ginrummy.features.news import News
from ginrummy.features.tables import keeping
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.news import news_of
from ginrummy.features.tables.storage.commit import Commit
from ginrummy.features.tables.table import Clock, Logged, MoveKey, Showdown, Table, clock_runs
from ginrummy.platform import metrics
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.times import SECOND

MASTER_PATIENCE_MS = 3 * SECOND


log = logging.getLogger(__name__)


def commit(
    change: TableChange,
    move_key: MoveKey | None = None,
    *,
    may_be_repeated: bool = False,
    even_if_full: bool = False,
    spoils_no_move: bool = False,
    **fields: Any,
) -> tuple[Table, list[Logged]]:
    """Store the change, or raise Conflict. `fields` are more fields of the table to set.

    With `spoils_no_move`, a move that is on its way keeps a valid `expected_version`.
    """
    if spoils_no_move:
        fields["same_since_version"] = change.before.oldest_valid_version
    stored = prepare(change, move_key, fields)
    stored.may_be_repeated, stored.even_if_full = may_be_repeated, even_if_full
    if failure := commit_all(change.tables, [stored])[0]:
        raise failure
    return stored.after, stored.log


def commit_aside(change: TableChange) -> None:
    """Store only the seats. It is no sign of play, so it makes no move stale and no wait longer."""
    before = change.before
    after = replace(
        before,
        seats=change.seats,
        revision=_new_revision(before),
        version=before.version + 1,
        same_since_version=before.oldest_valid_version,
        archived=False,
    )
    if failure := commit_all(change.tables, [Commit(before, after, [], change.now)])[0]:
        raise failure


def commit_all(tables: Tables, commits: Sequence[Commit]) -> list[Exception | None]:
    """Store changes to different games in one trip. For each, its failure or None."""
    failures, milestones = tables.feeds.commit_all(commits), []
    for stored, failure in zip(commits, failures, strict=True):
        if failure is None and not stored.before.revision:
            metrics.GAMES.labels("created").inc()
        if failure is None and stored.news and stored.news.is_milestone:
            metrics.GAMES.labels("finished").inc(stored.news.end is not None)
            milestones.append(stored.news)
    if milestones:
        parallel_map(partial(notify_before_reply, tables), milestones)
    return failures


def prepare(change: TableChange, move_key: MoveKey | None, fields: dict[str, Any]) -> Commit:
    tables, before, now = change.tables, change.before, change.now
    new_turn = begins_a_turn(before.game, change.game)
    after = _next_table(change, fields, new_turn=new_turn)
    first_id = before.last_event_id + 1
    logged = [Logged(id, fact, now) for id, fact in enumerate(change.facts, first_id)]
    stored = Commit(before, after, logged, now, move_key, None, new_turn)
    if after.game.ending and not before.game.ending:
        stored.pack_at, has_news = now + tables.settings.pack_after * SECOND, True
        if keeping.goes_to_the_archive(tables.settings, after):
            stored.archive_at = now + tables.settings.archive_after * SECOND
    elif before.game.hand or before.game.ending:
        has_news = new_turn and tables.has_webhook(after.owner)
    else:
        has_players = before.has_players or after.has_players
        has_news = has_players or bool(after.rematch_of) or tables.has_webhook(after.owner)
    if has_news:
        stored.news = news_of(before, after, change.facts, now, new_turn=new_turn)
    return stored


def notify_before_reply(tables: Tables, news: News) -> None:
    """The change is stored, so nothing here may fail it: the news queue makes up for a failure."""
    for follow in tables.before_reply:
        try:
            follow(tables, news)
        except StoreUnavailable:
            pass
        except Exception:
            log.exception("News of game %s is left to its job.", news.game_id)


def _next_table(change: TableChange, fields: dict[str, Any], *, new_turn: bool) -> Table:
    before, game, now, settings = change.before, change.game, change.now, change.tables.settings
    turn_deadline = bot_deadline = None
    if before.clock:
        turn_deadline, showdown = _run_clock(change, before.clock, new_turn=new_turn)
        if showdown is not before.showdown:
            fields["showdown"] = showdown
    is_a_bots_turn = (seat := game.turn) is not None and change.seats[seat].bot
    if is_a_bots_turn and len(change.seats) == 2 and before.sealed_until is None:
        # A master's turn. Where others play the same deals, no other bot may play for it.
        bot_deadline = now + MASTER_PATIENCE_MS
    turn_deadline = fields.pop("turn_deadline", turn_deadline)
    # Counted from the latest time that the game waits for, so that it cannot expire before that.
    waits_until = max(now, turn_deadline or 0, before.sealed_until or 0)
    if game.hand is None and game.ending is None:
        waits_until = max(waits_until, before.call_off_at or 0)
    if before.same_since_version is not None:
        fields.setdefault("same_since_version", None)
    life = keeping.life_ms(settings)
    if game.ending:
        ended = replace(before, game=game, seats=change.seats)
        if before.archived or keeping.is_kept(settings, ended):
            life = 0
        fields.update(archived=False, line=None)
    expires_at = waits_until + life if life else None
    if before.game.ending and not game.hand:
        # An undealt game leaves its players' lists at this time, and must not outlive that.
        expires_at = before.expires_at
    deal_id = before.deal_event_id
    if change.deal_index is not None:
        deal_id = before.last_event_id + 1 + change.deal_index
    after = replace(
        before,
        game=game,
        seats=change.seats,
        revision=_new_revision(before),
        version=before.version + 1,
        last_event_id=before.last_event_id + len(change.facts),
        deal_event_id=deal_id,
        expires_at=expires_at,
        turn_began_at=now if new_turn else before.turn_began_at,
        turn_deadline=turn_deadline,
        bot_deadline=bot_deadline,
        unseated_references=change.unseated_references,
    )
    if fields:
        after = replace(after, **fields)
    idle_at = after.idle_limit(now)
    return after if idle_at == after.idle_at else replace(after, idle_at=idle_at)


def _run_clock(
    change: TableChange, clock: Clock, *, new_turn: bool
) -> tuple[int | None, Showdown | None]:
    """The turn's deadline, and what is left of the time for the showdown."""
    before, game, starts_at = change.before, change.game, change.now
    if (seat := game.turn) is None:
        return None, None
    showdown = before.showdown
    if change.deal_index is not None and game.last_hand:
        people = tuple(each for each in game.active_seats if not change.seats[each].bot)
        showdown = Showdown(change.now + clock.showdown_seconds * SECOND, people)
    if change.seats[seat].bot or not clock_runs(clock, change.seats):
        return None, showdown
    if before.turn_deadline and not new_turn:
        return before.turn_deadline, showdown
    if showdown and seat in showdown.seats:
        starts_at = max(starts_at, showdown.ends_at)
        others = tuple(each for each in showdown.seats if each != seat)
        showdown = Showdown(showdown.ends_at, others) if others else None
    return starts_at + clock.turn_seconds * SECOND, showdown


def _new_revision(before: Table) -> str:
    return f"{random.getrandbits(64):016x}{'z' if before.packed else ''}"
