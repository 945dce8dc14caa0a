"""Schema 6: all waiting work is jobs in sorted sets, and all that was set aside is dead letters."""

import msgspec

from ginrummy.platform.jobs.dead_letters import DeadLetter
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.redis.keys import prefix_of
from ginrummy.platform.service import Service
from ginrummy.server.migrations.migration import Migration, Step, dropping

_STREAMS = "news|turns:news|notices|jobs:bots|jobs:master"


def _job(key: str, group: str | None, subject: bytes, body: bytes) -> tuple[str, bytes]:
    """The queue and the job, for an entry of a stream or of a schedule. `group` is who failed."""
    shard, name = prefix_of(key), key.partition("}:")[2]
    if name == "reminders" or (name == "turns:news" and group == "players"):
        return shard + "turns", subject
    if name in ("timers", "idle"):
        return shard + "timers", subject
    if name == "pairs":
        return key, b":".join(body.split()[:2])
    content = b"%s %s" % (subject, body) if name.endswith(("news", "notices")) else body
    content = subject if name.startswith("jobs:") else content
    return key, Job(key, content).retried(group, 0) if group else content


def _convert_stream(service: Service, key: str, name: str) -> None:
    """Every follower gets each entry again, which is harmless."""
    key = prefix_of(key) + name
    with service.redis.transaction(key, even_if_full=True) as change:
        is_stream = service.redis.read("TYPE", key) == b"stream"
        change.write("DEL", key if is_stream else f"{key}:failing", f"{key}:failing")
        entries = service.redis.read("XRANGE", key, "-", "+") if is_stream else ()
        for id, (_, subject, _, body) in entries:
            for group in ("players", "webhooks") if name == "turns:news" else (None,):
                due_at = min(int(id.partition(b"-")[0]), service.now())
                change.write("ENQUEUE", *_job(key, group, subject, body), due_at)
        for failure in service.redis.read("ZRANGE", f"{key}:failing", 0, -1):
            group, _, subject, body, _ = msgspec.msgpack.decode(failure)
            change.write("ENQUEUE", *_job(key, group, subject.encode(), body), service.now())


def _convert_schedule(service: Service, key: str) -> None:
    for member, due_at in service.redis.scores(key, 0, -1).items():
        moved = "ENQUEUE", *_job(key, None, member.encode(), member.encode()), due_at
        service.redis.write_together(("ZREM", key, member), moved, even_if_full=True)


def _convert_set_aside(service: Service, key: str) -> None:
    for id, flat in service.redis.read("XRANGE", key, "-", "+"):
        entry = dict(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True))
        source = (entry.get("stream") or entry["schedules"]).decode().split()[0]
        job = _job(source, entry["group"].decode(), entry["subject"], entry["body"])
        at, cause = min(int(id.partition(b"-")[0]), service.now()), entry.get("cause", b"unknown")
        DeadLetter(*job, at, cause.decode()).save(service.redis)
    service.redis.write("UNLINK", key)


def _note_pace(service: Service, key: str) -> None:
    last = service.redis.read("GET", key).split()[0]
    service.redis.write("SET", key, last + b" 1000", even_if_full=True)


def _forget_fingerprint(service: Service, key: str) -> None:
    """It is worked out in another way now, so the request's next repeat sets it again."""
    service.redis.write("HDEL", key, "fingerprint")


MIGRATION = Migration(
    "put all work in one kind of queue",
    [
        Step(f"({_STREAMS})(?::failing)?", _convert_stream),
        Step("reminders|pairs", _convert_schedule),
        Step("set-aside", _convert_set_aside),
        Step("pulse", _note_pace),
        Step("claim:.+", _forget_fingerprint),
        # Schema 7 sets the games' timers, and a review goes on when it is next asked for.
        dropping("idle|bots|patrol.*|review-lines.*|jobs:reviews.*|.+:failing:.+|.+:awaited:.+"),
    ],
)
