"""What stops a start or a reload, and what a running service does if it comes about later."""

import signal

import pytest

from tests.harness.client import Client
from tests.harness.people import guest
from tests.harness.processes import RedisServer, Service, SmallService, eventually


def refusal(url="", **settings):
    service = Service(url, **settings)
    try:
        with pytest.raises(RuntimeError, match="exited"):
            service.start()
        [line] = service.output().splitlines()
        assert service.child.returncode == 1
        return line
    finally:
        service.__exit__()


@pytest.mark.parametrize(
    ("config", "remedy"),
    [
        ("maxmemory-policy volatile-lru", "maxmemory-policy noeviction"),
        ("maxmemory-policy allkeys-lru", "maxmemory-policy noeviction"),
        ("appendonly no", "appendonly yes"),
        ("user default on nopass ~* &* +@all -info", "+info"),
    ],
)
def test_a_redis_that_may_lose_data_needs_to_be_asked_for(config, remedy):
    with RedisServer(config) as redis:
        assert remedy in refusal(redis.url)
        with SmallService(redis.url, GIN_SKIP_REDIS_CHECKS=1) as service:
            assert Client(service.url).table().play(2)["version"] == 3
            assert remedy in service.output()


def test_a_replica_does_in_place_of_an_append_only_file_and_play_outlasts_it():
    with (
        RedisServer("appendonly no", "repl-diskless-sync-delay 0") as primary,
        RedisServer(f"replicaof 127.0.0.1 {primary.port}") as replica,
    ):
        eventually(lambda: primary.client.info().get("slave0", {}).get("state") == "online")
        with SmallService(primary.url) as service:
            table = Client(service.url).table(first_dealer=1)
            replica.kill()
            assert table.move(0, "pass", key="once").status == 503
            eventually(lambda: table.move(0, "pass", key="once").status == 200, 60, 0.5)
            assert table.view()["version"] == 2


def test_a_redis_that_begins_to_evict_gets_nothing_new(own_redis):
    with SmallService(own_redis.url) as service:
        client = Client(service.url)
        table = client.table()
        own_redis.client.config_set("maxmemory-policy", "volatile-lru")
        eventually(lambda: client.post("/v1/games").status == 503)
        assert "noeviction" in client.post("/v1/players").json["detail"]
        assert service.metric('gin_redis_can_evict{first_shard="0"}') == 1
        assert table.play(2)["version"] == 3


@pytest.mark.parametrize(
    ("variable", "value"),
    [("GIN_API_KEYS", '"a,b"'), ("GIN_API_KEYS", "'a'"), ("GIN_DATA_DIR", '"games"')],
)
def test_quotation_marks_around_a_setting_are_named(variable, value, tmp_path):
    line = refusal(cwd=tmp_path, **{variable: value})
    assert (variable in line, "quotation marks" in line, list(tmp_path.iterdir())) == (
        True,
        True,
        [],
    )


def test_after_a_bad_reload_every_new_process_has_the_last_good_apps_file(own_redis, tmp_path):
    (file := tmp_path / "apps.toml").write_text('[apps.shop]\nkeys = ["key"]\nguests = true\n')
    with Service(own_redis.url, GIN_APPS=file) as service:
        player = guest(Client(service.url))
        for count, text in enumerate(["[apps.shop", '[apps.other]\nkeys = ["key"]\n'], 1):
            file.write_text(text)
            service.child.send_signal(signal.SIGHUP)
            eventually(lambda n=count: service.output().count("old settings stay") == n)
            for process in eventually(service.compute_workers) + service.workers():
                process.kill()
            eventually(lambda: player.get("/v1/players/me").status == 200)
            request = {"players": [{}, {"bot": "master"}], "first_dealer": 0}
            game = player.post("/v1/games", request)["game"]
            assert player.get(f"/v1/games/{game['id']}?after_version=1&wait=20")["version"] > 1
        assert "no longer name the app shop" in service.output()
        assert service.output().count("A compute worker had stopped") == 2
        assert service.metric("gin_bot_fallbacks_total", **{"X-API-Key": "key"}) == 0


def test_a_service_without_keys_says_when_others_can_reach_it(own_redis):
    with SmallService(own_redis.url, GIN_HOST="0.0.0.0") as service:
        assert "This service is open" in service.output()
        assert Client(service.url).get("/metrics").status == 401


def test_the_private_redis_has_an_archive_that_only_its_owner_can_read():
    with Service(GIN_PACK_AFTER=0, GIN_ARCHIVE_AFTER=0) as service:
        client, archive = Client(service.url), service.folder / "d/archive"
        north, south = guest(client), guest(client)
        (plain := client.table()).move(0, "resign")
        (table := north.challenge(south)).move(0, "resign")
        [file] = eventually(lambda: list(archive.rglob("*.gz")))
        assert table.id in file.name
        assert {path.stat().st_mode & 0o77 for path in (archive, *archive.rglob("*"))} == {0}
        assert (table.view()["expires_at"], bool(plain.view()["expires_at"])) == (None, True)

        service.stop()
        archive.rename(service.folder / "elsewhere")
        assert "forget-archive" in refusal(GIN_DATA_DIR=service.folder / "d")
        assert service.run("forget-archive").returncode == 0
        service.start()
        assert (table.get().status, north.games()[0]["id"]) == (404, table.id)
