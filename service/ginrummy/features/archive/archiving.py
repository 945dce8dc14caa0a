"""Moving a game to the archive. It leaves Redis only after its file has been read back."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from itertools import count, takewhile

from gevent.lock import BoundedSemaphore
from msgspec.structs import replace

from ginrummy.features.archive import files
from ginrummy.features.archive.reading import Archive
from ginrummy.features.archive.shelf import Shelf
from ginrummy.features.news import Follower
from ginrummy.features.tables import keeping
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play.news import last_news_of
from ginrummy.features.tables.seating.offers import with_current_offer
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.table import Table
from ginrummy.platform import metrics
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis import streams
from ginrummy.platform.redis.schedule import Due, Schedule
from ginrummy.platform.redis.watcher import Work
from ginrummy.platform.times import HOUR, MINUTE, SECOND

LEASE_MS = 30 * SECOND  # longer than a write can take, so that none lands on a later one
SHARDS_AT_ONCE, GAMES_AT_ONCE = 2, 3  # which leaves some of the shelf's threads to readers

log = logging.getLogger(__name__)


class Archiver:
    def __init__(
        self, tables: Tables, archive: Archive, shelf: Shelf, followers: Sequence[Follower]
    ) -> None:
        self._shelf = shelf
        self._tables, self._store, self._now = tables, tables.store, tables.now
        self._archive, self._followers, self._redis = archive, followers, tables.service.redis
        self._schedule = Schedule(self._redis, tables.now, keys.ARCHIVING, LEASE_MS)

    def work(self) -> Work:
        work = self._schedule.work(self._attend, GAMES_AT_ONCE, sweep_ms=10 * SECOND)
        visit, turns = work.visit, BoundedSemaphore(SHARDS_AT_ONCE)

        def visit_in_turn(key: str) -> int | None:
            with turns:
                return visit(key)

        work.visit = visit_in_turn
        return work

    def mend(self, key: str, game_id: str) -> None:
        """Take over a game that ended before there was an archive."""
        with suppress(GameNotFound):
            table = self._store.table(game_id)
            if keeping.goes_to_the_archive(self._tables.settings, table):
                due_at = (
                    self._store.last_event_time(table)
                    + self._tables.settings.archive_after * SECOND
                )
                self._store.keep_until_due(table, keys.ARCHIVING, due_at)

    def _attend(self, due: Due) -> None:
        game_id = due.member.decode()
        if deleted_at := self._store.deleted_at(game_id):
            return self._delete(due, deleted_at)
        try:
            table = with_current_offer(self._tables, self._store.table(game_id))
        except GameNotFound:
            return self._schedule.set_if_leased(due, None)
        if table.is_sealed(self._now()) or (table.offer and table.offer.status == "offered"):
            return self._schedule.set_if_leased(due, table.sealed_until or self._now() + HOUR)
        if self._has_a_later_file(table):
            return log.warning("Game %s had already ended in the archive, which stands.", game_id)

        # Nothing can be mended from a game that has left Redis.
        news = last_news_of(table, self._store.last_event_time(table))
        lacking = [follower for follower in self._followers if follower.lacks(news)]
        if lacking and streams.may_hold(self._redis, keys.NEWS, game_id, news.at):
            # The first news must go first: only it names a player who is since erased.
            return self._schedule.set_if_leased(due, self._now() + 10 * SECOND)
        for follower in lacking:
            follower.follow(news)

        game = self._store.whole(game_id)
        if game.is_being_reviewed(self._now()):
            return self._schedule.set_if_leased(due, self._now() + 10 * SECOND)
        nameless = replace(self._archive.seats.take_out(game.table), expires_at=None)
        self._archive.marker.cover(self._now() if table.voided else news.at)
        *parts, own = files.encode(game._replace(table=nameless)).items()
        for name, content in parts:
            if self._shelf.get(name) != content:  # an earlier try may have got this far
                self._shelf.put(name, content)
        self._shelf.put(*own)
        if self._store.let_go(game.table, game.review.get("review:at")):
            return metrics.ARCHIVE.labels("moved").inc()
        return self._schedule.set_if_leased(due, self._now())  # it has changed meanwhile

    def _has_a_later_file(self, table: Table) -> bool:
        with suppress(Refused):  # a damaged file is better replaced
            return self._store.drop_if_outdated(table)
        return False

    def _delete(self, due: Due, deleted_at: int) -> None:
        """Twice, since a write may have been on its way. Until then, a mark hides the file."""
        game_id = due.member.decode()
        self._archive.marker.check()
        names = (files.name_of(game_id, part) for part in count())
        for name in (files.name_of(game_id), *reversed(list(takewhile(self._shelf.has, names)))):
            self._shelf.delete(name)
        if self._now() < deleted_at + MINUTE:
            return self._schedule.set_if_leased(due, deleted_at + MINUTE)
        self._redis.command("DEL", keys.of_game(game_id).deleted)
        return self._schedule.remove(due)
