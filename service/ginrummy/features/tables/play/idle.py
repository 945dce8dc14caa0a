"""Games in which nothing happens: ending them before they expire, and finding a bot's lost job."""

from contextlib import suppress

from ginrummy.engine import endings
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play import attendance
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.storage.commit import jobs_for
from ginrummy.features.tables.table import BOT_PATIENCE_MS, OFFER_LOOK_MS, Table, clock_runs
from ginrummy.platform.redis import streams
from ginrummy.platform.redis.schedule import Due, Schedule
from ginrummy.platform.times import SECOND


class IdleGames:
    def __init__(self, tables: Tables, schedule: Schedule) -> None:
        self._tables, self._schedule = tables, schedule

    def attend(self, due: Due) -> None:
        store, now = self._tables.store, self._tables.now()
        try:
            table = store.table(due.member.decode())
        except GameNotFound:
            return self._schedule.remove(due)
        if (limit := table.idle_at or table.idle_limit(store.last_event_time(table))) is None:
            return self._schedule.set_if_leased(due, None)
        if table.idle_at is None:
            store.keep_until_due(table, keys.IDLE, limit)
        if clock := table.turn_deadline or table.bot_deadline:
            limit = max(limit, clock + SECOND, now + SECOND)  # a clock allows for outages
        if now < limit:
            return self._schedule.set_if_leased(due, limit)
        if table.bot_on_turn and now < (table.expires_at or now + 1):
            self._ask_for_the_bots_move(table)
            return self._schedule.set_if_leased(due, now + BOT_PATIENCE_MS)
        if table.is_stray_rematch:  # its end puts it in the lists, where an erasure finds it
            return self._end(table)
        if table.is_live_offer and now < (table.expires_at or now + 1):
            if not attendance.lapse_if_maker_has_gone(self._tables, table):
                self._schedule.set_if_leased(due, now + OFFER_LOOK_MS)
            return None
        return self._end(table)

    def mend(self, key: str, game_id: str) -> None:
        """Give an idle timer to a stored game that has none."""
        with suppress(GameNotFound):
            table, now = self._tables.store.table(game_id), self._tables.now()
            if table.idle_at is None and (limit := table.idle_limit(now)):
                self._tables.store.keep_until_due(
                    table, keys.IDLE, now if table.bot_on_turn else limit
                )

    def _ask_for_the_bots_move(self, table: Table) -> None:
        redis, jobs = self._tables.service.redis, jobs_for(table)
        streams.append_if_lost(redis, jobs, table.id, table.revision.encode())

    def _end(self, table: Table) -> None:
        change, seat = TableChange(self._tables, table), table.game.turn
        has_begun = table.clock is None or clock_runs(table.clock, table.seats)
        is_for_stakes = has_begun and (table.rated or table.tournament_id)
        if seat is not None and not table.bot_on_turn and is_for_stakes:
            attendance.forfeit(change, seat)
        else:
            change.take(endings.call_off(change.game, "abandoned"))
        commit(change)
