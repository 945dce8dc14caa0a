import gc
import os
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from tests.harness.apps import Apps
from tests.harness.client import Client
from tests.harness.in_process import InProcess, seeded
from tests.harness.key_kinds import undeclared_keys
from tests.harness.processes import RedisServer, Service
from tests.harness.studio import Studio
from tests.harness.topologies import TOPOLOGIES

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for child processes: the test workers fill the cores

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--topology", choices=list(TOPOLOGIES), default="single")
    parser.addoption("--seeds", default="1-3", help="Of the simulation, such as 17 or 1-1000.")
    parser.addoption("--steps", type=int, default=150, help="For each seed of the simulation.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """One worker runs each file, and one runs all that need the real service, so it starts once."""
    if config.getoption("loadgroup", False):
        for item in items:
            group = "gunicorn" if "gunicorn" in item.fixturenames else item.path.stem
            item.add_marker(pytest.mark.xdist_group(group))


def pytest_collection_finish():
    """Otherwise the collector goes through every imported module again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))


def _fail_if_skipped(report):
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"No test may be skipped: {report.longrepr}"
        vars(report).pop("wasxfail", None)
    return report


@pytest.fixture(scope="session")
def workers_store(request):
    """One Redis, or with --topology a cluster or Sentinel, behind TLS and a password."""
    with TOPOLOGIES[request.config.getoption("topology")]() as store:
        yield store


@pytest.fixture
def redis(workers_store, request):
    """This test worker's store, empty."""
    for node in workers_store.primaries():
        node.client.flushall()
    with seeded(request.node.name):
        yield workers_store
    assert undeclared_keys(workers_store) == [], "Declare its erasure and export: see feature.py."


@pytest.fixture
def own_redis():
    """One server, for tests that break it or change its settings."""
    with RedisServer() as server:
        yield server


@pytest.fixture
def serve(redis):
    """Starts the service in this process, with some settings."""
    with ExitStack() as stack:
        yield lambda **terms: stack.enter_context(InProcess(redis, **terms))


@pytest.fixture
def service(serve):
    running = serve()
    yield running
    assert running.unexpected_errors() == []


@pytest.fixture
def client(service):
    return Client(service.url)


@pytest.fixture
def apps(redis, tmp_path):
    with Apps(redis, tmp_path) as running:
        yield running
        assert running.service.unexpected_errors() == []


@pytest.fixture
def studio(redis, tmp_path):
    with Studio(redis, tmp_path) as running:
        yield running
        assert running.service.unexpected_errors() == []


@pytest.fixture(scope="session")
def gunicorn():
    """The real service, on a Redis of its own, for tests that need its sockets or processes."""
    with RedisServer() as store, Service(store.url, WEB_CONCURRENCY=2) as running:
        yield running
