"""One change to a game, and the transaction that stores it with all that follows from it."""

from msgspec import Struct

from ginrummy.engine.events import HandEnded
from ginrummy.features.news import News, as_job
from ginrummy.features.tables.storage import codec, keys
from ginrummy.features.tables.table import Logged, MoveKey, Receipt, Table
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.pipeline import Command
from ginrummy.platform.redis.scripts import Call, Script
from ginrummy.platform.redis.transaction import Transaction
from ginrummy.platform.times import MINUTE

OPENED_MS = 15 * MINUTE  # longer than a request can be repeated
ID_WAS_USED = 2  # the number of that check, for a new game


_MOVE = Script(__package__, "move")


class Commit(Struct):
    """Everything that one change stores."""

    before: Table
    after: Table
    log: list[Logged]
    now: int
    move_key: MoveKey | None = None
    news: News | None = None
    begins_a_turn: bool = False
    pack_at: int | None = None
    archive_at: int | None = None
    may_be_repeated: bool = False  # a new game whose id a repeat of its request would use again
    even_if_full: bool = False  # an erasure must not wait for room


def jobs_for(table: Table) -> str:
    """The queue for the bot on turn. It is more urgent if a person waits for that move."""
    return keys.BOT_JOBS if table.has_only_bots_left else keys.MASTER_JOBS


def call_for(redis: Redis, commit: Commit) -> Call:
    """It reads nothing, so a move in a cached game takes one trip."""
    before, after, key = commit.before, commit.after, commit.move_key
    own, channel = keys.of_game(after.id), keys.channel(after.id, is_cluster=redis.is_cluster)
    snapshot, expires_at = codec.encode_table(after), _expiry_of(after)
    rows = [codec.encode_fact(each.fact, each.at - after.created_at) for each in commit.log]
    receipt = b""
    if key:
        receipt = codec.encode_receipt(Receipt(before.last_event_id, len(rows), key.fingerprint))
    timer_at, was_at = after.timer_at, before.timer_at if before.revision else None
    jobs = _jobs_after(commit)
    # A timer that is too early sets itself again.
    if timer_at and not (was_at and commit.now < was_at <= timer_at):
        jobs[keys.TIMERS] = after.id, timer_at
    stops_expiring, stops_its_timer = not expires_at and _expiry_of(before), was_at and not timer_at
    is_plain = len(rows) == 1 and before.game.hand and not commit.even_if_full
    if is_plain and not (stops_expiring or stops_its_timer):
        names: tuple[str, ...] = own.own
        state = before.revision, after.revision, snapshot, rows[0]
        words: Command = *state, key.name if key else "", receipt, expires_at, channel
        for queue, job in jobs.items():
            names, words = (*names, own.shard + queue), words + job
        return _MOVE, names, words

    change = redis.begin()
    for queue, job in jobs.items():
        change.write("ENQUEUE", own.shard + queue, *job)
    if stops_its_timer:
        change.dequeue(keys.TIMERS, after.id)
    change.expect(before.revision or None, "HGET", own.game, "revision")
    # A quick match is named by tickets for as long as it waits, and a while after that.
    if commit.may_be_repeated or (before.quick_match and before.game.status == "waiting"):
        _note_opened(change, commit, own.shard + "opened")
    change.write("HSET", own.game, "revision", after.revision, "snapshot", snapshot)
    if not before.revision and after.game.deals:
        change.write("HSET", own.game, "deals", codec.encode_deals(after))
    if rows:
        change.write("RPUSH", own.log, *rows)
    for logged in commit.log:
        if isinstance(logged.fact, HandEnded):
            change.write("HSET", own.game, f"hand:{logged.fact.result.number}", logged.id)
    if key:
        change.expect(0, "HEXISTS", own.receipts, key.name)
        change.write("HSET", own.receipts, key.name, receipt)
    for name in own.own if expires_at or stops_expiring else ():
        change.write(*(("PEXPIREAT", name, expires_at) if expires_at else ("PERSIST", name)))
    change.publish(channel, after.revision)
    return change.as_call(even_if_full=commit.even_if_full)


def _expiry_of(table: Table) -> int:
    return 0 if table.idle_at else table.expires_at or 0


def _note_opened(change: Transaction, commit: Commit, opened: str) -> None:
    if not commit.before.revision:
        change.expect(None, "ZSCORE", opened, commit.after.id)
    change.write("ZADD", opened, commit.now, commit.after.id)
    change.write("ZREMRANGEBYSCORE", opened, "-inf", commit.now - OPENED_MS)
    change.write("PEXPIRE", opened, OPENED_MS)


def _jobs_after(commit: Commit) -> dict[str, tuple[str | bytes, int]]:
    """By queue: the job, and when it is due."""
    before, after, now = commit.before, commit.after, commit.now
    jobs: dict[str, tuple[str | bytes, int]] = {}
    if commit.pack_at:
        jobs[keys.UNPACKED] = after.id, commit.pack_at
    if commit.archive_at:
        jobs[keys.ARCHIVING] = after.id, commit.archive_at
    if after.bot_on_turn:
        jobs[jobs_for(after)] = after.id, now
    if commit.begins_a_turn and after.has_players:
        jobs[keys.TURNS] = after.id, now
    if commit.news:
        queue = keys.TURN_NEWS if before.game.hand and not after.game.ending else keys.NEWS
        jobs[queue] = as_job(commit.news), now
    return jobs
