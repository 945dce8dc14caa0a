"""redis-py can close a pool while one of its TLS connections is in use."""

import subprocess
import sys

from tests.harness.topologies import Single

# In a process of its own, since gevent must patch it as it does a worker.
TWO_REPLIES_AT_ONCE = """
import sys
from time import sleep as hold_everyone
from gevent import monkey
monkey.patch_all()
import gevent
from ginrummy.store.address import parse_redis_url
from ginrummy.store.backend import Backend

backend = Backend(parse_redis_url(sys.argv[1]))

def ask_then_close_all():
    try:
        backend.command("BLPOP", "key", 1)
        backend.topology.pool_for("key").disconnect()
        print("answered")
    except Exception as error:
        print(type(error).__name__)

# One after the other, or they would share a trip and its connection.
watcher, callers = Backend(parse_redis_url(sys.argv[1])), []
for count in (1, 2):
    callers.append(gevent.spawn(ask_then_close_all))
    while b"blocked_clients:%d" % count not in watcher.command_beside("key", ("INFO", "clients")):
        pass
hold_everyone(1.2)
gevent.joinall(callers)
"""


def test_a_connection_closed_under_its_reader_is_an_outage_not_a_crash():
    with Single() as store:
        command = [sys.executable, "-c", TWO_REPLIES_AT_ONCE, store.url]
        outcomes = subprocess.check_output(command, text=True, timeout=30)
    assert outcomes.split() == ["answered", "StoreUnavailable"]
