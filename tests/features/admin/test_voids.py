"""What a void does when it meets an erasure, a new season or a failure."""

from unittest.mock import patch

import pytest

from ginrummy.features.players.following import Following
from ginrummy.platform.redis.errors import StoreUnavailable
from tests.harness.apps import Apps
from tests.harness.people import every_page

pytestmark = pytest.mark.every_topology

WHY = {"reason": "Ticket 7"}


def void(apps, table):
    return apps.staff.post(f"/v1/admin/games/{table.id}/void", WHY)


def win(apps, winner, loser):
    (table := winner.challenge(loser, rated=True)).move(1, "resign")
    apps.service.run_due_work()
    return table


def standing(player):
    own = (profile := player.profile())["ratings"].get("classic", {"rating": 1500, "games": 0})
    return pytest.approx(own["rating"]), own["games"], profile["stats"]["games"]


def board(apps, season):
    entries = every_page(apps.shop, f"/v1/leaderboards/classic?season={season}", "entries")
    return {each["player_id"]: (pytest.approx(each["rating"]), each["games"]) for each in entries}


def new_season(apps):
    assert apps.staff.post("/v1/seasons", {"name": "Next"}).status == 201


@pytest.mark.parametrize("is_rated_yet", [True, False])
@pytest.mark.parametrize("erased", [0, 1], ids=["winner", "loser"])
def test_a_void_refunds_the_player_who_is_not_erased(apps, erased, is_rated_yet):
    players = [apps.guest(), apps.guest()]
    (table := players[0].challenge(players[1], rated=True)).move(1, "resign")
    if is_rated_yet:
        apps.service.run_due_work()
    players.pop(erased).call("DELETE", "/v1/players/me")
    assert void(apps, table).status == 200
    apps.service.advance(10)
    assert (standing(players[0]), board(apps, 1)) == ((1500, 0, 0), {})


def test_a_void_corrects_its_own_season_and_what_was_carried_over(apps):
    cheat, honest, other = apps.guest(), apps.guest(), apps.guest()
    win(apps, honest, other)
    before = board(apps, 1)
    rigged = [win(apps, cheat, other) for _ in range(3)]
    new_season(apps)
    for table in rigged:
        void(apps, table)
    assert (board(apps, 1), board(apps, 2)) == (before, {})
    assert standing(cheat) == (1500, 0, 0)
    assert standing(other)[0] == 1500 + (before[other.id][0].expected - 1500) / 2


def test_later_seasons_lose_their_share_and_a_season_with_no_game_left_loses_the_line(apps):
    north, south = apps.guest(), apps.guest()
    first = win(apps, north, south)
    new_season(apps), new_season(apps)
    second = win(apps, north, south)
    gain = second.view()["players"][0]["rating_change"]
    void(apps, first)
    assert (board(apps, 1), board(apps, 3)[north.id]) == ({}, (1500 + gain, 1))
    void(apps, second)
    assert (board(apps, 3), standing(north)) == ({}, (1500, 0, 0))
    win(apps, north, south)
    assert board(apps, 3)[north.id][1] == 1


def test_a_game_that_was_rated_in_the_next_season_is_taken_back_there(apps):
    north, south = apps.guest(), apps.guest()
    win(apps, north, south)
    before = board(apps, 1)
    (late := north.challenge(south, rated=True)).move(1, "resign")
    new_season(apps), apps.service.run_due_work()
    assert north.id in board(apps, 2)
    void(apps, late)
    assert (board(apps, 1), board(apps, 2)) == (before, {})


def test_a_void_that_fails_halfway_finishes_by_itself(redis, tmp_path):
    failing = patch.object(Following, "take_back", side_effect=[StoreUnavailable(), None])
    with failing, Apps(redis, tmp_path) as apps:
        table = win(apps, north := apps.guest(), apps.guest())
        assert (void(apps, table).status, table.view()["voided"]) == (503, False)
        apps.service.advance(5)
        assert (table.view()["voided"], standing(north)[:2]) == (True, (1500, 0))
        assert apps.shop.get("/v1/results")["results"][0]["voided"]


def test_a_lost_void_is_mended_for_a_game_that_counts_in_no_statistics(apps):
    north, south = apps.guest(), apps.guest()
    table = apps.shop.table(players=[{"player_id": each.id} for each in (north, south)])
    apps.shop.post(f"{table.path}/abort")
    assert void(apps, table).status == 200
    apps.service.advance(60)  # for the first walk of the reconciler, which would mend it too
    [games] = apps.store.keys(f"*player:{north.id}:games")
    assert apps.store.client.hdel(games, f"void:{table.id}") == 1
    assert "lacked: voids" in apps.service.run("check", "--repair").stdout
    assert north.call("GET", "/v1/players/me/games")["games"][0]["voided"]
