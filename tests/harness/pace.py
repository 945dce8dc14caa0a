"""Load runs at full speed as a fault begins, and takes its time while the fault lasts."""

import math
import time
from contextlib import contextmanager


class Pace:
    def __init__(self, stopping, rest_seconds):
        self._stopping, self._rest_seconds, self._hurry_until = stopping, rest_seconds, math.inf

    def rest(self):
        if time.monotonic() > self._hurry_until:
            self._stopping.wait(self._rest_seconds)

    @contextmanager
    def hurrying(self):
        """Nobody rests in the block, or just after it, when the test causes its next fault."""
        self._hurry_until = math.inf
        yield
        self._hurry_until = time.monotonic() + 0.5
