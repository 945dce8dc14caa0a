"""Schema 7: every game is in format 2, and one that is unfinished has one timer."""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from ginrummy.features.news import RESULTS_KEPT_MS
from ginrummy.features.tables.storage import codec, keys
from ginrummy.features.tables.storage.commit import jobs_for
from ginrummy.features.tables.table import Table
from ginrummy.platform.apps import key_of
from ginrummy.platform.redis.transaction import Transaction
from ginrummy.platform.service import Service
from ginrummy.server.migrations.migration import Migration, Step
from ginrummy.server.migrations.snapshots import GAME, Snapshot, snapshot_at


def _rewrite(service: Service, key: str, game_id: str) -> None:
    redis = service.redis
    with redis.transaction(key, even_if_full=True) as change:
        packed_log, rematch_of = change.read("HMGET", key, "archive", "rematch_of")
        if packed_log:
            change.write("HSET", key, "packed_log", packed_log)
            change.write("HDEL", key, "archive")
        if (snapshot := snapshot_at(redis, key)) is None:
            return
        if rematch_of:
            snapshot.table["rematch_of"] = rematch_of.decode()
            change.write("HDEL", key, "rematch_of")
        with suppress(msgspec.ValidationError):  # a damaged game is set aside when it is read
            if (table := msgspec.convert(snapshot.table, Table)).game.ending is None:
                snapshot = _with_its_timer(service, change, snapshot, table)
            elif table.owner and snapshot.stored.startswith(b"1:"):
                _note_as_settled(service, table.owner, game_id)
        if snapshot.encode() != snapshot.stored:
            change.write("HSET", key, "snapshot", snapshot.encode())


def _note_as_settled(service: Service, owner: str, game_id: str) -> None:
    """It ended before there were results. If it got one now, a backend might settle it twice."""
    app = service.apps.by_id(owner)
    seen = key_of(app.id if app else owner, "results/seen")
    marks = ("ZADD", seen, service.now(), game_id), ("PEXPIRE", seen, RESULTS_KEPT_MS)
    service.redis.write_together(*marks, even_if_full=True)


def _with_its_timer(
    service: Service, change: Transaction, snapshot: Snapshot, table: Table
) -> Snapshot:
    own, now = keys.of_game(table.id), service.now()
    last = service.redis.read("LINDEX", own.log, -1)
    moved_at = table.created_at + (codec.decode_fact(last)[1] if last else 0)
    # Queues have other names now, so a quick match that waits would meet nobody. It is called off.
    is_queued = table.quick_match and table.game.hand is None and not table.due_at
    idle_at = now if is_queued else table.idle_at or table.idle_limit(moved_at)
    if timer_at := replace(table, idle_at=idle_at).timer_at:
        change.enqueue(keys.TIMERS, table.id, timer_at)
    if table.bot_on_turn:
        change.enqueue(jobs_for(table), table.id, now)
    for key in own.own if idle_at else ():
        change.write("PERSIST", key)
    return snapshot._replace(table=snapshot.table | {"idle_at": idle_at, "turn_began_at": moved_at})


MIGRATION = Migration("give each game one timer", [Step(GAME, _rewrite)])
