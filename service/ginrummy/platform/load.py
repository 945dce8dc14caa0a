"""Whether moves are queueing in this process. Then work that can wait gathers, and they go first.

The process's share of CPU would not tell, because several workers may share a core.
"""

from time import monotonic

import gevent

BUSY_FROM = 4  # moves under way at once
BUSY_SECONDS = 0.1  # since there were last so many
STEP_SECONDS, MOST_STEPS = 0.2, 5

_moves, _busy_until = 0, 0.0


def count_moves_under_way(change: int) -> None:
    global _moves, _busy_until
    if (_moves := _moves + change) >= BUSY_FROM:
        _busy_until = monotonic() + BUSY_SECONDS


def is_busy() -> bool:
    return monotonic() < _busy_until


def yield_to_others() -> None:
    """Wait one step, and a few more for as long as this process is busy."""
    for _ in range(MOST_STEPS):
        gevent.sleep(STEP_SECONDS)
        if not is_busy():
            return
