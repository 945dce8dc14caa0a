"""The whole service in the test's own process, on a real Redis.

Nothing happens by itself. The clock stands still, and background work waits for `run_due_work`.
Greenlets take turns at each call to Redis, as they do in a worker.
"""

import logging
import os
import random
import re
from contextlib import ExitStack, closing, contextmanager, nullcontext
from types import SimpleNamespace
from unittest.mock import patch

import gevent
from click.testing import CliRunner
from prometheus_client import CollectorRegistry, Counter, generate_latest
from werkzeug.routing import Rule

from ginrummy.cli import upkeep
from ginrummy.cli.main import main
from ginrummy.features.tables.storage.keys import HINT_JOBS, TIMERS
from ginrummy.platform import logs, metrics
from ginrummy.platform.config import load_settings
from ginrummy.platform.redis import keys
from ginrummy.platform.service import Service
from ginrummy.server.opening import open_store
from ginrummy.server.running import compute_worker, web_worker
from tests.harness.client import Client
from tests.harness.clock import Clock
from tests.harness.processes import RedisServer
from tests.harness.wake_ups import WakeUps
from tests.harness.wsgi import WsgiAddress

MOST_VISITS = 20_000
_let_others_run, _compile_builder = gevent.sleep, Rule._compile_builder
_COUNTERS = CollectorRegistry()
for each in vars(metrics).values():
    if isinstance(each, Counter):
        _COUNTERS.register(each)


class InProcess(ExitStack):
    """`urls` has an address for each web worker. The first one also does the background queue."""

    def __init__(self, store, workers=1, clock=None, **settings):
        super().__init__()
        variables = {"REDIS_URL": store.url, "GIN_RATE_LIMIT": "off"}
        if isinstance(store, RedisServer):  # so that no look at the replicas comes by real time
            variables["GIN_WAIT_REPLICAS"] = 0
        variables |= settings
        self.settings = load_settings({}, {name: str(each) for name, each in variables.items()})
        self.store, self.clock, self._worker_count = store, clock or Clock(store), workers
        self.in_seconds, self._lines = self.clock.in_seconds, []

    def __enter__(self):
        super().__enter__()
        try:
            return self._start_workers()
        except BaseException:
            self.close()
            raise

    def _start_workers(self):
        self._take_out_waiting()
        self._keep_logs()
        self._counted_before = generate_latest(_COUNTERS).decode()
        self.enter_context(patch.object(Rule, "_compile_builder", _compile_when_used))
        self._own = self._plain_service()
        self.said = []
        open_store(self._plain_service(), self.said.append)
        self._wake_ups = self.enter_context(closing(WakeUps(self._own.redis)))
        self._workers = [web_worker(self.new_service()) for _ in range(self._worker_count)]
        self.urls = [
            WsgiAddress(self, self._ticking(w), self._wake_ups.deliver) for w in self._workers
        ]
        self.url, backgrounds = self.urls[0], [worker.background for worker in self._workers]
        self._watchers, self.guards = [], [background.guard for background in backgrounds]
        self._start(backgrounds[0])
        for task in (each for background in backgrounds[1:] for each in background.on_start):
            task()
        if self.settings.compute_workers:
            self.start_compute_worker()
        self.callback(self._stop)
        return self

    def new_service(self):
        """The shared parts of one more process."""
        service = self._plain_service()
        service.subscriber = self._wake_ups
        return service

    def start_compute_worker(self):
        self._start(compute_worker(self.new_service()))

    def advance(self, seconds):
        """Move the clock in one jump, and run the work that is then due."""
        self.clock.jump(seconds)
        self.run_due_work()

    def run_due_work(self):
        """Return when nothing is left to do at this moment."""
        for _ in range(MOST_VISITS):
            if not (due := self.due_work()):
                return
            self.visit(*due[0])
        raise AssertionError(f"This work never ends: {[key for *_, key in due]}")

    def work_out_hints(self, until):
        """This is the one job that runs by itself, because its request waits for it."""
        while not until():
            for watcher, queue, key in self.due_work():
                if queue.name == HINT_JOBS and key in queue.due:
                    watcher.visit(queue, key)

    def send_all_webhooks(self, pause=0.5):
        """One game's go a few at a time."""
        self.run_due_work()
        for _ in range(200):
            if not self.store.keys("*outbox"):
                return
            self.advance(pause)
        raise AssertionError("The outboxes never empty.")

    def due_work(self):
        """The watcher, work and key of each visit that wake-ups have asked for, oldest first."""
        self.let_waiting_clients_run()
        due = [
            (at, key, watcher, queue)
            for watcher in self._watchers
            for queue in watcher.queues
            for key, at in queue.due.items()
            if at <= self.clock.now
        ]
        return [
            (watcher, queue, key) for _, key, watcher, queue in sorted(due, key=lambda d: d[:2])
        ]

    def visit(self, watcher, queue, key):
        if queue.name == TIMERS:  # the service was there all the time, so this was no outage
            for shard, *_ in self._own.redis.shards_by_server():
                self._own.redis.write("SET", f"{shard}pulse", f"{self.clock.now} 1000")
        watcher.visit(queue, key)

    def sweep(self):
        """Notice work that came with no wake-up, as a worker does when it connects again."""
        stored = {key.decode() for key in self.store.keys("gin:*")}
        for queue in (each for watcher in self._watchers for each in watcher.queues):
            names = keys.of_every_shard(queue.name)
            queue.due = {key: self.clock.now for key in names if key in stored}

    def let_waiting_clients_run(self):
        gevent.idle()
        self._wake_ups.deliver()
        gevent.idle()

    def begin(self, request, *arguments):
        """Start a request that waits. `.get()` gives its answer."""
        waiting = gevent.spawn(request, *arguments)
        self.let_waiting_clients_run()
        assert not waiting.ready(), waiting.get()
        return waiting

    def open_and_hang_up(self, path, headers):
        connection = Client(self.url, headers).send("GET", path)
        connection.getresponse()
        connection.close()

    def review_of(self, table, **options):
        while (reply := table.get("/review", **options)).status == 202:
            self.advance(0.25)
        assert reply.status == 200, reply
        return reply.json

    def run(self, *arguments):
        """A command such as `check`, on this service's store and clock."""
        with patch.object(upkeep, "_connected", lambda *_, **__: nullcontext(self.new_service())):
            return run_in_process(*arguments)

    def metric(self, name, **headers):
        """Counters belong to the process, so this gives only what this service has added."""
        self.clock.now += 1001  # a scrape is answered from the last one for a second
        texts = Client(self.url, headers).get("/metrics").body.decode(), self._counted_before
        now, before = (re.search(f"^{re.escape(name)} (.*)", text, re.M) for text in texts)
        return float(now[1]) - (float(before[1]) if before else 0)

    def output(self):
        return b"".join(self._lines).decode()

    def unexpected_errors(self):
        return [line for line in self.output().splitlines() if '"stack"' in line]

    def _plain_service(self):
        service = Service(self.settings, self.settings.redis_url, self.clock)
        self.callback(lambda: [pool.disconnect() for pool, _ in service.redis._pipelines])
        return service

    def _ticking(self, worker):
        def application(environ, start_response):
            self.clock.tick()
            return worker.application(environ, start_response)

        return application

    def _start(self, background):
        self._watchers.append(background.watcher)
        background.watcher.listen()
        for task in background.on_start:
            task()
        self._wake_ups.deliver()
        self.sweep()

    def _stop(self):
        for worker in self._workers:
            worker.drain()
        gevent.idle()

    def _take_out_waiting(self):
        """Where the service would pause or use a thread, it only lets other greenlets run."""
        self.enter_context(patch("gevent.sleep", lambda seconds=0: _let_others_run()))
        self.enter_context(patch("ginrummy.platform.jobs.reconciler.PAUSE_MS", 0))
        self.enter_context(patch("ginrummy.server.migrations.older_release.QUIET_SECONDS", 0.25))
        # The clock stands still, so no wait runs out, however slow the machine is.
        self.enter_context(patch("ginrummy.platform.redis.locks.LONGEST_WAIT_SECONDS", None))
        if self.settings.archive_address:
            inline = SimpleNamespace(apply=lambda call: call())
            self.enter_context(
                patch("ginrummy.features.archive.shelf.ThreadPool", lambda size: inline)
            )

    def _keep_logs(self):
        kept = SimpleNamespace(write=lambda _, line: self._lines.append(line))
        self.enter_context(patch.object(logs, "os", kept))
        logger = logging.getLogger("ginrummy")
        self.enter_context(patch.object(logger, "handlers", [logs.JsonHandler()]))
        self.enter_context(patch.object(logger, "propagate", False))


def _compile_when_used(rule, append_unknown):
    """Werkzeug compiles `url_for` for every route, which would be most of a test's time."""
    return lambda *args, **values: _compile_builder(rule, append_unknown)(*args, **values)


@contextmanager
def seeded(seed):
    """The same ids, tokens and deals in every run."""
    random.seed(seed)
    dice = random.Random(f"secrets {seed}")
    with (
        patch.multiple(random.SystemRandom, randbytes=dice.randbytes, getrandbits=dice.getrandbits),
        # redis-py draws when it connects, and what is connected depends on earlier tests.
        patch("redis.cluster.random", random.Random()),
        patch("redis.connection.secrets", SimpleNamespace(token_hex=_unseeded_hex), create=True),
    ):
        yield


def _unseeded_hex(size):
    return os.urandom(size).hex()


def at_once(request, items):
    """Make the requests side by side, and return their answers in order."""
    return [each.get() for each in [gevent.spawn(request, item) for item in items]]


def run_in_process(*arguments, stdin=None):
    """A `gin-rummy` command, without the cost of a process."""
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    return SimpleNamespace(returncode=result.exit_code, stdout=result.stdout, stderr=result.stderr)


def verifies(record):
    return run_in_process("verify", "-", stdin=record.body).stdout.startswith("Verified.")
