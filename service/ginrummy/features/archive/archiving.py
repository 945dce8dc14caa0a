"""Moving a game to the archive. It leaves Redis only after its file has been read back."""

import logging
from contextlib import suppress
from itertools import count, takewhile

from gevent.lock import BoundedSemaphore
from msgspec.structs import replace

from ginrummy.features.archive import files
from ginrummy.features.archive.reading import Archive
from ginrummy.features.archive.shelf import Shelf
from ginrummy.features.tables import keeping
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.ends import Ends
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.seating.offers import with_current_offer
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.table import Table
from ginrummy.platform import metrics
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.times import HOUR, MINUTE, SECOND

LEASE_MS = 30 * SECOND  # longer than a write can take, so that none lands on a later one
GAMES_AT_ONCE = 6  # which leaves some of the shelf's threads to readers

log = logging.getLogger(__name__)


class Archiver:
    def __init__(self, tables: Tables, archive: Archive, shelf: Shelf, ends: Ends) -> None:
        self._tables, self._store, self._now = tables, tables.store, tables.now
        self._archive, self._shelf, self._ends = archive, shelf, ends
        self._turns, service = BoundedSemaphore(GAMES_AT_ONCE), tables.service
        self.jobs = service.queue(keys.ARCHIVING, self._in_turn, at_once=3, lease_ms=LEASE_MS)

    def reconcile(self, table: Table) -> None:
        """Take over a game that ended before there was an archive."""
        if keeping.goes_to_the_archive(settings := self._tables.settings, table):
            due_at = self._store.last_event_time(table) + settings.archive_after * SECOND
            self._store.keep_until_due(table, keys.ARCHIVING, due_at)

    def _in_turn(self, job: Job) -> int | None:
        with self._turns:
            return self._move(job.subject)

    def _move(self, game_id: str) -> int | None:
        if deleted_at := self._store.deleted_at(game_id):
            return self._delete(game_id, deleted_at)
        try:
            table = with_current_offer(self._tables, self._store.table(game_id))
        except GameNotFound:
            return None
        if table.is_sealed(self._now()) or (table.offer and table.offer.status == "offered"):
            return table.sealed_until or self._now() + HOUR
        if self._has_a_later_file(table):
            log.warning("Game %s had already ended in the archive, which stands.", game_id)
            return None

        if fault := self._ends.fault_of(table):  # nothing can be mended once it has left Redis
            if self._ends.is_on_its_way(game_id):
                return self._now() + 10 * SECOND
            fault.repair()

        game = self._store.whole(game_id)
        if game.is_being_reviewed(self._now()):
            return self._now() + 10 * SECOND
        nameless = replace(self._archive.seats.take_out(game.table, self._now()), expires_at=None)
        changed_at = self._now() if table.voided else self._store.last_event_time(table)
        self._archive.marker.cover(changed_at)
        *parts, own = files.encode(game._replace(table=nameless)).items()
        for name, content in parts:
            if self._shelf.get(name) != content:  # an earlier try may have got this far
                self._shelf.put(name, content)
        self._shelf.put(*own)
        self._store.let_go(game.table, game.review.get("review:at"))
        metrics.ARCHIVE.labels("moved").inc()
        return None

    def _has_a_later_file(self, table: Table) -> bool:
        with suppress(Refused):  # a damaged file is better replaced
            return self._store.drop_if_outdated(table)
        return False

    def _delete(self, game_id: str, deleted_at: int) -> int | None:
        """Twice, since a write may have been on its way. Until then, a mark hides the file."""
        self._archive.marker.check()
        names = (files.name_of(game_id, part) for part in count())
        for name in (files.name_of(game_id), *reversed(list(takewhile(self._shelf.has, names)))):
            self._shelf.delete(name)
        if self._now() < deleted_at + MINUTE:
            return deleted_at + MINUTE
        self._tables.service.redis.write("DEL", keys.of_game(game_id).deleted)
        return None
