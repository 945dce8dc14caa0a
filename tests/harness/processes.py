"""Starting and stopping real Redis servers and services on the loopback address."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import Request, urlopen

import psutil
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from ginrummy.platform.config import SETTINGS
from ginrummy.server.redis_program import find_server

ROOT = Path(__file__).parents[2]
GIN_RUMMY = (sys.executable, "-m", "ginrummy")


def free_port():
    """A port below the ephemeral range, so that it stays free while its server restarts.

    Its UDP twin stays bound, which tells every other test process that the port is taken.
    """
    while True:
        address = "127.0.0.1", 10000 + int.from_bytes(os.urandom(2)) % 20000
        with (
            socket.socket() as probe,
            socket.socket(type=socket.SOCK_DGRAM) as twin,
            suppress(OSError),
        ):
            twin.bind(address), probe.bind(address)
            twin.detach()
            return address[1]


def eventually(check, seconds=20, pause=0.03):
    """Return the first true result of `check`. Errors of a server that is starting count as no."""
    give_up_at = time.monotonic() + seconds
    while True:
        failure = None
        try:
            if result := check():
                return result
        except (OSError, redis.RedisError) as error:
            failure = error
        if time.monotonic() > give_up_at:
            raise TimeoutError(f"Still false after {seconds} s: {check}") from failure
        time.sleep(pause)


def clean_environment(**settings):
    ours = {setting.variable for setting in SETTINGS}
    inherited = {name: value for name, value in os.environ.items() if name not in ours}
    return inherited | {name: str(value) for name, value in settings.items()}


def run_command(*arguments, stdin=None, cwd=None, **settings):
    return subprocess.run(
        [*GIN_RUMMY, *map(str, arguments)],
        input=stdin,
        cwd=cwd,
        capture_output=True,
        text=not isinstance(stdin, bytes),
        env=clean_environment(**settings),
        timeout=400,
    )


class Process:
    """A child in its own group, with its output in a file. Leaving the `with` block kills it."""

    def __init__(self, command=(), env=None, cwd=None):
        self.command, self.env, self.cwd = command, env, cwd
        self._scratch = tempfile.TemporaryDirectory(prefix="gin-")
        self.folder = Path(self._scratch.name)
        self.child = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            print(self.output()[-3000:])
            self.__exit__()
            raise

    def __exit__(self, *_):
        self.kill()
        self._scratch.cleanup()

    def start(self, *, waits=True):
        with (self.folder / "output").open("ab") as output:
            self.child = subprocess.Popen(
                list(map(str, self.command)),
                env=self.env,
                cwd=self.cwd,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        if waits:
            eventually(self.is_ready, 60)
        return self

    def is_ready(self):
        return True

    def output(self):
        return (self.folder / "output").read_text()

    def family(self):
        if self.child is None or self.child.poll() is not None:
            return []
        parent = psutil.Process(self.child.pid)
        return [parent, *parent.children(recursive=True)]

    def kill(self):
        """kill -9 the process and all that it started."""
        family = self.family()
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        if family:
            self.child.wait()
            eventually(lambda: all(map(is_dead, family)))

    def stop(self, how=signal.SIGTERM):
        self.child.send_signal(how)
        return self.child.wait(30)

    def pin(self, cores):
        for member in self.family():
            member.cpu_affinity(cores)
        return self


def is_dead(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class RedisServer(Process):
    """`config` is lines of redis.conf. `login` is how to reach a server that they lock."""

    def __init__(self, *config, sentinel=False, login=None):
        super().__init__()
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        basics = ["bind 127.0.0.1", f"dir {self.folder}"]
        tls = bool(login and login.get("ssl"))
        basics += ["port 0", f"tls-port {self.port}"] if tls else [f"port {self.port}"]
        basics += [] if sentinel else ['save ""', "appendonly yes"]
        (self.folder / "redis.conf").write_text("\n".join([*basics, *config, ""]))
        self.command = [find_server(), self.folder / "redis.conf", *["--sentinel"] * sentinel]
        self.client = redis.Redis(
            "127.0.0.1", self.port, protocol=2, retry=Retry(NoBackoff(), 0), **(login or {})
        )

    def is_ready(self):
        return self.client.ping()

    def primaries(self):
        return [self]

    def keys(self, pattern="*"):
        return self.client.keys(pattern)

    def snapshot(self):
        return {key: self.client.dump(key) for key in self.keys()}

    def restore(self, snapshot):
        self.client.flushall()
        for key, value in snapshot.items():
            if value:
                self.client.restore(key, 0, value)


class Service(Process):
    """`gin-rummy serve`. Without a Redis URL it runs its private Redis."""

    def __init__(self, redis_url="", program=GIN_RUMMY, cwd=None, **settings):
        super().__init__([*program, "serve"], cwd=cwd)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        defaults = {
            "WEB_CONCURRENCY": 1,
            "GIN_RATE_LIMIT": "off",
            "GIN_DATA_DIR": self.folder / "d",
        }
        self.env = clean_environment(
            **defaults | settings, PORT=self.port, REDIS_URL=redis_url, TMPDIR=self.folder
        )

    def is_ready(self):
        if self.child.poll() is not None:
            raise RuntimeError("The service exited.")
        # Finding a cluster's nodes over TLS is slow, and requests are refused until it is done.
        probe = b"readyz" if "+cluster" in self.env["REDIS_URL"] else b"healthz"
        with socket.create_connection(("127.0.0.1", self.port), timeout=30) as connection:
            connection.sendall(b"GET /%s HTTP/1.0\r\n\r\n" % probe)
            answered = re.match(rb"HTTP/1.. 200", connection.recv(100))
        # Each worker opens its gauge file while it loads the application.
        return (
            answered
            and len(self.workers()) >= int(self.env["WEB_CONCURRENCY"] or 1)
            and all(
                any(self.folder.glob(f"gin-rummy-metrics-*/gauge_livesum_{worker.pid}.db"))
                for worker in self.workers()
            )
        )

    def workers(self):
        """The web workers."""
        return self._children(lambda words: "serve" in words)

    def compute_workers(self):
        return self._children(lambda words: "worker" in words)

    def _children(self, matches):
        found = []
        for member in self.family()[1:]:
            with suppress(psutil.Error):
                found += [member] * matches(member.cmdline())
        return found

    def run(self, *arguments):
        """A command such as `check`, with this service's settings."""
        command = [*GIN_RUMMY, *arguments]
        return subprocess.run(command, capture_output=True, text=True, env=self.env, timeout=120)

    def metric(self, name, **headers):
        request = Request(f"{self.url}/metrics", headers=headers)
        with urlopen(request, timeout=20) as reply:
            return float(re.search(f"^{re.escape(name)} (.*)", reply.read().decode(), re.M)[1])


class SmallService(Service):
    """It has no compute worker, so it starts sooner."""

    def __init__(self, redis_url, **settings):
        super().__init__(redis_url, **{"GIN_COMPUTE_WORKERS": 0} | settings)


class SameCardsService(Service):
    """Every game gets the same shuffles, so a test meets the same hands on every run."""

    def __init__(self, redis_url, **settings):
        program = (sys.executable, "-m", "tests.harness.same_cards")
        super().__init__(redis_url, program=program, cwd=ROOT, **settings)


def with_store(kind, **usual):
    """Starts a real service in the way that `InProcess` is started."""
    return lambda store, **settings: kind(store.url, **usual | settings)


class TimeTravellingService(SmallService):
    """A service whose web workers are handed a clock that the test can put forward."""

    def __init__(self, redis_url, **settings):
        program = (sys.executable, "-m", "tests.harness.time_travel")
        super().__init__(redis_url, program=program, cwd=ROOT, **settings)
        self.ahead = 0
        self.env["SECONDS_AHEAD_FILE"] = str(self.folder / "ahead")
        self.advance(0)

    def advance(self, seconds):
        self.ahead += seconds
        (self.folder / "next").write_text(str(self.ahead))
        (self.folder / "next").replace(self.folder / "ahead")


def service_from(checkout, redis_url, **settings):
    """The service as another checkout of the project has it."""
    program = [sys.executable, "-m", "ginrummy"]
    return Service(redis_url, program, PYTHONPATH=Path(checkout, "service").resolve(), **settings)
