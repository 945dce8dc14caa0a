"""The store's header: one hash with its schema version, and what its data depends on."""

from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.pipeline import Argument
from ginrummy.platform.redis.scripts import Script

NAME = "store"
KEY = keys.of_every_shard(NAME)[0]
_NOTE = Script(__package__, "note", even_if_full=True)


def read(redis: Redis) -> dict[str, str]:
    texts = map(bytes.decode, redis.command("HGETALL", KEY))
    return dict(zip(texts, texts, strict=True))


def get(redis: Redis, field: str) -> str | None:
    return str((redis.command("HGET", KEY, field) or b"").decode()) or None


def put(redis: Redis, field: str, value: Argument) -> None:
    redis.run(_NOTE, [KEY], field, value, durable=True)


def drop(redis: Redis, field: str) -> None:
    redis.command("HDEL", KEY, field, durable=True)
