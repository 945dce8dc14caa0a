"""Running the migrations: by one instance at a time, and on from where the last one stopped."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import cast

import gevent
import msgspec
from msgspec import Struct

from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis import header, scan
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import Conflict, StoreUnavailable, Unsuitable
from ginrummy.platform.redis.health import UPGRADING
from ginrummy.platform.service import Service
from ginrummy.server.migrations import older_release
from ginrummy.server.migrations.migration import Migration, Step

# The module that leads to each schema. A store with no version has schema 2, or an earlier one.
MODULES = {
    3: "m3_default_app",
    4: "m4_keep_games",
    5: "m5_split_outboxes",
    6: "m6_one_queue",
    7: "m7_games",
    8: "m8_players",
}
SCHEMA, UNVERSIONED = max(MODULES), 2
LEASE_MS, LOOK_SECONDS, REPORT_SECONDS = 5000, 0.2, 2
_LEASE = f"{header.KEY}:lease"

Say = Callable[[str], None]


class Progress(Struct):
    is_surveyed: bool = False
    place: scan.Place = scan.Place()
    servers: str = ""  # a SCAN's cursor means nothing to another server, or after a restart
    findings: set[str] = set()


def schema_in(fields: dict[str, str]) -> int:
    """Raise Unsuitable if a later release has migrated the store."""
    if (schema := int(fields.get("schema", UNVERSIONED))) > SCHEMA:
        raise Unsuitable(
            f"A later release has migrated this store to schema {schema}, and this one reads "
            f"{SCHEMA}. Start that release, or restore a backup from before the upgrade."
        )
    return schema


def migrate(service: Service, say: Say) -> None:
    """Return when the store has this release's schema."""
    run, has_said = _Run(service, say), False
    while schema_in(fields := header.read(service.redis)) < SCHEMA:
        with suppress(Conflict):
            return run.go_on()
        if fields.get("migration"):
            run.note_upgrading()
            if not has_said:
                say("Another instance is migrating the store. Waiting for it.")
            has_said = True
        gevent.sleep(LOOK_SECONDS)
    return None


class _Run:
    """Its methods raise Conflict if another instance holds the lease."""

    def __init__(self, service: Service, say: Say) -> None:
        self._service, self._redis, self._say = service, service.redis, say
        self._holder, self._reported_at = os.urandom(8).hex(), time.monotonic()

    def go_on(self) -> None:
        self._hold()
        try:
            self._migrate(header.read(self._redis))
        except Unsuitable:
            self._redis.write("DEL", _LEASE)
            raise
        self._redis.write("DEL", _LEASE)

    def note_upgrading(self) -> None:
        if self._redis.closed_because:
            self._redis.closed_because = UPGRADING

    def _migrate(self, fields: dict[str, str]) -> None:
        if (schema := schema_in(fields)) == SCHEMA:
            return None
        id = fields.get("id") or os.urandom(8).hex()
        if _is_empty(self._redis, self._hold):
            return self._hold(schema=str(SCHEMA), id=id)

        say = self._say
        say(f"The store has schema {schema}, and this release needs {SCHEMA}. Migrating it.")
        progress = msgspec.json.decode(fields.get("migration") or "{}", type=Progress)
        if older_release.is_running(self._redis, self._hold):
            self._wait_for_older_release(schema + 1)
            progress = Progress()
        for number in range(schema + 1, SCHEMA + 1):
            self._run(number, progress)
            self._hold(schema=str(number), id=id, migration="{}" * (number < SCHEMA))
            progress = Progress()
        return say(f"The store now has schema {SCHEMA}.")

    def _wait_for_older_release(self, number: int) -> None:
        """First see that the migration will not be refused, while the old instances still serve."""
        migration, trial = _migration(number), Progress()
        self._walk(number, migration.survey, trial, is_saved=False)
        migration.decide(self._service, trial.findings)
        self._hold(migration="{}")
        self.note_upgrading()
        self._say("An older release is still running on this store. Waiting until it has stopped.")
        while older_release.is_running(self._redis, self._hold):
            gevent.sleep(1)

    def _run(self, number: int, progress: Progress) -> None:
        migration = _migration(number)
        self._say(f"Migration {number}: {migration.title}.")
        if not progress.is_surveyed:
            self._walk(number, migration.survey, progress)
            decided = migration.decide(self._service, progress.findings)
            self._hold(**decided, migration=_encode(progress := Progress(is_surveyed=True)))
        self.note_upgrading()
        self._service.apps.forget_what_was_read()
        self._walk(number, migration.rewrite, progress)

    def _walk(
        self, number: int, steps: Sequence[Step], progress: Progress, *, is_saved: bool = True
    ) -> None:
        if not steps:
            return
        if progress.servers != (servers := self._servers()):
            progress.place, progress.servers = scan.Place(), servers
        while True:
            names, following = scan.step(self._redis, progress.place)
            self._visit(number, steps, names, progress.findings)
            if following is None:
                break
            progress.place = following
            # This waits for the replicas, and so for all that the visits wrote to this server.
            self._redis.wait_for_replicas(names[0] if names else header.KEY)
            self._hold(**({"migration": _encode(progress)} if is_saved else {}))
            if time.monotonic() - self._reported_at > REPORT_SECONDS:
                self._reported_at = time.monotonic()
                verb = "changed" if progress.is_surveyed else "read"
                self._say(f"Migration {number}: {following.keys_seen:,} keys {verb} so far.")
        if progress.servers != self._servers():
            self._walk(number, steps, progress, is_saved=is_saved)

    def _visit(self, number: int, steps: Sequence[Step], names: list[str], found: set[str]) -> None:
        def visit(task: tuple[Step, tuple[str, ...]]) -> None:
            step, (key, *groups) = task
            try:
                found.update(step.visit(self._service, key, *groups) or ())
            except StoreUnavailable:
                raise
            except Exception as error:
                raise Unsuitable(
                    f"Migration {number} failed at the key {key!a} ({type(error).__name__}). "
                    "Restore that key from a backup, or delete it. The next start then goes on."
                ) from None

        parallel_map(visit, [(s, match) for s in steps for match in scan.matches(s.pattern, names)])

    def _servers(self) -> str:
        """Where Redis does not say which run it is in, no other process may use the cursor."""
        return " ".join(
            f"{self._redis.info(shards[0], 'server').get('run_id', self._holder)}:{len(shards)}"
            for shards in self._redis.shards_by_server()
        )

    def _hold(self, **fields: str) -> None:
        """Take or renew the right to migrate, and then set fields of the header."""
        with self._redis.transaction(even_if_full=True) as change:
            if change.text("GET", _LEASE) not in (None, self._holder):
                raise Conflict
            change.write("SET", _LEASE, self._holder, "PX", LEASE_MS)
            for field in fields.items():
                change.write("HSET", header.KEY, *field)


def _is_empty(redis: Redis, at_each_step: Callable[[], None]) -> bool:
    for names in scan.walk(redis):
        if any(not (key.startswith(header.KEY) or key.endswith(":probe")) for key in names):
            return False
        at_each_step()
    return True


def _migration(number: int) -> Migration:
    """Imported only now, so that a usual start does not load them."""
    return cast("Migration", import_module(f"{__package__}.{MODULES[number]}").MIGRATION)


def _encode(progress: Progress) -> str:
    return msgspec.json.encode(progress).decode()
