"""Doing several things at once, so that their Redis commands share trips."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import gevent
from gevent.event import Event

T = TypeVar("T")
R = TypeVar("R")


def together(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Like `map`. If some fail, the rest still finish, and then the first failure is raised."""
    wanted = list(items)
    if len(wanted) <= 1:
        return [work(item) for item in wanted]
    results: list[Any] = [None] * len(wanted)
    failures: list[Exception] = []
    left, done = len(wanted), Event()

    def run(index: int) -> None:
        nonlocal left
        try:
            results[index] = work(wanted[index])
        except Exception as error:
            failures.append(error)
        finally:
            left -= 1
            if not left:
                done.set()

    for index in range(len(wanted)):
        gevent.spawn_raw(run, index)
    done.wait()
    if failures:
        raise failures[0]
    return results


def let_others_run() -> None:
    """Unlike `sleep(0)`, a timer makes gevent look at every socket before this goes on."""
    gevent.sleep(1e-6)
