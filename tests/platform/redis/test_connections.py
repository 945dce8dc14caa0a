"""A connection serves a few trips between two of the pool's checks."""

import pytest

from ginrummy.platform.redis import pipeline
from ginrummy.platform.redis.address import parse_redis_url
from ginrummy.platform.redis.client import Redis


def connection_id(redis):
    return redis.send("key", ("CLIENT", "ID"))


@pytest.fixture
def store(own_redis):
    redis = Redis(parse_redis_url(own_redis.url))
    yield redis
    redis.server_of("key").disconnect()


def test_it_is_given_up_when_the_primary_may_have_moved(store, monkeypatch):
    monkeypatch.setattr(pipeline, "TRUSTED_SECONDS", 3600)
    assert connection_id(store) == (first := connection_id(store))
    store.topology.mark_stale()
    assert connection_id(store) != first


def test_one_that_redis_has_closed_since_is_replaced(store, own_redis, monkeypatch):
    monkeypatch.setattr(pipeline, "TRUSTED_SECONDS", 0)
    own_redis.client.client_kill_filter(_id=(first := connection_id(store)))
    assert connection_id(store) != first
