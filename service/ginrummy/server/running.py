"""Running what the features declare, as a web worker or as a compute worker."""

import json
import logging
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
from ginrummy.platform.redis.address import RedisAddress
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.redis.gauges import StoreGauges
from ginrummy.platform.redis.patrol import Patrol
from ginrummy.platform.redis.streams import WorkStream
from ginrummy.platform.redis.watcher import Watcher, Work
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
    gate, _, features = wire(service)
    work = [*_news_work(service, features), *(each for f in features for each in f.web_work)]
    all_work = [*work, *(each for f in features for each in f.compute_work)]
    gauges = StoreGauges(service.redis, service.now, all_work)
    background = Background(
        Watcher(service.subscriber, service.now, work, one_at_a_time=False),
        Guard(service),
        on_start=[each for f in features for each in f.on_start],
        loops=[each for f in features for each in f.loops],
    )
    routes = [*(each for f in features for each in f.routes), health.routes.bind(gauges)]
    documents = {f"openapi{'-mobile' * m}.json": partial(openapi_text, m) for m in (False, True)}
    shortcuts = [each for f in features for each in f.shortcuts]
    return WebWorker(
        create_app(gate, routes, shortcuts, documents, turns), background, gate.waiting_room
    )


def compute_worker(service: Service) -> Background:
    features = wire(service).features
    patrol = Patrol(service.redis, service.now, [each for f in features for each in f.menders])
    work = [patrol.work(), *(each for f in features for each in f.compute_work)]
    watcher = Watcher(service.subscriber, service.now, work, one_at_a_time=True)
    return Background(watcher, Guard(service), [patrol.start_if_new])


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
    return (
        json.dumps(mobile_document(document) if mobile else document, indent=2, ensure_ascii=False)
        + "\n"
    )


def _news_work(service: Service, features: Sequence[Feature]) -> list[Work]:
    followers = [each for feature in features for each in feature.followers]
    stream = partial(WorkStream, service.redis, service.now, lease_ms=1500, at_once=50)
    of_turns = {each.group: each.read for each in followers if each.turns != "none"}
    latest_only = {each.group for each in followers if each.turns == "latest"}
    turns = stream(TURN_NEWS, of_turns, at_once=100, latest_only=latest_only, can_wait=True)
    work = [stream(NEWS, {each.group: each.read for each in followers}).work(), turns.work()]
    if readers := {group: read for f in features for group, read in f.notice_readers.items()}:
        work.append(stream(NOTICES, readers).work())
    return work


def _until_it_returns(task: Callable[[], None]) -> None:
    while True:
        try:
            return task()
        except StoreUnavailable:
            pass
        except Exception:
            log.exception("Background work failed, and starts again.")
        gevent.sleep(1)
