"""Running what the features declare, as a web worker or as a compute worker."""

import json
import logging
import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple
from wsgiref.types import WSGIApplication

import gevent

from ginrummy.features.feature import Feature
from ginrummy.features.players.inbox import NOTICES
from ginrummy.features.tables.storage.keys import NEWS, TURN_NEWS
from ginrummy.platform.config import load_settings
from ginrummy.platform.http import health
from ginrummy.platform.http.app import create_app
from ginrummy.platform.http.sharing import Turns
from ginrummy.platform.http.spec.document import make_document
from ginrummy.platform.http.spec.mobile import mobile_document
from ginrummy.platform.http.waiting import WaitingRoom
from ginrummy.platform.jobs.gauges import StoreGauges
from ginrummy.platform.jobs.queue import Queue
from ginrummy.platform.jobs.reconciler import Reconciler, Rule
from ginrummy.platform.jobs.watcher import Watcher
from ginrummy.platform.redis.address import RedisAddress
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.service import Service
from ginrummy.platform.times import system_now
from ginrummy.server.opening import Guard
from ginrummy.server.wiring import wire

gevent.config.track_greenlet_tree = False  # it only helps debuggers, and costs each spawn
log = logging.getLogger(__name__)


class Background(NamedTuple):
    """What one process does with no request."""

    watcher: Watcher
    guard: Guard
    on_start: Sequence[Callable[[], None]]
    loops: Sequence[Callable[[], None]] = ()

    def spawn_tasks(self) -> None:
        for task in (*self.on_start, self.guard.keep_looking, *self.loops):
            gevent.spawn(_until_it_returns, task)


class WebWorker(NamedTuple):
    application: WSGIApplication
    background: Background
    waiting_room: WaitingRoom

    def start(self) -> None:
        gevent.spawn(_until_it_returns, self.background.watcher.run)
        self.background.spawn_tasks()

    def drain(self) -> None:
        """End the streams and the background work, so that the process can stop."""
        self.background.watcher.stop()
        self.waiting_room.close()


def web_worker(service: Service, turns: Turns | None = None) -> WebWorker:
    """Without `turns`, requests are answered as they come."""
    gate, *_, features = wire(service)
    queues = _web_queues(service, features)
    gauges = StoreGauges(service.redis, service.now, [*queues, *_compute_queues(features)])
    background = Background(
        Watcher(service.subscriber, service.now, queues, one_at_a_time=False),
        Guard(service),
        on_start=[each for f in features for each in f.on_start],
        loops=[each for f in features for each in f.loops],
    )
    routes = [*(each for f in features for each in f.routes), health.routes.bind(gauges)]
    documents = {f"openapi{'-mobile' * m}.json": partial(openapi_text, m) for m in (False, True)}
    shortcuts = [each for f in features for each in f.shortcuts]
    application = create_app(gate, routes, shortcuts, documents, turns)
    return WebWorker(application, background, gate.waiting_room)


def compute_worker(service: Service) -> Background:
    features = wire(service).features
    reconciler = reconciler_of(service, features)
    queues = [reconciler.queue, *_compute_queues(features)]
    watcher = Watcher(service.subscriber, service.now, queues, one_at_a_time=True)
    return Background(watcher, Guard(service), [reconciler.start])


def reconciler_of(service: Service, features: Sequence[Feature]) -> Reconciler:
    """Besides the features' rules, it wakes each queue, in case a wake-up was lost."""
    names = (each.name for each in (*_web_queues(service, features), *_compute_queues(features)))
    wake = Rule("|".join(map(re.escape, names)), lambda key: service.redis.publish(key, 0))
    return Reconciler(service.redis, service.now, [wake, *(r for f in features for r in f.rules)])


@cache
def openapi_text(mobile: bool) -> str:
    """The document is the same whatever the settings are, and making it asks Redis nothing."""
    nowhere = RedisAddress("single", socket_path="unused")
    features = wire(Service(load_settings({}, {}), nowhere, system_now)).features
    document = make_document(
        [*(each.routes for f in features for each in f.routes), health.routes],
        {name: body for f in features for name, body in f.examples().items()},
        {kind: body for f in features for kind, body in f.webhooks.items()},
    )
    shown = mobile_document(document) if mobile else document
    return json.dumps(shown, indent=2, ensure_ascii=False) + "\n"


def _web_queues(service: Service, features: Sequence[Feature]) -> list[Queue]:
    queue = partial(Queue, service.redis, service.now, at_once=50)
    followers = [each for feature in features for each in feature.followers]
    return [
        queue(NEWS, {each.name: each.handle for each in followers}),
        queue(TURN_NEWS, {f.name: f.handle for f in followers if f.wants_turns}, can_wait=True),
        queue(NOTICES, {name: read for f in features for name, read in f.notice_readers.items()}),
        *(each for feature in features for each in feature.web_jobs),
    ]


def _compute_queues(features: Sequence[Feature]) -> list[Queue]:
    return [each for feature in features for each in feature.compute_jobs]


def _until_it_returns(task: Callable[[], None]) -> None:
    while True:
        try:
            return task()
        except StoreUnavailable:
            pass
        except Exception:
            log.exception("Background work failed, and starts again.")
        gevent.sleep(1)
