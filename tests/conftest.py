import pytest
from hypothesis import settings

from tests.harness.client import Client
from tests.harness.processes import RedisServer, Service

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def redis():
    with RedisServer() as server:
        yield server


@pytest.fixture(scope="session")
def service(redis):
    with Service(redis.url) as running:
        yield running


@pytest.fixture(scope="session")
def client(service):
    return Client(service.url)


@pytest.fixture
def own_redis():
    """For tests that break their Redis, or whose service must be the only one on it."""
    with RedisServer() as server:
        yield server
