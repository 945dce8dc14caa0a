import uuid
from functools import partial

import pytest

from tests.harness.in_process import at_once
from tests.harness.people import every_page

pytestmark = pytest.mark.every_topology

BOARD = "/v1/leaderboards/classic"


def board(apps, season=""):
    entries = every_page(apps.shop, f"{BOARD}?limit=200&season={season}", "entries")
    return {each["player_id"]: (each["rating"], each["games"]) for each in entries}


def start(apps, **fields):
    return apps.staff.post("/v1/seasons", {"name": "Next", **fields})


def test_a_new_season_empties_the_board_and_moves_ratings_halfway(apps):
    north, south = apps.guest(), apps.guest()
    north.challenge(south, rated=True).move(1, "resign")
    apps.service.run_due_work()
    first = board(apps)
    lead, key = first[north.id][0] - 1500, str(uuid.uuid4())
    assert [apps.shop.post("/v1/seasons", {"name": "Spring"}, key=key)["id"] for _ in "ab"] == [
        "2",
        "2",
    ]
    assert (board(apps), board(apps, 1)) == ({}, first)
    assert north.profile()["ratings"]["classic"]["rating"] == pytest.approx(1500 + lead / 2)

    assert start(apps)["id"] == "3"
    north.challenge(south, rated=True).move(0, "resign")
    apps.service.run_due_work()
    assert board(apps)
    change = north.get("/v1/players/me/ratings/classic")["changes"][0]
    assert change["rating"] - change["change"] == pytest.approx(1500 + lead / 4)
    assert (board(apps, 1), board(apps, 2)) == (first, {})
    assert [(each["id"], each["status"]) for each in north.get("/v1/seasons")["seasons"]] == [
        ("3", "current"),
        ("2", "past"),
        ("1", "past"),
    ]
    assert [each["id"] for each in apps.rival.get("/v1/seasons")["seasons"]] == ["1"]

    north.call("DELETE", "/v1/players/me")
    apps.service.run_due_work()
    assert [list(board(apps, each)) for each in (1, 3)] == [[south.id]] * 2
    assert apps.shop.get(f"{BOARD}?season=1")["entries"][0]["rank"] == 1


def test_games_that_end_while_a_season_turns_count_in_exactly_one(apps):
    pairs = [(apps.guest(), apps.guest()) for _ in range(60)]
    tables = [north.challenge(south, rated=True) for north, south in pairs]
    seasons, closed = [apps.shop.get("/v1/seasons")["seasons"][0]["id"]], []

    def turn_the_season(head_start):
        for _ in range(head_start):  # a call to Redis each, while the games are being rated
            apps.shop.get("/v1/seasons")
        seasons.append(start(apps)["id"])
        closed.append(board(apps, seasons[-2]))

    for part in range(6):
        at_once(lambda table: table.move(1, "resign"), tables[part::6])
        visits = [partial(apps.service.visit, *each) for each in apps.service.due_work()]
        at_once(lambda racer: racer(), [*visits, partial(turn_the_season, part * 2)])
    apps.service.run_due_work()
    assert all(north.profile()["ratings"] for north, _ in pairs)
    boards = [board(apps, each) for each in seasons]
    assert boards[:6] == closed
    for north, south in pairs:
        [counted] = [each for each in boards if north.id in each]
        assert (counted[north.id][1], counted[south.id][1]) == (1, 1)
    assert sum(any(north.id in each for north, _ in pairs) for each in boards) > 1


def test_a_season_cannot_start_in_the_past_or_before_another(apps):
    assert "past" in start(apps, starts_at=apps.service.in_seconds(-3600)).json["detail"]
    coming = start(apps, starts_at=apps.service.in_seconds(3600))
    assert coming["status"] == "upcoming"
    assert list(start(apps).json["errors"]) == ["starts_at"]
    assert apps.shop.get(f"{BOARD}?season=999").code == "season_not_found"
    assert apps.staff.call("DELETE", f"/v1/seasons/{coming['id']}").status == 204
    assert start(apps)["id"] == coming["id"]
    assert apps.staff.call("DELETE", f"/v1/seasons/{coming['id']}").code == "season_has_started"
