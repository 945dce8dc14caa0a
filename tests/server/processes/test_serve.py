import os
import re
import shutil
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
import redis as redis_library

from ginrummy.server.redis_program import find_server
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
    with Service(WEB_CONCURRENCY=2, GIN_READ_TIMEOUT=60) as service:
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
        [redis] = [member for member in family if "redis" in member.name()]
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


def test_a_deadline_that_passed_while_down_fires_once_and_a_copied_folder_restores(tmp_path):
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
    command = [sys.executable, "-I", ROOT / "examples/play_game.py", service.url]
    assert "wins" in subprocess.check_output(command, text=True)


def test_a_missing_locale_and_empty_settings_do_not_stop_the_start():
    with Service(LANG="xx_XX.UTF-8", LC_ALL="xx_XX.UTF-8", WEB_CONCURRENCY="") as service:
        assert Client(service.url).table().play(2)["version"] == 3


def test_all_ipv6_addresses_take_ipv4_too(own_redis):
    with Service(own_redis.url, GIN_HOST="::") as service:
        assert Client(service.url).get("/healthz").status == 200


def fake_server(folder, name, version):
    program = folder / name
    refusal = "echo '1:M 01 Jan 2026 # No room at the inn'; exit 1"
    program.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && echo "server v={version}" && exit\n{refusal}\n'
    )
    program.chmod(0o755)


def test_when_redis_does_not_start_its_reason_is_shown(tmp_path):
    fake_server(tmp_path, "redis-server", "99.0.0")
    result = run_command("serve", PORT=0, GIN_DATA_DIR=tmp_path / "d", PATH=tmp_path)
    assert "Redis did not start: No room at the inn" in result.stderr


def test_a_server_that_cannot_read_the_data_is_passed_over(tmp_path):
    with Service(GIN_DATA_DIR=tmp_path / "d") as service:
        table = Client(service.url).table()
        service.stop()
    fake_server(tmp_path, "redis-server", "6.2.0")
    fake_server(tmp_path, "valkey-server", "0.9.0")
    with Service(GIN_DATA_DIR=tmp_path / "d", PATH=f"{tmp_path}:{os.environ['PATH']}") as service:
        assert Client(service.url).get(table.path).status == 200


def test_one_redis_holds_a_long_folder_and_the_documented_backup_works(tmp_path):
    folder = tmp_path / ("long" * 30)
    with Service(GIN_DATA_DIR=folder) as first:
        table, family = Client(first.url).table(), first.family()
        [redis] = [member for member in family if "redis" in member.name()]
        try:
            for member in set(family) - {redis}:
                member.kill()
            with Service(GIN_DATA_DIR=folder) as second:  # which has another TMPDIR
                assert not [member for member in second.family() if "redis" in member.name()]
                assert Client(second.url).get(table.path).status == 200
                command = re.search(
                    r"^\(cd .*?\)", (ROOT / "docs/reference/redis.md").read_text(), re.M
                )[0]
                path = f"{Path(find_server()).parent}:{os.environ['PATH']}"
                subprocess.run(
                    command,
                    shell=True,
                    check=True,
                    env={"PATH": path, "GIN_DATA_DIR": folder, "HOME": tmp_path},
                )
                assert table.id.encode() in (tmp_path / "dump.rdb").read_bytes()
            (folder / "redis.sock").unlink()
            assert (
                f"process {redis.pid}) still holds"
                in run_command("serve", PORT=0, GIN_DATA_DIR=folder).stderr
            )
        finally:
            redis.kill()


def test_a_truncated_file_is_warned_of_and_memory_is_limited():
    with Service(GIN_MAX_MEMORY=64) as service:
        Client(service.url).table()
        with redis_library.Redis(unix_socket_path=str(service.folder / "d/redis.sock")) as private:
            assert private.info("memory")["maxmemory"] == 64 * 2**20
        service.stop()
        [log] = (service.folder / "d/appendonlydir").glob("*.incr.aof")
        log.write_bytes(log.read_bytes()[:-9])
        assert "cut short" not in service.output()
        assert "cut short" in service.start().output()


def test_commands_that_need_no_server_work_without_fcntl():
    code = "import sys; sys.modules['fcntl'] = None; from ginrummy.cli.main import main; main()"
    record = ROOT / "tests/fixtures/format-1/record.json"
    for arguments in (
        ["--help"],
        ["verify", record],
        ["review", ROOT / "tests/fixtures/format-1-hollywood/record.json"],
        ["openapi"],
        ["arena", "easy", "easy", "--games=2"],
    ):
        subprocess.run([sys.executable, "-c", code, *arguments], check=True, capture_output=True)


def test_web_workers_do_not_load_the_evaluator(service, client):
    table = client.table(players=[{}, {"bot": "master"}], rules={"max_hands": 1})
    table.move(0, "resign")
    assert client.table(hints=True, first_dealer=1).get("/hint", 0).status == 200
    assert table.get("/review?wait=30").status == 200
    for worker in service.workers():
        assert not [each.path for each in worker.memory_maps() if "numpy" in each.path]
