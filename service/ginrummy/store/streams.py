"""Work streams: a Redis Stream in each shard, which each consumer group reads at least once.

An entry stays until every group has finished with it, and then it is dropped.
"""

import logging
from collections.abc import Callable, Iterable
from typing import NamedTuple

import msgspec

from ginrummy import metrics
from ginrummy.store import keys
from ginrummy.store.backend import Backend
from ginrummy.store.errors import StoreUnavailable
from ginrummy.store.scripts import Script
from ginrummy.store.together import together
from ginrummy.store.watcher import Work
from ginrummy.times import Now

# Takes an entry's subject and body. It may get an entry twice, so its effect must be idempotent.
Reader = Callable[[str, bytes], None]

MOST_TRIES = 5
LOOK_AGAIN_MS = 100  # while another worker holds entries, in case it dies

_TAKE, _SETTLE = Script(__package__, "take"), Script(__package__, "settle")
_APPEND = Script(__package__, "append")

log = logging.getLogger(__name__)


class _Entry(NamedTuple):
    group: bytes
    id: bytes
    tries: int
    subject: bytes
    body: bytes


class WorkStream:
    def __init__(self, backend: Backend, now: Now, name: str, lease_ms: int, at_once: int) -> None:
        self._backend, self._now, self.name = backend, now, name
        self._lease_ms, self._at_once = lease_ms, at_once
        self._readers: dict[str, Reader] = {}

    def add_reader(self, group: str, reader: Reader) -> None:
        self._readers[group] = reader
        metrics.SET_ASIDE.labels(group)

    def append(self, subject: str, body: bytes = b"") -> None:
        self._backend.run(_APPEND, [keys.prefix(subject) + self.name], subject, body, durable=True)

    def work(self, yields_ms: int = 0) -> Work:
        return Work(self.name, self._visit, yields_ms=yields_ms)

    def _visit(self, key: str) -> int | None:
        # Durable, so that nothing is done about an entry that a failover could take back.
        terms: list[int | str] = [self._lease_ms, self._at_once, *self._readers]
        if (taken := self._backend.run(_TAKE, [key], *terms, durable=True)) is None:
            return None
        outcomes = self._read(map(_Entry._make, taken))
        names = [key, keys.prefix_of(key) + "set-aside"]
        groups = msgspec.json.encode(list(self._readers))
        if not self._backend.run(_SETTLE, names, groups, *outcomes):
            return None
        return self._now() + (0 if outcomes else LOOK_AGAIN_MS)

    def _read(self, taken: Iterable[_Entry]) -> list[str | bytes]:
        """Entries about one subject are read in order, and the others alongside."""
        by_subject: dict[bytes, list[_Entry]] = {}
        for entry in taken:
            by_subject.setdefault(entry.subject, []).append(entry)
        outcomes: list[str | bytes] = []

        def read_in_order(entries: list[_Entry]) -> None:
            for entry in entries:
                if outcome := self._outcome(entry):
                    outcomes.extend((entry.group, entry.id, outcome))

        together(read_in_order, by_subject.values())
        return outcomes

    def _outcome(self, entry: _Entry) -> str | None:
        group, subject = entry.group.decode(), entry.subject.decode()
        if entry.tries >= MOST_TRIES:
            log.error("Set aside after %d tries: %s for %s.", entry.tries, group, subject)
            metrics.SET_ASIDE.labels(group).inc()
            return "aside"
        try:
            self._readers[group](subject, entry.body)
        except StoreUnavailable:
            return "later"
        except Exception:
            log.exception("Work failed, and will be tried again: %s for %s.", group, subject)
            return None
        return "done"
