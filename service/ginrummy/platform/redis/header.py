"""The store's header: one hash with its schema version, and what its data depends on."""

from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.pipeline import Argument

NAME = "store"
KEY = keys.of_every_shard(NAME)[0]


def read(redis: Redis) -> dict[str, str]:
    return redis.fields(KEY)


def get(redis: Redis, field: str) -> str | None:
    return redis.text("HGET", KEY, field) or None


def put(redis: Redis, field: str, value: Argument) -> None:
    redis.write("HSET", KEY, field, value, even_if_full=True)


def drop(redis: Redis, field: str) -> None:
    redis.write("HDEL", KEY, field)
