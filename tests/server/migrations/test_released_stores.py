"""Whole stores that each release wrote. The fixtures are never edited, only added to."""

import random
from unittest.mock import patch

import pytest

from ginrummy.platform.config import load_settings
from ginrummy.platform.redis import header, keys
from ginrummy.platform.redis.address import parse_redis_url
from ginrummy.platform.redis.errors import StoreUnavailable, Unsuitable
from ginrummy.platform.redis.pipeline import Pipeline
from ginrummy.platform.service import Service
from ginrummy.server.migrations.running import SCHEMA, migrate
from tests.harness import stores
from tests.harness.client import Client, Table
from tests.harness.in_process import InProcess, verifies
from tests.harness.people import Receiver, every_page
from tests.harness.stores import PREVIOUS, RELEASES, opened

NAMES = sorted(path.name.removesuffix(".json.gz") for path in stores.FOLDER.iterdir())


def refusal(redis, saved, **settings):
    with pytest.raises(Unsuitable) as raised, opened(redis, saved, **settings):
        pass
    return str(raised.value)


def data_in(redis):
    return {key: value for key, value in redis.snapshot().items() if b"}:store" not in key}


def backend_of(service, key):
    return Client(service.url, {"X-API-Key": key} if key else {})


def assert_is_whole(service, saved):
    stores.assert_reads_as_before(service.url, saved)
    for game in saved["games"]:
        credentials = [{"seat": seat, "token": token} for seat, token in game["tokens"]]
        table = Table(Client(service.url), game["id"], credentials)
        table.play(4), table.move(0, "resign")
        assert verifies(table.get("/record"))
        if game["key"]:
            backend = backend_of(service, game["key"])
            service.run_due_work()
            if table.view()["players"][0]["player_id"]:
                assert game["id"] in [
                    r["game_id"] for r in every_page(backend, "/v1/results", "results")
                ]
            assert backend.call("DELETE", table.path).status == 204
    assert service.run("check").returncode == 0


def test_each_release_has_its_fixtures():
    assert {name.partition("-")[0] for name in NAMES} == set(RELEASES)


@pytest.mark.parametrize("name", NAMES)
def test_it_opens_whole(name, redis, tmp_path):
    saved = stores.load(name, redis, tmp_path)
    if name.endswith("two-keys"):
        before = data_in(redis)
        cause, _, printed = refusal(redis, saved).partition("\n")
        assert ("never merged" in cause, data_in(redis)) == (True, before)
        (file := tmp_path / "apps.toml").write_text(printed)
        saved["settings"]["GIN_APPS"] = file
    with opened(redis, saved) as service:
        assert service.said[-1] == f"The store now has schema {SCHEMA}."
        if name.endswith("two-keys"):
            theirs = next(game for game in saved["games"] if game["key"] == "two")
            assert (
                backend_of(service, "one").call("DELETE", f"/v1/games/{theirs['id']}").status == 401
            )
        assert_is_whole(service, saved)
    with opened(redis, saved) as service:
        assert service.said == []


@pytest.mark.every_topology
@pytest.mark.parametrize("keys_now", ["new,one", "new"])
def test_a_key_that_is_rotated_with_the_upgrade_keeps_its_players(keys_now, redis, tmp_path):
    saved = stores.load(f"{PREVIOUS}-one-key", redis, tmp_path)
    with opened(redis, saved, GIN_API_KEYS=keys_now) as service:
        for user in saved["users"]:
            again = backend_of(service, "new").post("/v1/players", user["body"])
            assert again["player"]["id"] == user["id"]


def test_a_store_without_keys_keeps_its_players_when_it_gets_one(redis, tmp_path):
    saved = stores.load(f"{PREVIOUS}-no-keys", redis, tmp_path)
    with opened(redis, saved, GIN_API_KEYS="new") as service:
        found = backend_of(service, "new").get("/v1/admin/players?q=north")["players"]
        assert [each["id"] for each in found] == [saved["users"][0]["id"]]
        assert Client(service.url).get("/v1/players/me", token=saved["users"][0]["token"])[
            "ratings"
        ]


@pytest.mark.every_topology
def test_players_finished_games_no_longer_expire(redis, tmp_path):
    saved = stores.load(f"{PREVIOUS}-no-keys", redis, tmp_path)
    with opened(redis, saved, GIN_WEBHOOK_URL="", GIN_WEBHOOK_SECRET="") as service:
        service.advance(31 * 86400)
        statuses = {
            game["has_players"]: Client(service.url).get(f"/v1/games/{game['id']}").status
            for game in saved["finished"]
        }
    assert statuses == {True: 200, False: 404}


@pytest.mark.every_topology
def test_webhooks_that_were_waiting_are_sent(redis, tmp_path):
    saved = stores.load(f"{PREVIOUS}-one-key", redis, tmp_path)
    with Receiver() as receiver, opened(redis, saved, GIN_WEBHOOK_URL=receiver.url) as service:
        assert redis.keys("*:ends.outbox")
        service.send_all_webhooks(30)
        told = {each["data"]["game_id"] for each in receiver.news("game_ended")}
    assert told >= {game["id"] for game in saved["finished"]}


def test_an_apps_file_that_leaves_players_out_changes_nothing(own_redis, tmp_path):
    redis = own_redis
    saved = stores.load(f"{PREVIOUS}-apps-file", redis, tmp_path)
    before, file = data_in(redis), saved["settings"]["GIN_APPS"]
    file.write_text(file.read_text().partition("[apps.club]")[0])
    assert "no longer name the app club" in refusal(redis, saved)
    assert data_in(redis) == before


@pytest.mark.every_topology
def test_an_archive_that_an_earlier_release_used_must_be_there(redis, tmp_path):
    saved = stores.load(f"{PREVIOUS}-apps-file", redis, tmp_path)
    assert "is empty or another one" in refusal(redis, saved, GIN_ARCHIVE=tmp_path / "empty")
    with opened(redis, saved) as service:
        assert_is_whole(service, saved)
        service.advance(86401), service.advance(60)
    assert {path.stat().st_mode & 0o77 for path in (tmp_path / "archive").rglob("*")} == {0}


def test_a_failure_names_its_key_and_the_next_start_goes_on(redis, tmp_path):
    saved = stores.load(f"{PREVIOUS}-one-key", redis, tmp_path)
    redis.client.set(foreign := keys.of_every_shard("outbox")[3], "not a sorted set")
    assert f"Migration 5 failed at the key '{foreign}'" in refusal(redis, saved)
    redis.client.delete(foreign)
    with opened(redis, saved) as service:
        assert next(line for line in service.said if line.startswith("Mig"))[:11] == "Migration 5"
        assert_is_whole(service, saved)


@pytest.mark.parametrize("seed", range(3))
def test_redis_may_fail_between_any_two_steps(seed, redis, tmp_path):
    saved, dice = stores.load(f"{PREVIOUS}-no-keys", redis, tmp_path), random.Random(seed)
    send, failures = Pipeline.send, 0

    def unreliable(pipeline, key, commands):
        is_lost = dice.random() < 0.01
        replies = None if is_lost and dice.random() < 0.5 else send(pipeline, key, commands)
        if is_lost:
            raise ConnectionError
        return replies

    while redis.client.hget(header.KEY, "schema") != b"%d" % SCHEMA:
        redis.client.delete(f"{header.KEY}:lease")  # as it would lapse within seconds
        try:
            with (
                patch.object(Pipeline, "send", unreliable),
                patch("ginrummy.server.migrations.older_release.is_running", return_value=False),
                patch("ginrummy.platform.redis.scan.KEYS_A_STEP", 5),
            ):
                migrate(
                    Service(
                        load_settings({}, {}), parse_redis_url(redis.url), lambda: saved["now"]
                    ),
                    print,
                )
        except StoreUnavailable:
            failures += 1
    assert failures
    with opened(redis, saved) as service:
        assert_is_whole(service, saved)


def test_a_newer_store_is_refused_at_the_start_and_while_running(redis):
    with InProcess(redis) as service:
        table = Client(service.url).table()
        redis.client.hset(header.KEY, "schema", SCHEMA + 1)
        before = redis.snapshot()
        with pytest.raises(Unsuitable, match="A later release"):
            service.guards[0].look()
        assert table.get().status == table.move(0, "resign").status == 503
    with pytest.raises(Unsuitable, match="A later release"), InProcess(redis):
        pass
    assert redis.snapshot() == before


def test_an_older_backup_under_a_running_service_is_migrated(redis, tmp_path):
    with InProcess(redis, GIN_API_KEYS="one") as service:
        redis.client.flushall()
        saved = stores.load(f"{PREVIOUS}-one-key", redis, tmp_path)
        service.clock.now = saved["now"]
        service.guards[0].look()
        stores.assert_reads_as_before(service.url, saved)
