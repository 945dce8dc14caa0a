"""Large tournaments over HTTP, with absent players and workers killed between rounds."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.client import Client, Table
from tests.harness.people import Person, every_page
from tests.harness.phones import PersistentClient
from tests.harness.processes import Service, eventually


@pytest.mark.parametrize(("format", "count", "rounds"), [("swiss", 420, 3), ("knockout", 37, 6)])
def test_it_reaches_a_winner(own_redis, format, count, rounds):
    service = Service(own_redis.url, WEB_CONCURRENCY=2, GIN_API_KEYS="key")
    with service, ThreadPoolExecutor(8) as pool:
        client = PersistentClient(service.url)
        client.headers = {"X-API-Key": "key"}
        plain = Client(service.url, checked=False)
        people = list(
            pool.map(
                lambda n: Person(plain, client.post("/v1/players", {"external_id": str(n)})),
                range(count),
            )
        )
        tokens = {person.id: person.token for person in people}
        absent = {person.id for person in people[5::10]}
        request = {
            "name": "Open",
            "format": format,
            "rules": {"max_hands": 1},
            "max_players": count,
        }
        request["clock"] = {"turn_seconds": 20 if count > 100 else 6, "on_timeout": "forfeit"}
        request["rounds"] = rounds if format == "swiss" else None
        path = f"/v1/tournaments/{client.post('/v1/tournaments', request)['id']}"
        assert set(pool.map(lambda person: person.post(f"{path}/entries").status, people)) == {200}
        client.post(f"{path}/start")

        def play(place, game):
            seats = [{"seat": n, "token": tokens[id]} for n, id in enumerate(game["player_ids"])]
            table = Table(client, game["id"], seats)
            if missing := absent.intersection(game["player_ids"]):
                seat = int(game["player_ids"][0] in missing)  # if both are, one comes after all
                paused.add(game["player_ids"][1 - seat])
                if (view := table.view(seat))["turn"] == seat:
                    table.move(seat, "pass")
                assert view["status"] == "playing"
            else:
                # Most are resigned, since playing them all would take an hour.
                table.play() if place < 5 else table.move(place % 2, "resign")

        def games_of(round):
            return every_page(client, f"{path}/games?round={round}&limit=200", "games")

        left, sizes, paused = count, [], set()
        for round in range(1, rounds + 1):
            size = (count - len(paused)) // 2 if format == "swiss" else left - 2 ** (rounds - round)
            games = eventually(
                lambda r=round, n=size: len(found := games_of(r)) == n and found, 90, 0.3
            )
            last = games[-1]["id"]
            eventually(lambda last=last: client.get(f"/v1/games/{last}").status == 200, 90)
            list(pool.map(play, range(size), games))
            if round == 2:
                eventually(lambda: {game["status"] for game in games_of(2)} == {"finished"}, 90)
                for worker in service.compute_workers() + service.workers()[:1]:
                    worker.kill()
            left -= size
            sizes.append(size)

        winner = eventually(lambda: client.get(path)["winner_ids"], 90, 0.3)[0]
        games = every_page(client, f"{path}/games?limit=200", "games")
        standings = every_page(client, f"{path}/standings?limit=200", "standings")
        assert (standings[0]["player_id"], len(standings)) == (winner, count)
        assert {game["status"] for game in games} == {"finished"}
        assert {each["player_id"] for each in standings if each["no_shows"]} == paused
        assert len({frozenset(game["player_ids"]) for game in games}) == len(games)
        assert len(games) == (sum(sizes) if format == "swiss" else count - 1)
        seatings = Counter((game["round"], id) for game in games for id in game["player_ids"])
        assert set(seatings.values()) == {1}
        stored = {key for key in own_redis.keys("gin:*") if own_redis.client.type(key) == b"hash"}
        assert sum(own_redis.client.hexists(key, "snapshot") for key in stored) == len(games)
