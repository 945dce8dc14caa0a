"""How long a finished game lasts."""

import pytest

from tests.harness.apps import Apps

pytestmark = pytest.mark.every_topology

DAY = 86400


def test_a_players_game_outlasts_those_of_seat_tokens_and_undealt_ones(apps):
    north, south = apps.user("north"), apps.user("south")
    rated, undealt = north.challenge(south, rated=True), north.challenge(south, accepted=False)
    plain = apps.shop.table()
    for table in (rated, undealt, plain):
        table.move(0, "resign")
    apps.service.advance(60), apps.service.advance(31 * DAY)
    assert [table.get().status for table in (rated, undealt, plain)] == [200, 404, 404]
    assert [(game["id"], game["expired"]) for game in north.games()] == [(rated.id, False)]
    assert "decisions" in apps.service.review_of(rated)
    assert apps.staff.post(f"/v1/admin/games/{rated.id}/void", {"reason": "Why"}).status == 200


def test_with_a_time_to_live_the_list_says_that_a_game_has_gone(redis, tmp_path):
    with Apps(redis, tmp_path, GIN_GAME_TTL=DAY) as apps:
        north, south = apps.user("north"), apps.user("south")
        (table := north.challenge(south, rated=True)).move(0, "resign")
        apps.service.advance(60)
        assert north.games()[0]["expired"] is False
        apps.service.advance(DAY)
        assert (table.get().status, north.games()[0]["expired"]) == (404, True)
