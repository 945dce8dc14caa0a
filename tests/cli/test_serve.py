import os
import re
import shutil
import signal
import subprocess
import sys
import time
from http.client import HTTPConnection

import pytest

from tests.harness.client import Client
from tests.harness.processes import ROOT, Service, eventually, is_dead, run_command


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("PORT", "http"),
        ("GIN_HOST", "192.0.2.1"),
        ("WEB_CONCURRENCY", "0"),
        ("REDIS_URL", "mysql://x"),
        ("GIN_DATA_DIR", "/dev/null/games"),
        ("GIN_GAME_TTL", "-1"),
        ("GIN_API_KEYS", ","),
        ("GIN_CORS_ORIGINS", "example.com"),
        ("GIN_RATE_LIMIT", "fast"),
        ("GIN_WAIT_REPLICAS", "1"),
        ("GIN_WEBHOOK_URL", "http://127.0.0.1/hook"),
        ("GIN_WEBHOOK_SECRET", "plain"),
    ],
)
def test_a_bad_setting_stops_the_start_with_one_line(variable, value, tmp_path):
    result = run_command("serve", **{"PORT": 0, "GIN_DATA_DIR": tmp_path, variable: value})
    [line] = result.stderr.splitlines()
    assert (result.returncode, variable in line) == (1, True)


def test_a_port_in_use_is_named_and_a_flag_beats_its_variable(service):
    result = run_command("serve", "--port", service.port, PORT="nonsense")
    assert f"PORT {service.port}: " in result.stderr


def test_with_no_redis_the_message_gives_the_command(tmp_path):
    nowhere = dict.fromkeys(("PATH", "HOME", "XDG_CACHE_HOME", "GIN_DATA_DIR"), tmp_path)
    assert "gin-rummy install-redis" in run_command("serve", PORT=0, **nowhere).stderr


@pytest.mark.parametrize("ctrl_c", [False, True])
def test_stopping_drains_and_leaves_nothing_running(ctrl_c):
    with Service(GIN_READ_TIMEOUT=60) as service:
        assert f"{service.url} " in service.output()
        assert str(service.folder) in service.output()
        client, family = Client(service.url), service.family()
        table = client.table(first_dealer=1)
        idle, slow = (HTTPConnection("127.0.0.1", service.port) for _ in range(2))
        idle.request("GET", "/healthz")
        idle.getresponse().read()
        headers = {"Authorization": f"Bearer {table.tokens[0]}", "Content-Length": "15"}
        slow.request("POST", table.path + "/moves", headers=headers)
        poll = client.send("GET", table.path + "/events?after=1&wait=60")
        with table.stream() as stream:
            eventually(lambda: b"gin_waiting_clients 2" in client.get("/metrics").body)
            if ctrl_c:
                os.killpg(service.child.pid, signal.SIGINT)
            else:
                service.child.terminate()
            assert len(list(stream)) == 1
        slow.send(b'{"type":"pass"}')
        assert slow.getresponse().status == poll.getresponse().status == 200
        assert service.child.wait(10) == 0
        assert all(map(is_dead, family))
        assert '"level":"error"' not in service.output()
        service.start()
        assert table.view()["version"] == 2


@pytest.mark.parametrize("victim", ["a worker", "redis", "the master", "everything"])
def test_after_kill_9_the_game_goes_on_with_every_acknowledged_move(victim):
    with Service() as service:
        table = Client(service.url).table(rules={"max_hands": 2})
        table.play(9)
        before, family, workers = table.events(0), service.family(), service.workers()
        [redis] = set(family[1:]) - set(workers)
        if victim == "everything":
            service.kill()
        else:
            {"a worker": workers[0], "redis": redis, "the master": family[0]}[victim].kill()
        try:
            if victim in ("the master", "everything"):
                eventually(lambda: all(map(is_dead, workers)))
                service.start()
            eventually(lambda: table.get().status == 200)
            assert table.events(0) == before
            assert table.play()["status"] == "finished"
            service.stop()
            assert is_dead(redis)
        finally:
            if not is_dead(redis):
                redis.kill()


def test_a_deadline_that_passed_while_down_fires_and_a_copied_folder_restores(tmp_path):
    backup = tmp_path / ("long" * 30)  # too long to hold a unix socket
    with Service() as service:
        clocked = Client(service.url).table(clock={"turn_seconds": 2, "on_timeout": "forfeit"})
        assert (
            "Another gin-rummy"
            in run_command("serve", PORT=0, GIN_DATA_DIR=service.folder / "d").stderr
        )
        table = Client(service.url).table(clock={"turn_seconds": 1, "on_timeout": "forfeit"})
        service.kill()
        shutil.copytree(service.folder / "d", backup, ignore=shutil.ignore_patterns("*.sock"))
    time.sleep(1)
    with Service(GIN_DATA_DIR=backup) as restored:
        for game in (table, clocked):
            game.client = Client(restored.url)
            eventually(lambda game=game: game.view()["status"] == "finished")
            assert [event["type"] for event in game.events()].count("timed_out") == 1


def test_the_readmes_curl_lines_play_a_hand(service):
    lines = re.search("```sh\n(URL=.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
    lines = lines.replace("http://127.0.0.1:8000", service.url)
    output = subprocess.check_output(["bash", "-euo", "pipefail", "-c", lines], text=True)
    assert '"outcome":"gin"' in output.splitlines()[-1]


def test_the_example_client_plays_a_whole_game(service):
    command = [sys.executable, "-I", "-S", ROOT / "examples/play_game.py", service.url]
    assert "wins" in subprocess.check_output(command, text=True)
