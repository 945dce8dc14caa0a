"""Delivering the outbox: at least once, in no set order, signed as Standard Webhooks specifies."""

import hmac
import logging
import time
from base64 import b64encode
from contextlib import suppress

import gevent
import urllib3
from gevent.pool import Pool

from ginrummy import metrics
from ginrummy.play.context import Context, now_ms
from ginrummy.play.notices import Notice
from ginrummy.store.errors import StoreUnavailable
from ginrummy.store.schedule import Job, Schedule

TICK_SECONDS = 0.25
TIMEOUT_SECONDS = 5
LEASE_MS = 8000
PARALLEL = 16
SHORTEST_WAIT_MS, LONGEST_WAIT_MS = 1000, 3_600_000
GIVE_UP_AFTER_MS = 3 * 86_400_000

log = logging.getLogger(__name__)


def signature(secret: bytes, notice: Notice, timestamp: int) -> str:
    signed = b"%s.%d.%s" % (notice.id.encode(), timestamp, notice.body)
    return "v1," + b64encode(hmac.digest(secret, signed, "sha256")).decode()


class Courier:
    def __init__(self, context: Context, url: str, secret: bytes) -> None:
        self._context, self._url, self._secret = context, url, secret
        self._outbox = Schedule(context.backend, "outbox")
        self._http = urllib3.PoolManager(maxsize=PARALLEL, retries=False)
        self._senders = Pool(PARALLEL)
        self._failures_in_a_row = 0

    def run(self) -> None:
        while not self._context.draining:
            busy = False
            for shard in self._outbox.due_shards(now_ms()):
                self._senders.wait_available()
                room = self._senders.free_count()
                for job in self._outbox.lease(shard, now_ms(), LEASE_MS, room):
                    busy = True
                    self._senders.spawn(self._deliver, job)
                if self._failures_in_a_row > PARALLEL:
                    time.sleep(TICK_SECONDS)  # a dead receiver must not eat the worker's time
            if not busy:
                time.sleep(TICK_SECONDS)

    def _deliver(self, job: Job) -> None:
        notice = Notice.decode(job.member)
        failure = self._post(notice)
        self._failures_in_a_row = self._failures_in_a_row + 1 if failure else 0
        if self._failures_in_a_row % 100 == 1:
            log.warning("Webhook %s failed (%s) and will be retried.", notice.id, failure)

        age = now_ms() - notice.created_at
        outcome = "delivered" if not failure else "dropped" if age > GIVE_UP_AFTER_MS else "failed"
        metrics.WEBHOOKS.labels(outcome).inc()
        with suppress(StoreUnavailable):  # the lease runs out, and the notice is sent again
            if outcome == "failed":
                # Waiting half its age backs off exponentially, with no count to store.
                wait = min(max(age // 2, SHORTEST_WAIT_MS), LONGEST_WAIT_MS)
                self._outbox.postpone(job, now_ms() + wait)
            else:
                self._outbox.remove(job)

    def _post(self, notice: Notice) -> str | None:
        """Return why the delivery failed, if it did."""
        timestamp = int(time.time())
        headers = {
            "content-type": "application/json",
            "webhook-id": notice.id,
            "webhook-timestamp": str(timestamp),
            "webhook-signature": signature(self._secret, notice, timestamp),
        }
        try:
            with gevent.Timeout(TIMEOUT_SECONDS, TimeoutError):
                reply = self._http.request(
                    "POST", self._url, body=notice.body, headers=headers, preload_content=False
                )
                reply.drain_conn()
        except (urllib3.exceptions.HTTPError, OSError) as error:
            return type(error).__name__
        return None if 200 <= reply.status < 300 else f"status {reply.status}"
