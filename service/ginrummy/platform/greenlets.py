"""Doing several things at once, so that their Redis commands share round trips."""

from collections.abc import Callable, Iterable
from contextvars import copy_context
from typing import TypeVar

import gevent
from gevent.pool import Group
from gevent.util import wrap_errors

T = TypeVar("T")
R = TypeVar("R")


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
