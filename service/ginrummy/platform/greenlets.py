"""Doing several things at once, so that their Redis commands share round trips."""

import time
from collections.abc import Callable, Iterable
from contextvars import copy_context
from typing import TypeVar

import gevent
from gevent.pool import Group
from gevent.util import wrap_errors

T = TypeVar("T")
R = TypeVar("R")

STEP_SECONDS, MOST_STEPS = 0.2, 5
BUSY_SHARE = 0.5  # of one core


def parallel_map(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Like `map`. If some fail, the rest still finish, and then the first failure is raised."""
    if len(wanted := list(items)) <= 1:
        return [work(item) for item in wanted]
    # Wrapped, because gevent would print an error's text, which could quote a hidden card.
    wrapped, context = wrap_errors((Exception,), work), copy_context()  # it carries `durably`
    return raise_first(Group().map(lambda item: context.copy().run(wrapped, item), wanted))


def raise_first(results: list[R]) -> list[R]:
    for each in results:
        if isinstance(each, Exception):
            raise each
    return results


def let_others_run() -> None:
    """Unlike `sleep(0)`, a timer makes gevent look at every socket before this goes on."""
    gevent.sleep(1e-6)


def yield_to_others() -> None:
    """Wait one step, and a few more for as long as requests keep this worker busy."""
    for _ in range(MOST_STEPS):
        used = time.process_time()
        gevent.sleep(STEP_SECONDS)
        if time.process_time() - used < STEP_SECONDS * BUSY_SHARE:
            return
