"""The private parts of other libraries that the service leans on.

Each change to gunicorn's worker has a test that fails without it:

handle          test_idle_connections_do_not_lock_others_out
timeout_ctx     test_an_idle_connection_outlives_the_read_timeout
handle_request  test_a_connection_that_never_pauses_lets_others_in
                test_an_endless_body_that_nobody_reads_is_cut_off
handle_error    test_broken_http_gets_a_problem_too
handle_exit     test_stopping_drains_and_leaves_nothing_running
handle_quit     test_ctrl_c_lets_a_request_finish
"""

import inspect
import socket

import redis
from gunicorn.config import Config
from gunicorn.http import RequestParser
from gunicorn.workers.ggevent import GeventWorker
from prometheus_client import multiprocess
from redis.cluster import NodesManager

from ginrummy.server import master


def test_gunicorns_worker_is_as_server_worker_expects():
    hooks = {
        "handle": "self, listener, client, addr",
        "timeout_ctx": "self",
        "handle_request": "self, listener_name, req, sock, addr",
        "handle_error": "self, req, client, addr, exc",
        "handle_exit": "self, sig, frame",
        "handle_quit": "self, sig, frame",
    }
    assert {
        n: ", ".join(inspect.signature(getattr(GeventWorker, n)).parameters) for n in hooks
    } == hooks
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(b"GET /a HTTP/1.1\r\nHost: x\r\n\r\nGET /b")
        request = next(RequestParser(Config(), ours, ("127.0.0.1", 1)))
        assert (request.req_number, request.body.failed) == (1, False)


def test_redis_pys_slot_map_is_as_store_topology_expects():
    assert "self.nodes_manager =" in inspect.getsource(redis.RedisCluster.__init__)
    inspect.signature(NodesManager.initialize).bind("self")


def test_the_prometheus_client_names_its_files_as_server_master_expects(tmp_path, monkeypatch):
    monkeypatch.setenv("PROMETHEUS_MULTIPROC_DIR", str(tmp_path))
    worker = type("Worker", (), {"pid": 7})
    for forget in (
        lambda: multiprocess.mark_process_dead(7),
        lambda: master._forget_gauges(None, worker),
    ):
        (gauges := tmp_path / "gauge_livesum_7.db").touch()
        forget()
        assert not gauges.exists()
