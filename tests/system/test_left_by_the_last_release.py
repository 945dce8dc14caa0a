"""What the second release left stuck mends itself, or comes back by a command."""

from datetime import UTC, datetime, timedelta

from ginrummy.platform.apps import key_of
from ginrummy.platform.redis import keys
from ginrummy.platform.tokens import digest, new_id
from tests.harness.client import Client, Table
from tests.harness.people import Person, Provider, every_page
from tests.harness.processes import Service, eventually
from tests.harness.released import SECOND, released_service


def users(backend, count):
    replies = (backend.post("/v1/players", {"external_id": f"user {n}"}) for n in range(count))
    return [Person(backend, reply) for reply in replies]


def started(backend, entrants, **terms):
    path = "/v1/tournaments/" + backend.post("/v1/tournaments", {"name": "Cup", **terms})["id"]
    entries = [each.post(f"{path}/entries") for each in entrants]
    backend.post(f"{path}/start")
    return path, entries


def test_tournaments_bots_links_games_and_set_aside_work(own_redis, tmp_path):
    redis, clock = own_redis.client, {"turn_seconds": 3600}
    with released_service(tmp_path, own_redis.url, SECOND, GIN_API_KEYS="key") as old:
        backend = Client(old.url, {"X-API-Key": "key"}, checked=False)
        north, south = users(backend, 2)
        stuck, expired, closing = (
            started(backend, [north, south], format="knockout", clock=clock)[0] for _ in range(3)
        )
        games = [
            eventually(lambda path=path: backend.get(f"{path}/games")["games"])[0]["id"]
            for path in (stuck, expired, closing)
        ]
        ends_at = (datetime.now(UTC) + timedelta(1)).isoformat()
        _, [entry] = started(backend, [north], format="same_deals", bot="master", ends_at=ends_at)
        contest = Table(north.client, entry["game"]["id"], [{"seat": 0, "token": north.token}])
        idle = north.challenge(south, rated=True)

        # No more work is read, and below it is set aside or lost, as an outage did to it.
        redis.execute_command("ACL", "SETUSER", "default", "-xautoclaim")
        north.resign(games[0]), north.resign(games[2]), contest.move(0, "pass")
        backend.call("DELETE", closing)
        eventually(
            lambda: redis.hget(
                f"{keys.prefix(closing[-20:])}tournament:{closing[-20:]}", "state"
            ).count(b'"cursor":1')
        )
    redis.execute_command("ACL", "SETUSER", "default", "+xautoclaim")
    for key in own_redis.keys("*:news"):
        for _, fields in redis.xrange(key):
            aside = key.replace(b"news", b"set-aside")
            redis.xadd(aside, {"stream": key, "group": "results", **fields})
    redis.delete(*own_redis.keys("*:news"), *own_redis.keys("*:jobs:master"))
    redis.delete(*own_redis.keys(f"*:{games[1]}*"), *own_redis.keys("*:tournaments"))
    redis.set(link := key_of(digest("key"), f"external:{digest('erased')}"), new_id())

    with Service(own_redis.url, GIN_API_KEYS="key") as new:
        backend.url = north.client.url = new.url
        eventually(
            lambda: {backend.get(path)["status"] for path in (stuck, expired)} == {"finished"}
        )
        assert backend.get(stuck)["winner_id"] == south.id
        eventually(lambda: backend.get(f"{closing}/games")["games"][0]["status"] == "finished")
        eventually(lambda: contest.view(0)["turn"] == 0)
        eventually(
            lambda: not redis.exists(link) and redis.ttl(keys.prefix(idle.id) + idle.id) == -1
        )
        assert redis.zscore(keys.prefix(idle.id) + "idle", idle.id)

        assert every_page(backend, "/v1/results", "results") == []
        assert f"results {games[0]} unknown" in new.run("jobs", "list").stdout
        assert new.run("jobs", "retry").returncode == 0
        eventually(lambda: len(every_page(backend, "/v1/results", "results")) == 2)
        assert new.run("jobs", "list").stdout == "Set aside: 0.\n"


def test_a_player_who_signed_in_then_is_still_found(own_redis, tmp_path):
    with Provider() as provider, Provider() as apple:
        provider.add_key("key", "RS256")
        (apps := tmp_path / "apps.toml").write_text(f"[apps.shop]\n{provider.settings()}")
        body = {"id_token": provider.token("42", "key"), "name": "North"}
        with released_service(tmp_path, own_redis.url, SECOND, GIN_APPS=apps) as old:
            client = Client(old.url, checked=False)
            before = Person(client, client.post("/v1/players", body))
            game_id = before.post("/v1/games")["game"]["id"]
        more = apple.settings().replace(Provider.ISSUER, "https://appleid.apple.com")
        apps.write_text(f"{apps.read_text()}[apps.shop.providers.apple]\n{more}")
        with Service(own_redis.url, GIN_APPS=apps) as new:
            after = Person(Client(new.url), Client(new.url).post("/v1/players", body))
            profile = Client(new.url).get("/v1/players/me", token=before.token)
            assert (after.id, profile["external_id"], profile["identities"]) == (
                before.id,
                "42",
                ["default"],
            )
            assert (after.games()[0]["id"], after.notices()[0]) == (
                game_id,
                ("game_started", game_id),
            )


def test_boards_and_a_swiss_under_way_open_whole(own_redis, tmp_path):
    with released_service(tmp_path, own_redis.url, SECOND, GIN_API_KEYS="key") as old:
        backend = Client(old.url, {"X-API-Key": "key"}, checked=False)
        players = {each.id: each for each in users(backend, 6)}
        north, south, *_ = players.values()
        for _ in range(20):
            north.challenge(south, rated=True).move(1, "resign")
        eventually(lambda: south.profile()["ratings"]["classic"]["games"] == 20)
        before = backend.get("/v1/leaderboards/classic")["entries"]
        path, _ = started(backend, players.values(), format="swiss", rounds=3)
        eventually(lambda: backend.get(f"{path}/games")["games"])

    with Service(own_redis.url, GIN_API_KEYS="key") as new:
        backend = Client(new.url, {"X-API-Key": "key"})
        eventually(lambda: len(backend.get("/v1/admin/players?q=play")["players"]) == 6)
        settled = "/v1/leaderboards/classic?provisional=false"
        eventually(
            lambda: (
                backend.get(settled)["entries"]
                == [e | {"avatar": None, "automated": False} for e in before]
            )
        )
        for round in (1, 2, 3):
            games = f"{path}/games?round={round}"
            for game in eventually(lambda games=games: backend.get(games)["games"]):
                token = players[game["player_ids"][1]].token
                Client(new.url).post(
                    f"/v1/games/{game['id']}/moves", {"type": "resign"}, token=token
                )
        assert len(eventually(lambda: backend.get(path)["winner_ids"])) == 1
