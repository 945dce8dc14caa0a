"""Rated games, tournaments, contests and erasures at once, and the check that all of it counted."""

import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from tests.harness.client import choose_move
from tests.harness.pace import Pace
from tests.harness.people import SECRET, every_page
from tests.harness.phones import PersistentClient
from tests.harness.processes import eventually
from tests.harness.ratings import check_ratings

KEY = {"X-API-Key": "key"}
REST_SECONDS = 1


def settings_for(receiver):
    return {"GIN_API_KEYS": "key", "GIN_WEBHOOK_URL": receiver.url, "GIN_WEBHOOK_SECRET": SECRET}


class Crowd:
    def __init__(self, urls):
        self.urls, self.stopping, self.done = urls, threading.Event(), Counter()
        self.pace = Pace(self.stopping, REST_SECONDS)
        self.users = [self.sign_in(self.client()) for _ in range(4)]
        self.game_ids, self.tournament_ids, self.erased_names, self.futures = set(), [], [], []

    def client(self, headers=None):
        client = PersistentClient(*self.urls, patience=240)
        client.headers = headers or {}
        return client

    def sign_in(self, client, name="User"):
        body = {"external_id": str(uuid.uuid4()), "name": name}
        reply = client.post("/v1/players", body, headers=KEY)
        return reply["player"]["id"], reply["token"]

    def deal(self, client, pair, **terms):
        body = {"players": [{"player_id": id} for id, _ in pair], "first_dealer": 1, **terms}
        self.game_ids.add(game_id := client.post("/v1/games", body, headers=KEY)["game"]["id"])
        return f"/v1/games/{game_id}"

    def rated_game(self, client, number):
        pair = [self.users[(number + seat) % 4] for seat in (0, 1)]
        path = self.deal(client, pair, rated=True)
        for seat, move in enumerate(("pass", "resign")):
            assert client.post(f"{path}/moves", {"type": move}, token=pair[seat][1]).status == 200
        time.sleep(0.1)

    def erasure(self, client, number):
        self.erased_names.append(name := f"Erased {uuid.uuid4().hex}")
        user = self.sign_in(client, name)
        self.deal(client, [user, self.users[0]])
        assert client.call("DELETE", "/v1/players/me", token=user[1]).status in (204, 401, 404)
        time.sleep(0.3)

    def tournament(self, client, number):
        terms = {"format": ("swiss", "knockout")[number % 2], "clock": {"turn_seconds": 3600}}
        path = self.make(client, {**terms, "rated": True})
        for _, token in self.users:
            assert client.post(f"{path}/entries", token=token).status == 200
        client.post(f"{path}/start", headers=KEY)
        tokens = dict(self.users)

        def resign_all():
            for game in client.get(f"{path}/games", headers=KEY)["games"]:
                self.game_ids.add(game["id"])
                if game["status"] == "playing":
                    token = tokens[game["player_ids"][0]]
                    client.post(f"/v1/games/{game['id']}/moves", {"type": "resign"}, token=token)
            return client.get(path, headers=KEY)["status"] == "finished"

        eventually(resign_all, 400, 0.2)

    def contest(self, client, number):
        ends_at = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
        terms = {"format": "same_deals", "bot": "master", "hands": 1, "ends_at": ends_at}
        path, (_, token) = self.make(client, terms), self.users[number % 4]
        view = client.post(f"{path}/entries", token=token)["game"]
        self.game_ids.add(view["id"])
        game, moved_at = f"/v1/games/{view['id']}", time.monotonic()
        while view["status"] == "playing":
            assert time.monotonic() - moved_at < 400, "The master never moved."
            if view["legal_moves"]:
                view = client.post(f"{game}/moves", choose_move(view), token=token)["game"]
                moved_at = time.monotonic()
            else:
                view = client.get(
                    f"{game}?after_version={view['version']}&wait=2", token=token
                ).json
        eventually(lambda: client.get(path, token=token)["you"]["played"], 400, 0.2)

    def make(self, client, terms):
        made = client.post("/v1/tournaments", {"name": "Cup", **terms}, headers=KEY)
        return f"/v1/tournaments/{made['id']}"

    def repeat(self, activity, start):
        client = self.client()
        while not self.stopping.is_set():
            activity(client, start + self.done[activity.__name__])
            self.done[activity.__name__] += 1
            self.pace.rest()

    def carry_on(self):
        """Wait until more rated games have been played."""
        before = self.done["rated_game"]

        def advanced():
            assert not [future.result() for future in self.futures if future.done()]
            return self.done["rated_game"] > before + 5

        with self.pace.hurrying():
            eventually(advanced, 120)

    def check(self, receiver):
        backend = self.client(KEY)

        def missing():
            ended[:] = every_page(backend, "/v1/results", "results")
            return self.game_ids - {each["game_id"] for each in ended}

        ended = []
        with suppress(TimeoutError):
            eventually(lambda: not missing(), 60, 0.5)
        assert not (lost := [backend.get(f"/v1/games/{id}").body for id in missing()]), lost
        assert len({each["game_id"] for each in ended}) == len(ended), "A result is there twice."
        told = lambda: {each["data"]["game_id"] for each in receiver.news("game_ended")}  # noqa: E731
        eventually(lambda: told() == {each["game_id"] for each in ended}, 90, 0.5)
        for id, token in self.users:
            own = sorted(each["game_id"] for each in ended if id in str(each["players"]))
            phone = self.client({"Authorization": f"Bearer {token}"})
            listed = every_page(phone, "/v1/players/me/games?status=finished", "games")
            assert sorted(each["id"] for each in listed) == own
            assert phone.get("/v1/players/me")["stats"]["games"] == len(own)
        ranks = {
            each["game_id"]: {
                s["player_id"]: int(s["seat"] != each["winner"]) for s in each["players"]
            }
            for each in ended
            if each["rated"]
        }
        check_ratings(backend, [id for id, _ in self.users], ranks)
        print(f"{len(ended)} games ended, {len(ranks)} of them rated: {dict(self.done)}")


@contextmanager
def crowded(*urls):
    """On leaving, everyone finishes what they are doing, so every tournament must finish."""
    crowd = Crowd(urls)
    activities = [crowd.rated_game, crowd.tournament] * 2 + [crowd.contest, crowd.erasure]
    with ThreadPoolExecutor(len(activities)) as pool:
        crowd.futures = [pool.submit(crowd.repeat, each, n) for n, each in enumerate(activities)]
        try:
            crowd.carry_on()
            yield crowd
        finally:
            crowd.stopping.set()
    for future in crowd.futures:
        future.result()
