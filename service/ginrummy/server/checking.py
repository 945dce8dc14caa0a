"""`gin-rummy check`: one walk of the reconciler, which also reads the archive, and reports."""

from collections.abc import Iterator
from contextlib import suppress

import gevent

from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.storage.whole import is_outdated
from ginrummy.features.tables.table import Table
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.jobs import reconciler
from ginrummy.platform.jobs.reconciler import Fault
from ginrummy.platform.redis import scan
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.service import Service
from ginrummy.platform.times import SECOND
from ginrummy.server.running import reconciler_of
from ginrummy.server.wiring import wire

ON_ITS_WAY_MS = 5 * SECOND  # news that is younger than this is not yet missed


class Check:
    def __init__(self, service: Service) -> None:
        _, tables, self._ends, features = wire(service)
        self._service, self._store = service, tables.store
        self._reconciler = reconciler_of(service, features)
        self.ended, self.unreadable = 0, list[str]()

    def run(self, *, repair: bool) -> Iterator[Fault]:
        faults: dict[str, Fault] = {}
        for names in scan.walk(self._service.redis):
            faults |= {f.subject: f for f in self._reconciler.faults_among(names, may_write=repair)}
            parallel_map(self._count, [id for _, id in scan.matches(keys.GAME, names)])
            gevent.sleep(reconciler.PAUSE_MS / 1000)
        for game_id in self._store.archive.game_ids():
            if self._is_outdated(game_id, repair=repair):
                yield Fault(game_id, ["its end, which the archive has"], 0, tuple)
            table = self._count(game_id, is_archived=True)
            if table and (fault := self._ends.fault_of(table)):
                faults[game_id] = fault
        for fault in sorted(faults.values(), key=lambda each: each.since):  # ratings go in order
            age = max(self._service.now() - fault.since, 0)
            gevent.sleep(max(ON_ITS_WAY_MS - age, 0) / 1000)
            with suppress(GameNotFound):
                if still := self._ends.fault_of(self._store.find(fault.subject)):
                    if repair:
                        still.repair()
                    yield still

    @retry_on_conflict
    def _is_outdated(self, game_id: str, *, repair: bool) -> bool:
        with suppress(Refused):
            table = self._store.table(game_id)
            if repair:
                return self._store.drop_if_outdated(table)
            return is_outdated(table, self._store.archived(game_id).table)
        return False

    def _count(self, game_id: str, *, is_archived: bool = False) -> Table | None:
        """A game that is both in Redis and in the archive is counted once, from Redis."""
        try:
            table = self._store.find(game_id) if is_archived else self._store.table(game_id)
        except Refused as error:
            self.unreadable += [game_id] * (type(error) is not GameNotFound)
            return None
        self.ended += bool(table.game.ending) and table.archived == is_archived
        return table if table.archived else None
