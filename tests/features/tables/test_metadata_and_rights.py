"""Who may read and write a game's metadata, and what a player may do without any key."""

import pytest

from tests.harness.events import Event
from tests.harness.games import GIN
from tests.harness.people import guests

STAKE = {"stake": "1000000"}


def test_only_its_maker_its_seats_and_its_app_see_it(apps):
    created = apps.shop.post("/v1/games", {"metadata": STAKE, "first_dealer": 1})
    path, token = f"/v1/games/{created['game']['id']}", created["credentials"][0]["token"]
    strangers = [apps.nobody, apps.rival, apps.guest().client]
    polls = [
        apps.service.begin(each.get, f"{path}?after_version=1&wait=9")
        for each in (apps.shop, *strangers)
    ]
    moved = apps.nobody.post(f"{path}/moves", {"type": "resign"}, token=token)
    assert created["game"]["metadata"] == moved["game"]["metadata"] == STAKE
    assert [poll.get()["metadata"] for poll in polls] == [STAKE, {}, {}, {}]
    for stranger in strangers:
        for part in ("", "/events", "/scores", "/record", "/stream?views=true"):
            assert b"1000000" not in stranger.get(path + part).body
    own, public = apps.shop.get(path), apps.nobody.get(path)
    assert own.headers["ETag"] != public.headers["ETag"]
    assert own.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("path", ["/v1/games", "/v1/matchmaking"])
def test_a_player_cannot_put_it_into_the_results(apps, path):
    against_a_bot = {"players": [{}, {"bot": "easy"}]} if path == "/v1/games" else {}
    assert apps.guest().post(path, {"metadata": STAKE, **against_a_bot}).status == 403


def test_without_keys_a_player_has_no_more_rights(client):
    north, south = guests(client, 2)
    stacked = {"players": [{}, {"player_id": south.id}], "deals": [GIN]}
    assert north.post("/v1/games", stacked).status == 403
    cup = Event(north, format="knockout")
    assert cup.get()["id"] not in [
        each["id"] for each in south.get("/v1/tournaments")["tournaments"]
    ]
    assert client.post("/v1/games", {"deals": [GIN]}).status == 201
