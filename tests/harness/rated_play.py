"""Two instances under load. Every move, guest, result and rating is checked afterwards."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from ginrummy.features.tables.storage import keys
from tests.harness.client import Client, Table
from tests.harness.crowd import KEY
from tests.harness.load import under_load
from tests.harness.people import Person, every_page
from tests.harness.phones import PersistentClient
from tests.harness.processes import Service, eventually
from tests.harness.ratings import check_ratings
from tests.harness.topologies import Cluster, Sentinel

APPS = '[apps.default]\nkeys = ["key"]\nguests = true\n'


@contextmanager
def rated_play(store, urls=None):
    """Three players share all the games, so each of them ends several at once."""
    (apps := store.primaries()[0].folder / "apps.toml").write_text(APPS)
    first, second = (Service(url, GIN_APPS=apps) for url in urls or [store.url] * 2)
    with first, second:
        backend = Client(first.url, KEY, checked=False)
        people = [Person(backend, backend.post("/v1/players", {"external_id": id})) for id in "abc"]

        def open_table(client, number):
            pair, is_rated = [people[(number + seat) % 3] for seat in (0, 1)], number % 2 == 0
            request = {"players": [{"player_id": each.id} for each in pair], "rated": is_rated}
            request["rules"] = {} if is_rated else {"max_hands": 1}
            game_id = client.post("/v1/games", request, headers=KEY)["game"]["id"]
            return Table(
                client, game_id, [{"seat": n, "token": p.token} for n, p in enumerate(pair)]
            )

        with (
            guests_arriving(first.url, second.url),
            under_load([first, second], open_table) as load,
        ):
            yield load
        assert load.retries, "No fault was felt."
        check_what_follows(store, backend, people, [table.view() for table, *_ in load.games])


@contextmanager
def guests_arriving(*urls):
    client, tokens, stopping = PersistentClient(*urls), [], threading.Event()

    def arrive():
        while not stopping.wait(0.1):
            tokens.append(client.post("/v1/players", headers=KEY)["token"])

    with ThreadPoolExecutor(1) as pool:
        arriving = pool.submit(arrive)
        try:
            yield
        finally:
            stopping.set()
    arriving.result()
    assert {client.get("/v1/players/me", token=t).status for t in tokens} == {200}, (
        "A guest was lost."
    )
    print(f"{len(tokens)} guests")


def check_what_follows(store, backend, people, games):
    def unread_news():
        return [key for key in store.keys(f"*:{keys.NEWS}") if store.client.xlen(key)]

    if isinstance(store, Sentinel):
        store.client = store.primaries()[0].client
    if isinstance(store, Cluster):
        store.client.nodes_manager.initialize()
    eventually(lambda: not unread_news(), 120, 0.5)

    results = eventually(
        lambda: len(found := every_page(backend, "/v1/results", "results")) >= len(games) and found
    )
    assert sorted(each["game_id"] for each in results) == sorted(game["id"] for game in games)
    for person in people:
        own = [game["id"] for game in games if person.id in str(game["players"])]
        listed = every_page(person.client, "/v1/players/me/games?status=finished", "games")
        assert sorted(each["id"] for each in listed) == sorted(own)
        assert person.profile()["stats"]["games"] == len(own)
    ranks = {
        game["id"]: {
            seat["player_id"]: int(seat["seat"] != game["winner"]) for seat in game["players"]
        }
        for game in games
        if game["rated"]
    }
    check_ratings(backend, [person.id for person in people], ranks)
