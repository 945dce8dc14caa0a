"""Sharing a worker's time between parties.

Nothing is held back while one party has the worker to itself. Otherwise a party that
uses much of it waits in a line of its own, which moves when the worker has nothing else to do.
"""

import atexit
import signal
from contextvars import ContextVar
from math import exp
from time import monotonic, thread_time
from wsgiref.types import WSGIEnvironment

import gevent
from gevent.lock import Semaphore

from ginrummy.platform.parties import Party

UNSHARED_PATHS = ("/healthz", "/readyz", "/metrics")
CONTESTED_SECONDS = 2  # since another party's last request
CONTESTED_FOR_A_MOVE = 0.1
HEAVY_SHARE = 0.05  # of the last second or so
# A request cannot be interrupted, so a dear one delays everybody. After one, its party pauses for
# long enough to leave the worker free for most of the time.
CHEAP_SECONDS, DEAR_SHARE, LONGEST_PAUSE_SECONDS = 0.0003, 0.3, 0.25
PATIENCE_SECONDS, PATIENCE_FOR_A_MOVE = 2, 10  # and then the request is refused
MOVES_AT_ONCE = 4  # so that they still share trips to Redis
LONGEST_YIELD_SECONDS = 0.005  # on a worker that is never idle
FORGOTTEN_SECONDS = 30
SAMPLE_SECONDS = 0.004  # of CPU time, so an idle worker is never woken


class _Account:
    """What one party has used. Each sum fades within a few seconds."""

    def __init__(self, now: float) -> None:
        self.seconds = self.requests = self.moves = 0.0
        self.seen_at = self.next_turn_at = now
        self.line, self.line_for_moves = Semaphore(), Semaphore(MOVES_AT_ONCE)

    def count_request(self, now: float) -> None:
        kept, self.seen_at = exp(self.seen_at - now), now
        self.seconds, self.moves = self.seconds * kept, self.moves * kept
        self.requests = self.requests * kept + 1

    @property
    def pause(self) -> float:
        usual = self.seconds / max(self.requests, self.moves)
        return min((usual - CHEAP_SECONDS) / DEAR_SHARE, LONGEST_PAUSE_SECONDS)


_account: ContextVar[_Account | None] = ContextVar("account", default=None)


def count_moves(accepted: int) -> None:
    """A party whose moves are accepted is playing, so its moves do not pause."""
    if account := _account.get():
        account.moves += accepted


class Turns:
    """A process has at most one, because it takes the profiling timer."""

    def __init__(self) -> None:
        self._accounts: dict[Party, _Account] = {}
        self._latest: Party | None = None
        self._latest_at = self._other_at = self._tidied_at = -float(CONTESTED_SECONDS)
        self._cpu = thread_time()
        # Sampled as a profiler would. Timing each switch of greenlets costs a twentieth of a move.
        signal.signal(signal.SIGPROF, self._charge)
        signal.siginterrupt(signal.SIGPROF, False)
        signal.set_wakeup_fd(-1)  # nobody reads gunicorn's, so the signals would fill it
        signal.setitimer(signal.ITIMER_PROF, SAMPLE_SECONDS, SAMPLE_SECONDS)
        atexit.register(signal.setitimer, signal.ITIMER_PROF, 0)  # with no handler, it would kill

    def wait_for_turn(self, party: Party, environ: WSGIEnvironment) -> bool:
        """Return False if the party has so much waiting that this request is refused."""
        now, path = monotonic(), environ["PATH_INFO"]
        if path in UNSHARED_PATHS:
            return True
        if party != self._latest:
            self._latest, self._other_at = party, self._latest_at
        self._latest_at = now
        if now - self._other_at > CONTESTED_SECONDS:
            return True

        account = self._account_of(party, now)
        _account.set(account)
        account.count_request(now)
        if account.seconds < HEAVY_SHARE:
            return True
        if not (path.endswith("/moves") and account.moves >= 1):
            return _pass(account.line, PATIENCE_SECONDS, account)
        if path == "/v1/moves":  # a batch is dear unless its moves are accepted
            return _pass(account.line, PATIENCE_FOR_A_MOVE, account)
        is_alone = now - self._other_at > CONTESTED_FOR_A_MOVE
        return is_alone or _pass(account.line_for_moves, PATIENCE_FOR_A_MOVE, None)

    def _account_of(self, party: Party, now: float) -> _Account:
        if now - self._tidied_at > FORGOTTEN_SECONDS:
            self._tidied_at, oldest = now, now - FORGOTTEN_SECONDS
            self._accounts = {p: a for p, a in self._accounts.items() if a.seen_at > oldest}
        return self._accounts.get(party) or self._accounts.setdefault(party, _Account(now))

    def _charge(self, *signal_and_frame: object) -> None:
        """The CPU time since the last sample goes to the party whose request is running."""
        before, self._cpu = self._cpu, thread_time()
        if account := _account.get():
            account.seconds += self._cpu - before


def _pass(line: Semaphore, patience: float, pausing: _Account | None) -> bool:
    if not line.acquire(timeout=patience):
        return False
    try:
        if pausing:
            # Timers are only good to a millisecond, so short pauses are added up.
            if (wait := pausing.next_turn_at - monotonic()) > 0.001:
                gevent.sleep(wait)
            pausing.next_turn_at = max(pausing.next_turn_at, monotonic() - 0.001) + pausing.pause
        with gevent.Timeout(LONGEST_YIELD_SECONDS, False):
            gevent.idle()
    finally:
        line.release()
    return True
