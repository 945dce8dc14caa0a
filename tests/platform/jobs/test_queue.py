"""The queue and the transaction by themselves."""

import gevent
import pytest

from ginrummy.platform.jobs.queue import LEASE_MS, Queue
from ginrummy.platform.redis.errors import Conflict, StoreUnavailable
from ginrummy.platform.redis.keys import prefix

pytestmark = pytest.mark.every_topology
NAME = "voids"  # any name that a feature has declared
KEY, TEXT = prefix("job") + NAME, prefix("job") + "claim:any"


@pytest.fixture
def parts(service):
    return service.new_service()


def test_a_job_that_is_added_twice_runs_once_at_the_earlier_time(service, parts):
    runs = []
    queue, start = parts.queue(NAME, lambda job: runs.append(job.subject)), parts.now()
    for delay in (500, 200, 900):
        queue.add("job", start + delay)
    assert (queue.visit(KEY), runs) == (start + 200, [])
    service.clock.now += 200
    queue.visit(KEY)
    assert (queue.visit(KEY), runs) == (None, ["job"])


def test_a_job_that_is_added_while_it_runs_runs_again(parts):
    later = parts.now() + 60_000
    queue = parts.queue(NAME, lambda job: queue.add("job", later))
    queue.add("job", 1), queue.visit(KEY)
    assert queue.visit(KEY) == later


def test_a_dead_workers_job_is_taken_again_and_its_late_release_changes_nothing(service, parts):
    queue = parts.queue(NAME, lambda job: None)
    queue.add("job", 1)
    [first], _ = queue.take(KEY, 1)
    assert queue.take(KEY, 1)[0] == []
    service.clock.now += LEASE_MS
    [second], _ = queue.take(KEY, 1)
    for again in (None, parts.now() + 60_000):
        queue.release(first, again)
        assert parts.redis.scores(KEY, 0, -1) == {"job": second.lease}


def test_a_long_job_keeps_its_lease(service, parts):
    taken = []

    def slow(job):
        service.clock.now += 30
        while parts.redis.scores(KEY, 0, -1)["job"] < parts.now():
            gevent.wait(timeout=0.01)
        taken.append(queue.take(KEY, 1)[0])

    queue = parts.queue(NAME, slow, lease_ms=30)
    queue.add("job", 1), queue.visit(KEY)
    assert (taken, queue.visit(KEY)) == ([[]], None)


def test_only_the_handler_that_failed_gets_a_job_again(service, parts):
    runs, failures = [], [StoreUnavailable()]

    def unlucky(job):
        runs.append("unlucky")
        if failures:
            raise failures.pop()

    handlers = {"unlucky": unlucky, "lucky": lambda job: runs.append("lucky")}
    queue = Queue(parts.redis, parts.now, NAME, handlers)
    queue.add("job", 1)
    while (again := queue.visit(KEY)) is not None:
        service.clock.now = again
    assert runs == ["unlucky", "lucky", "unlucky"]


@pytest.mark.parametrize(
    ("read", "meanwhile"),
    [
        (("HGET", TEXT, "absent"), ("HSET", TEXT, "absent", "")),
        (("HGET", TEXT, "a"), ("HSET", TEXT, "a", "-")),
        (("HMGET", TEXT, "a", "b"), ("HSET", TEXT, "a", "", "b", b"\xff\x00")),
        (("HLEN", TEXT), ("HDEL", TEXT, "b")),
        (("HGETALL", TEXT), ("DEL", TEXT)),
        (("PEXPIRETIME", TEXT), ("EXPIRE", TEXT, 60)),
    ],
    ids=range(6),
)
def test_a_transaction_writes_only_if_what_it_read_is_unchanged(parts, read, meanwhile):
    redis = parts.redis

    def add_a_job(*interfering):
        with redis.transaction() as change:
            change.read(*read)
            change.enqueue(NAME, "job", 1)
            if interfering:
                redis.write(*interfering)

    redis.write("HSET", TEXT, "a", b"\xff\x00", "b", "")
    with pytest.raises(Conflict):
        add_a_job(*meanwhile)
    assert redis.scores(KEY, 0, -1) == {}
    add_a_job()
    assert redis.scores(KEY, 0, -1) == {"job": 1}
