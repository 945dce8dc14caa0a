"""Work that kept failing, or whose data cannot be read. The operator retries it or drops it."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ginrummy.platform import metrics
from ginrummy.platform.redis import keys, streams
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.scripts import Script

_PAGE = 200
_ADD, _REVIVE, _RESTORE = (
    Script(__package__, name, even_if_full=True) for name in ("set_aside", "revive", "restore")
)

log = logging.getLogger(__name__)


class SetAside(NamedTuple):
    """It came from a stream, or else from schedules."""

    name: str  # its shard and its place there
    at: int
    stream: str
    schedules: list[str]
    job: streams.Job
    cause: str


def add(
    redis: Redis,
    schedules: Sequence[str],
    group: str,
    subject: str,
    member: bytes,
    error: BaseException,
) -> None:
    names, cause = [_key_beside(schedules[0]), *schedules], type(error).__name__
    if redis.run(_ADD, names, group, subject, member, cause):
        log.error("Set aside: %s for %s failed.", group, subject, exc_info=error)
        metrics.SET_ASIDE.labels(group).inc()


def all_set_aside(redis: Redis) -> Iterator[SetAside]:
    for shard, key in enumerate(keys.of_every_shard(streams.SET_ASIDE)):
        start = "-"
        while rows := redis.command("XRANGE", key, start, "+", "COUNT", _PAGE):
            for id, flat in rows:
                fields = dict(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True))
                stream, schedules, group, subject = (
                    fields.get(n, b"").decode() for n in ("stream", "schedules", "group", "subject")
                )
                job = streams.Job(group, id.decode(), subject, fields["body"], failures=1)
                at, cause = int(job.id.partition("-")[0]), fields.get("cause", b"unknown").decode()
                yield SetAside(f"{shard}/{job.id}", at, stream, schedules.split(), job, cause)
                start = f"({job.id}"


def retry(redis: Redis, entry: SetAside) -> None:
    job = entry.job
    if entry.stream:
        names = streams.keys_of(entry.stream)
        redis.call(_REVIVE, names, id=job.id, failure=job.encode(), durable=True)
    else:
        redis.run(
            _RESTORE,
            [_key_beside(entry.schedules[0]), *entry.schedules],
            job.id,
            job.body,
            durable=True,
        )


def drop(redis: Redis, entry: SetAside) -> None:
    key = _key_beside(entry.stream or entry.schedules[0])
    redis.command("XDEL", key, entry.job.id, durable=True)


def _key_beside(key: str) -> str:
    return keys.prefix_of(key) + streams.SET_ASIDE
