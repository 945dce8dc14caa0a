"""One change to a game, and how commit.lua is called with it."""

from math import inf

from msgspec import Struct

from ginrummy.engine.events import HandEnded
from ginrummy.features.news import News, encode_news
from ginrummy.features.tables.storage import codec, keys
from ginrummy.features.tables.table import Logged, MoveKey, Receipt, Table
from ginrummy.platform.redis.pipeline import Argument
from ginrummy.platform.redis.scripts import Call, Script

REMIND_AFTER_MS = 30_000
COMMIT = Script(__package__, "commit")
COMMIT_EVEN_IF_FULL = Script(__package__, "commit", even_if_full=True)


class Commit(Struct):
    """Everything that one change stores."""

    before: Table
    after: Table
    log: list[Logged]
    now: int
    move_key: MoveKey | None = None
    news: News | None = None
    pack_at: int | None = None
    archive_at: int | None = None
    may_be_repeated: bool = False  # a new game whose id a repeat of its request would use again
    even_if_full: bool = False  # an erasure must not wait for room


def jobs_for(table: Table) -> str:
    """The stream for the bot on turn. It is more urgent if a person waits for that move."""
    return keys.BOT_JOBS if table.has_only_bots_left else keys.MASTER_JOBS


def call_for(commit: Commit) -> Call:
    """The keys and the arguments of commit.lua."""
    before, after, key = commit.before, commit.after, commit.move_key
    own = keys.of_game(after.id)
    receipt = key and Receipt(before.last_event_id, len(commit.log), key.fingerprint)
    names, writes = COMMIT.bind(
        {"game": own.game, "log": own.log, "receipts": own.receipts},
        id=after.id,
        expected=before.revision,
        revision=after.revision,
        snapshot=codec.encode_table(after),
        expires_at=None if after.idle_at else after.expires_at,
        receipt_name=key.name if key else None,
        receipt=codec.encode_receipt(receipt) if receipt else None,
    )

    def in_shard(what: bytes, name: str, value: Argument) -> None:
        names.append(own.shard + name)
        writes.extend((what, value))

    # A quick match is named by tickets for as long as it waits, and a while after that.
    if commit.may_be_repeated or (before.quick_match and before.game.status == "waiting"):
        in_shard(b"opened", "opened", commit.now)
    if not before.revision and after.game.deals:
        writes += b"deals", codec.encode_deals(after)
    for logged in commit.log:
        writes += b"fact", codec.encode_fact(logged.fact, logged.at - after.created_at)
        if isinstance(logged.fact, HandEnded):
            writes += b"hand:%d" % logged.fact.result.number, logged.id
    if (due_at := after.due_at) != before.due_at or (due_at and not before.revision):
        in_shard(b"schedule", keys.TIMERS, due_at or b"")
    # A timer that fires too early is set again then, so most moves leave this one alone.
    if (after.idle_at or inf) < (before.idle_at or inf) or (before.idle_at and not after.idle_at):
        in_shard(b"schedule", keys.IDLE, after.idle_at or b"")
    if commit.pack_at:
        in_shard(b"schedule", keys.UNPACKED, commit.pack_at)
    if commit.archive_at:
        in_shard(b"schedule", keys.ARCHIVING, commit.archive_at)
    if after.bot_on_turn:
        in_shard(b"append", jobs_for(after), after.revision)
    if commit.news:
        is_of_a_turn = before.game.hand and not after.game.ending
        if commit.news.turn_began:
            names.append(own.presence(commit.news.turn or 0)[1])
            writes += b"watched_after", commit.now + 1
            if after.seats[commit.news.turn or 0].player_id:
                in_shard(b"remind", keys.REMINDERS, commit.now + REMIND_AFTER_MS)
        in_shard(b"news", keys.TURN_NEWS if is_of_a_turn else keys.NEWS, encode_news(commit.news))
    return names, writes
