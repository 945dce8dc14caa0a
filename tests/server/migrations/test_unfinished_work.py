"""Stores that releases left with work undone. Each names the things that its test looks at."""

import pytest

from ginrummy.platform.redis import keys
from tests.harness import stores
from tests.harness.client import Client, Table
from tests.harness.people import Provider, Receiver, every_page
from tests.harness.stores import opened

pytestmark = pytest.mark.every_topology


@pytest.fixture
def load(redis, tmp_path):
    return lambda name: stores.load(name, redis, tmp_path, stores.UNFINISHED_WORK)


def as_player(service, player):
    return Client(service.url, {"Authorization": f"Bearer {player['token']}"})


def results_of(backend):
    return [each["game_id"] for each in every_page(backend, "/v1/results", "results")]


def test_the_first_releases_games_go_on(load, redis):
    saved = load("bd4b57c-bots")
    with opened(redis, saved) as service:
        client, playing = Client(service.url), saved["playing"]
        credentials = [{"seat": seat, "token": token} for seat, token in playing["tokens"]]
        assert Table(client, playing["id"], credentials).play()["status"] == "finished"
        service.run_due_work()
        assert client.get(f"/v1/games/{saved['left']}")["status"] == "finished"


def test_what_an_outage_left_stuck_goes_on_or_comes_back_by_a_command(load, redis):
    """Its news was set aside. One game, a master's job and the directors' jobs were lost."""
    saved = load("cfe405d-stuck")
    with opened(redis, saved) as service:
        backend = Client(service.url, {"X-API-Key": "key"})
        service.run_due_work(), service.advance(1)
        assert {backend.get(saved[name])["status"] for name in ("stuck", "expired")} == {"finished"}
        assert backend.get(saved["stuck"])["winner_id"] == saved["south"]["id"]
        assert backend.get(f"{saved['closing']}/games")["games"][0]["status"] == "finished"
        assert as_player(service, saved["north"]).get(f"/v1/games/{saved['contest']}")["turn"] == 0
        shard, idle = keys.prefix(saved["idle"]), saved["idle"]
        assert (redis.client.ttl(shard + idle), len(redis.keys("*:identity:*"))) == (-1, 2)
        assert redis.client.zscore(f"{shard}timers", idle)

        assert results_of(backend) == []
        assert f"results {saved['games'][0]} unknown" in service.run("jobs", "list").stdout
        assert service.run("jobs", "retry").returncode == 0
        service.run_due_work()
        assert len(results_of(backend)) == 2
        assert service.run("jobs", "list").stdout == "Set aside: 0.\n"


def test_a_player_who_signed_in_then_is_still_found(load, redis):
    saved = load("cfe405d-signed-in")
    with Provider() as provider:
        provider.add_key("key", "RS256")
        saved["settings"]["GIN_APPS"].write_text(f"[apps.shop]\n{provider.settings()}")
        with opened(redis, saved) as service:
            again = Client(service.url).post(
                "/v1/players", {"id_token": provider.token("42", "key")}
            )
            player = as_player(service, saved["player"])
            profile = player.get("/v1/players/me")
            assert (again["player"]["id"], profile["external_id"]) == (saved["player"]["id"], "42")
            assert profile["identities"] == ["default"]
            assert player.get("/v1/players/me/games")["games"][0]["id"] == saved["game"]
            assert player.get("/v1/players/me/inbox")["notices"][0]["type"] == "game_started"


def test_boards_and_a_swiss_under_way_open_whole(load, redis):
    saved = load("cfe405d-swiss")
    with opened(redis, saved) as service:
        backend, path = Client(service.url, {"X-API-Key": "key"}), saved["swiss"]
        assert len(backend.get("/v1/admin/players?q=play")["players"]) == 6
        settled = backend.get("/v1/leaderboards/classic?provisional=false")["entries"]
        assert settled == [each | {"avatar": None, "automated": False} for each in saved["board"]]
        for round in (1, 2, 3):
            for game in backend.get(f"{path}/games?round={round}")["games"]:
                token = saved["tokens"][game["player_ids"][1]]
                backend.post(f"/v1/games/{game['id']}/moves", {"type": "resign"}, token=token)
            service.advance(1), service.advance(1)
        assert len(backend.get(path)["winner_ids"]) == 1


def test_all_that_waited_in_a_stream_is_done(load, redis):
    saved = load("aaad97b-queued")
    file = saved["settings"]["GIN_APPS"]
    with Receiver() as receiver:
        file.write_text(file.read_text().replace("http://127.0.0.1:9/never-answers", receiver.url))
        with opened(redis, saved) as service:
            backend, south = (
                Client(service.url, {"X-API-Key": "one"}),
                as_player(service, saved["south"]),
            )
            again = backend.call("POST", "/v1/games", {}, key=saved["repeat"]["key"])
            assert again["game"]["id"] == saved["repeat"]["game"]
            service.send_all_webhooks(30)

            told = [
                (n["type"], n.get("game_id")) for n in south.get("/v1/players/me/inbox")["notices"]
            ]
            assert {("your_turn", saved["playing"]), ("friend_request", None)} <= set(told)
            assert south.get("/v1/players/me")["ratings"]["classic"]["games"] == 1
            assert backend.get(f"/v1/games/{saved['master']}")["turn"] == 0
            assert service.review_of(Table(backend, saved["reviewed"], []))["decisions"]
            assert backend.get(f"/v1/games/{saved['waiting']}")["end_reason"] == "abandoned"
            assert service.run("check").returncode == 0
    assert saved["ended"] in [each["data"]["game_id"] for each in receiver.news("game_ended")]
    assert "friend_request" in [each["type"] for each in receiver.news("notice")]


def test_keys_that_were_apps_of_their_own_keep_their_players_results_and_ratings(load, redis):
    saved = load("aaad97b-queued")
    with opened(redis, saved, GIN_COMPUTE_WORKERS=0) as service:
        backend = Client(service.url, {"X-API-Key": "two"})
        assert sorted(results_of(backend)) == sorted(saved["read"])
        assert backend.get(f"/v1/results?cursor={saved['cursor']}")["results"] == []
        for each in saved["rated"].values():
            again = backend.post("/v1/players", {"external_id": each["external_id"]})
            assert again["player"]["id"] == each["player"]["id"]
            player = as_player(service, each["player"])
            assert player.get("/v1/players/me/export")["data"]["rating_changes"] == each["changes"]
            assert player.call("DELETE", "/v1/players/me").status == 204
            assert [
                key for key in redis.keys(f"*{each['player']['id']}*") if redis.client.ttl(key) < 0
            ] == []
