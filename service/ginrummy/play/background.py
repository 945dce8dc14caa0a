"""Starting a worker's background work."""

import logging
import time
from collections.abc import Callable
from functools import partial
from threading import Thread

from ginrummy.play.context import Context
from ginrummy.play.timers import run_bot_games, run_timers
from ginrummy.play.webhooks import Courier
from ginrummy.store.errors import StoreUnavailable
from ginrummy.store.health import risky_eviction_policy

log = logging.getLogger(__name__)


def start_background_work(context: Context) -> None:
    tasks: list[Callable[[], None]] = [
        partial(task, context) for task in (run_timers, run_bot_games, _check_redis)
    ]
    url, secret = context.settings.webhook_url, context.settings.webhook_secret
    if url and secret:
        tasks.append(Courier(context, url, secret).run)
    for task in tasks:
        Thread(target=_until_it_returns, args=[task], daemon=True).start()


def _until_it_returns(task: Callable[[], None]) -> None:
    while True:
        try:
            return task()
        except StoreUnavailable:
            pass
        except Exception:
            log.exception("Background work failed, and starts again.")
        time.sleep(1)


def _check_redis(context: Context) -> None:
    if policy := risky_eviction_policy(context.backend):
        log.warning(
            "Redis has maxmemory-policy %s and will drop games when full. Set noeviction.", policy
        )
