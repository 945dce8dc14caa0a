"""Seeing that every follower has had a game's end, whatever became of its news."""

from collections.abc import Sequence
from functools import partial

from ginrummy.features.news import Follower, News, as_job
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play.news import last_news_of
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.table import Table
from ginrummy.platform.jobs.queue import LEASE_MS
from ginrummy.platform.jobs.reconciler import Fault
from ginrummy.platform.redis.keys import prefix


class Ends:
    """The reconciler, `gin-rummy check` and the archive all ask this."""

    def __init__(self, tables: Tables, followers: Sequence[Follower]) -> None:
        self._store, self._redis, self._now = tables.store, tables.service.redis, tables.now
        self._followers, self.rule = followers, tables.rule(self._stuck_fault, only_reads=True)

    def fault_of(self, table: Table) -> Fault | None:
        if table.game.ending is None:
            return None
        news = last_news_of(table, self._store.last_event_time(table))
        if not (lacking := [each for each in self._followers if each.lacks(news)]):
            return None
        names = [each.name for each in lacking]
        return Fault(table.id, names, news.at, partial(self._deliver, news, lacking))

    def is_on_its_way(self, game_id: str) -> bool:
        """Whether its first news may still wait. Only that names a player who is since erased."""
        queue = prefix(game_id) + keys.NEWS
        return bool(self._redis.read("ZCOUNT", queue, "-inf", self._now() + LEASE_MS))

    def _stuck_fault(self, table: Table) -> Fault | None:
        fault = self.fault_of(table)
        return None if fault and self.is_on_its_way(table.id) else fault

    def _deliver(self, news: News, lacking: Sequence[Follower]) -> None:
        with self._redis.transaction() as change:  # for followers that cannot say what they lack
            change.enqueue(keys.NEWS, news.game_id, self._now(), as_job(news))
        for follower in lacking:
            follower.follow(news)
