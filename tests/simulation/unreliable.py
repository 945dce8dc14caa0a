"""The service on a Redis that fails, where one seed decides everything that is left to chance."""

import random
from collections import Counter
from contextlib import contextmanager, suppress
from unittest.mock import patch

import gevent
from redis import ConnectionError

from ginrummy.store.errors import StoreUnavailable
from ginrummy.webhooks.posting import Answer
from tests.harness.in_process import InProcess, seeded


class Unreliable(InProcess):
    """A share of its calls to Redis fail, half of them after they have taken effect."""

    def __init__(self, store, seed, **settings):
        super().__init__(store, workers=2, **settings)
        self._seed, self._dice = seed, random.Random(f"faults {seed}")
        self.failure_rate, self.is_crowded, self.failures = 0, False, Counter()
        self.webhooks = []  # the id and body of each that was accepted

    def __enter__(self):
        self.enter_context(seeded(self._seed))
        self.enter_context(patch("ginrummy.webhooks.posting.post", self._receive_webhook))
        return super().__enter__()

    @contextmanager
    def without_failures(self):
        with patch.object(self, "failure_rate", 0):
            yield

    def new_service(self):
        service = super().new_service()
        pipeline_to = service.backend._pipeline_to
        service.backend._pipeline_to = lambda *terms: _Trips(self, pipeline_to(*terms))
        return service

    def some_due_work(self):
        """Visits to make, in any order. Now and then two workers make the same one."""
        due, visits = self.due_work(), []
        for watcher, work, key in self._dice.sample(due, min(len(due), self._dice.randint(1, 8))):
            visits.append(lambda terms=(watcher, work, key): self.visit(*terms))
            if self._dice.random() < 0.1:
                visits.append(lambda work=work, key=key: _visit_again(work, key))
        return visits

    def before_a_call(self):
        while self.is_crowded and self._dice.random() < 0.4:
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
    def __init__(self, service, pipeline):
        self._service, self._pipeline = service, pipeline

    def send(self, key, commands):
        self._service.before_a_call()
        self._service.maybe_fail("before")
        if commands[0][0] == "SCAN":  # each Redis process scans in an order of its own
            replies = [[b"0", sorted(self._pipeline.send(key, [("KEYS", "gin:*")])[0])]]
        else:
            replies = self._pipeline.send(key, commands)
        self._service.maybe_fail("after")
        return replies
