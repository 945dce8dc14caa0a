"""redis-py can close a pool while one of its TLS connections is in use."""

import subprocess
import sys

from tests.harness.topologies import Single

# In a process of its own, since gevent must patch it as it does a worker.
CLOSED_WHILE_READING = """
import sys
from gevent import monkey
monkey.patch_all()
import gevent
from ginrummy.platform.redis.address import parse_redis_url
from ginrummy.platform.redis.client import Redis

redis = Redis(parse_redis_url(sys.argv[1]))

def ask():
    try:
        redis.write("BLPOP", "key", 1)
    except Exception as error:
        print(type(error).__name__)

caller = gevent.spawn(ask)
watcher = Redis(parse_redis_url(sys.argv[1]))  # or it would share the trip that is blocked
while b"blocked_clients:1" not in watcher.send("key", ("INFO", "clients")):
    pass
redis.topology.pool_for("key").disconnect()
caller.join()
print(redis.write("INCR", "key"))
"""


def test_a_connection_closed_under_its_reader_is_an_outage_not_a_crash():
    with Single() as store:
        command = [sys.executable, "-c", CLOSED_WHILE_READING, store.url]
        outcomes = subprocess.check_output(command, text=True, timeout=30)
    assert outcomes.split() == ["StoreUnavailable", "1"]
