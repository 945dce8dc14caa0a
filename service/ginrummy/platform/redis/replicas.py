"""How many replicas must have a change before it is acknowledged: GIN_WAIT_REPLICAS=auto.

A replica that goes missing may be about to take over, so it is still waited for. That ends only
when witnesses say that the primary is still the primary.
"""

import logging
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

import gevent
import redis
from gevent.lock import Semaphore

from ginrummy.platform.redis.errors import FAILURES, is_withheld
from ginrummy.platform.redis.info import fields_of, replicas_in_touch
from ginrummy.platform.redis.pipeline import INFO_OF_REPLICAS, Command, Quorum
from ginrummy.platform.redis.witnesses import Witnesses

FRESH_SECONDS, USABLE_SECONDS = 1, 8  # between the two, a quorum is renewed in the background
PATIENCE_SECONDS = 20  # for a missing replica that could still be promoted
FORGOTTEN_SECONDS = 600  # after which a replica that no witness lists is no longer expected
_NO_REPLICAS = Quorum(0, is_needed=False)

log = logging.getLogger(__name__)


class FixedQuorum(NamedTuple):
    size: int

    def quorum(self) -> Quorum:
        return Quorum(self.size)

    def doubt(self) -> None:
        pass


class Replicas:
    """Those of one primary."""

    def __init__(
        self, ask: Callable[[Command], bytes], witnesses: Witnesses, look_again: Callable[[], None]
    ) -> None:
        """`look_again` says that the primary may be another server by now."""
        self._ask, self._witnesses, self._look_again = ask, witnesses, look_again
        self._quorum, self._read_at, self._reading = _NO_REPLICAS, -float("inf"), Semaphore()
        self._expected = 0
        self._missing_since: float | None = None
        self.run_id = ""  # which changes when another server becomes the primary

    def quorum(self) -> Quorum:
        if (age := monotonic() - self._read_at) > USABLE_SECONDS:
            self.renew()
        elif age > FRESH_SECONDS and not self._reading.locked():
            gevent.spawn(self._renew_quietly)
        return self._quorum

    def doubt(self) -> None:
        self._read_at = min(self._read_at, monotonic() - FRESH_SECONDS)

    def renew(self) -> None:
        """Callers that come together share one reading."""
        asked_at = monotonic()
        if not self._reading.acquire(timeout=FRESH_SECONDS * 2):
            raise redis.TimeoutError("the primary has not said which replicas it has")
        try:
            if self._read_at < asked_at - FRESH_SECONDS:
                started_at, self._quorum = monotonic(), self._read()
                self._read_at = started_at
        finally:
            self._reading.release()

    def _renew_quietly(self) -> None:
        try:
            self.renew()
        except FAILURES:
            self._look_again()

    def _read(self) -> Quorum:
        try:
            info = fields_of(self._ask(INFO_OF_REPLICAS))
        except redis.ResponseError as error:
            if not is_withheld(error):
                raise
            return _NO_REPLICAS  # only with GIN_SKIP_REDIS_CHECKS, whose start warns of this
        run_id, now = info.get("run_id", ""), monotonic()
        if run_id != self.run_id:
            self.run_id, self._missing_since = run_id, None
        attached = replicas_in_touch(info)
        listed = self._witnesses.replica_count()
        if listed is None and now - (self._missing_since or now) < FORGOTTEN_SECONDS:
            listed = self._expected or None
        self._expected = max(attached, listed or 0)

        if attached == self._expected:
            self._missing_since = None
            if attached:
                return Quorum(attached)
            return _NO_REPLICAS if listed is None else Quorum(0, run_id)

        self._missing_since = self._missing_since or now
        promotable = self._witnesses.promotable_count(run_id, self._expected)
        if promotable is None:
            self._look_again()
        is_patient = now - self._missing_since < PATIENCE_SECONDS
        if promotable is None or (promotable > attached and is_patient):
            return Quorum(self._expected, is_reachable=False)
        if self._quorum.run_id != run_id:
            log.warning("A Redis replica is missing. Changes now wait for %d.", attached)
        return Quorum(attached, run_id)
