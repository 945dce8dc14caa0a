"""The service on a Redis that fails, where one seed decides everything that is left to chance."""

import random
from collections import Counter
from contextlib import contextmanager, suppress
from functools import cache
from unittest.mock import patch

import gevent
from hiredis import pack_command
from redis import ConnectionError, ResponseError

from ginrummy.features.webhooks.posting import Answer
from ginrummy.platform.redis.errors import StoreUnavailable
from tests.harness.in_process import InProcess, seeded


class Unreliable(InProcess):
    """A share of its calls to Redis fail, half of them after they have taken effect."""

    def __init__(self, store, seed, **settings):
        super().__init__(store, workers=2, **settings)
        self._seed, self._dice = seed, random.Random(f"faults {seed}")
        self.failure_rate, self.failures = 0, Counter()
        self.webhooks = []  # the id and body of each that was accepted

    def __enter__(self):
        self.enter_context(seeded(self._seed))
        for node in self.store.primaries():
            node.client.flushall(), node.client.script_flush()  # a new script takes a second call
        self.enter_context(patch("ginrummy.features.webhooks.posting.post", self._receive_webhook))
        return super().__enter__()

    @contextmanager
    def without_failures(self):
        with patch.object(self, "failure_rate", 0):
            yield

    def new_service(self):
        service = super().new_service()
        service.redis._pipeline_to = cache(lambda pool, must_last: self._trips_to(pool))
        return service

    def _trips_to(self, pool):
        self.callback(pool.disconnect)
        return _Trips(self, pool.get_connection())

    def some_due_work(self):
        """Visits to make, in any order. Now and then two workers make the same one."""
        due, visits = self.due_work(), []
        for watcher, work, key in self._dice.sample(due, min(len(due), self._dice.randint(1, 8))):
            visits.append(lambda terms=(watcher, work, key): self.visit(*terms))
            if self._dice.random() < 0.1:
                visits.append(lambda work=work, key=key: _visit_again(work, key))
        return visits

    def before_a_call(self):
        """Others may go first."""
        while self.failure_rate and self._dice.random() < 0.3:
            gevent.sleep()

    def maybe_fail(self, when):
        if self._dice.random() < self.failure_rate / 2:
            self.failures[when] += 1
            raise ConnectionError(f"It failed {when} its effect.")

    def _receive_webhook(self, http, url, body, headers):
        if self._dice.random() < self.failure_rate * 5:
            return 500, b"", Answer("failed")
        self.webhooks.append((headers["webhook-id"], body))
        return 204, b"", Answer("delivered")


def _visit_again(work, key):
    with suppress(StoreUnavailable):
        work.visit(key)


class _Trips:
    """In place of the service's pipeline, which would keep the callers of one trip in step."""

    def __init__(self, service, connection):
        self._service, self._connection = service, connection

    def send(self, key, commands):
        self._service.before_a_call()
        self._service.maybe_fail("before")
        if commands[0][0] == "SCAN":  # each Redis process scans in an order of its own
            replies = [[b"0", sorted(self._exchange([("KEYS", "gin:*")])[0])]]
        else:
            replies = self._exchange(commands)
        self._service.maybe_fail("after")
        return replies

    def _exchange(self, commands):
        packed = b"".join(map(pack_command, commands))
        self._connection.send_packed_command([packed], check_health=False)
        return [self._reply() for _ in commands]

    def _reply(self):
        try:
            return self._connection.read_response(disconnect_on_error=False)
        except ResponseError as error:
            return error
