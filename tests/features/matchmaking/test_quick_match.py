import uuid
from collections import Counter

import pytest

from ginrummy.features.tables.storage import keys
from tests.harness.client import Table
from tests.harness.in_process import at_once

pytestmark = pytest.mark.every_topology


@pytest.fixture
def match(client):
    def ask(key=None, **fields):
        reply = client.post("/v1/matchmaking", fields, key=key)
        return Table(client, reply["game"]["id"], [reply.json])

    return ask


def test_200_simultaneous_quick_matches_make_100_games(match):
    tables = at_once(lambda _: match(key=str(uuid.uuid4())), range(200))
    seats = {(table.id, *table.tokens) for table in tables}
    assert (len(seats), len({table.id for table in tables})) == (200, 100)
    assert {table.view(*table.tokens)["status"] for table in tables} == {"playing"}


def test_simultaneous_repeats_of_quick_matches_take_one_seat_each(match):
    requests = [str(uuid.uuid4()) for _ in range(20)] * 4
    tables = at_once(lambda key: match(key=key), sorted(requests))
    assert len({(table.id, *table.tokens.values()) for table in tables}) == 20
    assert set(Counter(table.id for table in tables).values()) == {8}


def test_other_terms_are_another_queue(match):
    assert len({match().id, match(seats=3).id, match(clock={"turn_seconds": 60}).id}) == 3


def test_someone_who_left_is_not_paired(match):
    left = match()
    left.move(0, "resign")
    assert match().id != left.id


def test_leaving_frees_the_seat_when_others_wait(match):
    first, second = match(seats=3), match(seats=3)
    with first.stream(0) as stream:
        assert first.move(0, "resign", "k")["events"][0]["type"] == "player_left"
        assert first.move(0, "resign", "k").headers["Idempotent-Replayed"] == "true"
        assert [match(seats=3).id, match(seats=3).id] == [second.id] * 2
        assert "hand_dealt" not in [event["type"] for event in stream]
    assert first.get("", 0).code == "invalid_token"


def test_a_silent_player_is_passed_over_until_heard_from(redis, service, match):
    silent = match()
    service.advance(31)
    later = match()
    assert later.id != silent.id
    silent.view(0)
    assert 29_000 < redis.client.pttl(f"{keys.of_game(silent.id).game}:present:0") <= 30_000
    assert [match().id, match().id] == [silent.id, later.id]


def test_a_silent_player_does_not_block_others_who_wait(service, match):
    silent, heard = match(seats=3), match(seats=3)
    service.advance(31)
    heard.view(1)
    newcomer = match(seats=3)
    assert (newcomer.id, newcomer.view()["status"]) == (silent.id, "waiting")
    assert silent.get("", 0).code == "invalid_token"


def test_bots_fill_a_quick_match(service, match):
    table = match(seats=3, bot_after_seconds=1)
    assert table.view()["status"] == "waiting"
    service.advance(1)
    assert table.view()["turn"] == 0
    assert [player["kind"] for player in table.view()["players"]] == ["human", "bot", "bot"]


def hang_up(table, seat):
    with table.stream(seat):
        pass


def follow(table):
    """The view of the game that the seat is in now."""
    [token] = table.tokens.values()
    game_id = table.client.get(table.path, token=token)["moved_to"] or table.id
    return table.client.get(f"/v1/games/{game_id}", token=token).json


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_those_who_come_while_a_connection_is_down_meet_its_player(service, match, seats):
    first, *waiting = (match(seats=seats) for _ in range(seats - 1))
    hang_up(first, 0)
    newcomer = match(seats=seats)
    service.advance(3)
    assert first.view(0)["status"] == "waiting"
    service.advance(1)
    views = [follow(each) for each in (first, *waiting, newcomer)]
    assert {(view["id"], view["status"]) for view in views} == {(first.id, "playing")}
    assert [view["you"]["seat"] for view in views] == list(range(seats))
    assert views[0]["players"][-1]["name"] == f"Player {seats}"


def test_one_who_hung_up_and_stays_away_loses_the_seat_to_a_newcomer(service, match):
    gone, staying = match(seats=3), match(seats=3)
    hang_up(gone, 0)
    newcomer = match(seats=3)
    service.advance(10)
    assert (follow(newcomer)["id"], gone.get("", 0).code) == (staying.id, "invalid_token")


def test_one_who_comes_back_alone_moves_to_a_fuller_game(service, match):
    hang_up(first := match(seats=3), 0)
    second, _ = match(seats=3), match(seats=3)
    first.view(0)
    service.advance(1)
    assert (follow(first)["id"], second.view()["status"]) == (second.id, "playing")


def test_a_ticket_does_not_bring_back_a_game_that_was_long_in_the_queue_and_has_gone(apps):
    north, south = apps.guest(), apps.guest()
    first = north.post("/v1/matchmaking")["game"]["id"]
    for _ in range(4):
        apps.service.advance(250), north.get(f"/v1/games/{first}")
    assert south.post("/v1/matchmaking")["game"]["id"] == first
    assert apps.shop.call("DELETE", f"/v1/games/{first}").status == 204
    assert south.post("/v1/matchmaking")["game"]["id"] != first
