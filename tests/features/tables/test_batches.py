import pytest

from tests.harness.client import Client
from tests.harness.in_process import InProcess
from tests.harness.people import guest

pytestmark = pytest.mark.every_topology


def entry(table, seat, type, key=None, **fields):
    return {
        "game_id": table.id,
        "token": table.tokens[seat],
        "move": {"type": type, **fields},
        "idempotency_key": key,
    }


def outcomes(client, *entries):
    results = client.post("/v1/moves", {"moves": entries})["results"]
    return [
        result["problem"]["code"] if "problem" in result else result["status"] for result in results
    ]


def test_a_result_is_what_the_single_route_answers(client):
    table = client.table(first_dealer=1)
    first, again = client.post("/v1/moves", {"moves": [entry(table, 0, "pass", "k")] * 2})[
        "results"
    ]
    assert (first["replayed"], again) == (False, {**first, "replayed": True})
    assert table.move(0, "pass", "k").json == {"game": first["game"], "events": first["events"]}
    [refused] = client.post("/v1/moves", {"moves": [entry(table, 0, "pass")]})["results"]
    assert refused == {"status": 409, "problem": table.move(0, "pass").json}


def test_a_games_entries_apply_in_order_and_stop_at_a_refusal(client):
    a, b = client.table(first_dealer=1), client.table(first_dealer=1)
    assert outcomes(
        client,
        *(entry(a, 0, "pass"), entry(b, 0, "draw_stock"), entry(a, 1, "pass")),
        *(entry(b, 0, "pass"), entry(a, 0, "draw_stock", expected_version=3)),
    ) == [200, "wrong_phase", 200, "earlier_move_refused", 200]
    assert (a.view()["version"], b.view()["version"]) == (4, 1)


def test_a_bad_entry_fails_alone(client):
    tables = [client.table(first_dealer=1) for _ in range(6)]
    good = [entry(table, 0, "pass") for table in tables]
    player = guest(client)
    own = player.post("/v1/games", {"first_dealer": 1})["game"]["id"]
    assert outcomes(
        client,
        *(
            None,
            7,
            {"game_id": []},
            {**good[0], "game_id": "absent"},
            {**good[1], "token": "wrong"},
        ),
        *(
            {**good[2], "token": None},
            {**good[3], "move": {"type": "fold"}},
            {**good[4], "extra": 1},
        ),
        *(good[5], {"game_id": own, "token": player.token, "move": {"type": "pass"}}),
    ) == [
        *["invalid_request"] * 3,
        *(
            "game_not_found",
            "invalid_token",
            "token_required",
            "invalid_request",
            "invalid_request",
            200,
            200,
        ),
    ]


def test_a_batch_has_1_to_100_moves(client):
    table = client.table(first_dealer=1)
    assert len(outcomes(client, *[entry(table, 0, "pass", "k")] * 100)) == 100
    for moves in ([], [entry(table, 1, "pass")] * 101):
        assert "moves" in client.post("/v1/moves", {"moves": moves}).json["errors"]


def test_old_copies_and_forgotten_scripts_lose_and_double_nothing(serve, redis):
    here, there = map(Client, serve(workers=2).urls)
    current, behind, repeated = tables = [here.table(first_dealer=1) for _ in range(3)]
    assert outcomes(there, entry(behind, 0, "draw_discard"), entry(repeated, 0, "pass", "k"))
    redis.client.script_flush()
    results = here.post("/v1/moves", {"moves": [entry(t, 0, "pass", "k") for t in tables]})
    assert [each.get("replayed") for each in results["results"]] == [False, None, True]
    assert results["results"][1]["problem"]["code"] == "wrong_phase"
    assert [table.view()["version"] for table in (current, behind, repeated)] == [2, 2, 2]


def test_a_full_redis_refuses_each_entry_and_changes_nothing(own_redis):
    with InProcess(own_redis) as service:
        client = Client(service.url)
        moves = [entry(client.table(first_dealer=1), 0, "pass") for _ in range(3)]
        own_redis.client.config_set("maxmemory", 1)
        assert outcomes(client, *moves) == ["store_unavailable"] * 3
        own_redis.client.config_set("maxmemory", 0)
        assert outcomes(client, *moves) == [200] * 3


def test_streams_and_lists_follow_a_batch(client):
    player = guest(client)
    own = player.post("/v1/games", {"first_dealer": 1})["game"]["id"]
    table = client.table(first_dealer=1)
    with table.stream(query="?after=1") as stream:
        resigning = {"game_id": own, "token": player.token, "move": {"type": "resign"}}
        assert outcomes(client, entry(table, 0, "pass"), resigning) == [200, 200]
        assert "passed" in (next(stream)["type"] for _ in range(3))
    assert [game["id"] for game in player.games("?status=finished")] == [own]
