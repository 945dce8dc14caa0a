import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from msgspec.structs import replace

from ginrummy.store import codec, keys
from tests.harness.client import Table
from tests.harness.processes import eventually

OPEN = [{}, {"open": True}]
_targets = count(500)


@pytest.fixture
def match(client):
    """Ask for a quick match, in a queue that no other test uses."""
    rules = {"target_score": next(_targets)}

    def ask(key=None, **fields):
        reply = client.post("/v1/matchmaking", {"rules": rules, **fields}, key=key)
        return Table(client, reply["game"]["id"], [reply.json])

    return ask


def fall_silent(redis, table, seat):
    """Leave the store as it is when a seat has not been heard from for over 30 seconds."""
    key = keys.of_game(table.id).game
    stored = codec.decode_table(redis.client.hget(key, "snapshot"), None)
    players = list(stored.players)
    players[seat] = replace(players[seat], joined_at=players[seat].joined_at - 31_000)
    aged = replace(stored, players=tuple(players), revision=uuid.uuid4().hex)
    redis.client.hset(
        key, mapping={"snapshot": codec.encode_table(aged), "revision": aged.revision}
    )
    redis.client.delete(f"{key}:present:{seat}")


def test_the_last_join_deals(client):
    table = client.table(players=[{"entropy": "a1"}, {"open": True}, {"open": True}])
    assert table.move(0, "pass").code == "game_not_started"
    assert table.join(2, name="East", entropy="tulip")["game"]["status"] == "waiting"
    game = table.join(1)["game"]
    assert (game["status"], len(game["you"]["cards"])) == ("playing", 10)
    assert [e["type"] for e in table.events()] == ["player_joined", "player_joined", "hand_dealt"]
    table.move(0, "resign"), table.move(1, "resign")
    assert table.get("/record")["entropy"] == "a1,,tulip"


def test_of_20_simultaneous_joins_one_wins(client):
    table = client.table(players=OPEN)
    with ThreadPoolExecutor(20) as pool:
        replies = list(pool.map(lambda n: table.join(1, name=f"n{n}"), range(20)))
    assert Counter(reply.code for reply in replies) == {None: 1, "seat_taken": 19}
    assert table.view(1)["status"] == "playing"


def test_a_wrong_code_does_not_spend_the_key_and_a_repeat_gets_its_token(client):
    table, key = client.table(players=OPEN), str(uuid.uuid4())
    assert (
        client.post(table.path + "/join", {"join_code": "no"}, key=key).code == "invalid_join_code"
    )
    first, again = table.join(1, key), table.join(1, key)
    assert (again.json, again.headers["Idempotent-Replayed"]) == (first.json, "true")


def test_resigning_calls_off_a_game_that_waits(client):
    table = client.table(players=OPEN)
    assert table.move(0, "resign")["events"][-1]["reason"] == "abandoned"
    assert table.join(1).code == "game_finished"
    assert table.get("/record")["deals"] == []


def test_200_simultaneous_quick_matches_make_100_games(match):
    with ThreadPoolExecutor(200) as pool:
        tables = list(pool.map(lambda _: match(key=str(uuid.uuid4())), range(200)))
    seats = {(table.id, *table.tokens) for table in tables}
    assert (len(seats), len({table.id for table in tables})) == (200, 100)
    assert {table.view(*table.tokens)["status"] for table in tables} == {"playing"}


def test_simultaneous_repeats_of_quick_matches_take_one_seat_each(match):
    requests = [str(uuid.uuid4()) for _ in range(20)] * 4
    with ThreadPoolExecutor(80) as pool:
        tables = list(pool.map(lambda key: match(key=key), sorted(requests)))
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


def test_a_silent_player_is_passed_over_until_heard_from(match, redis):
    silent = match()
    fall_silent(redis, silent, 0)
    time.sleep(0.01)
    later = match()
    assert later.id != silent.id
    silent.view(0)
    assert 29_000 < redis.client.pttl(f"{keys.of_game(silent.id).game}:present:0") <= 30_000
    assert [match().id, match().id] == [silent.id, later.id]


def test_a_silent_player_does_not_block_others_who_wait(match, redis):
    silent, _ = match(seats=3), match(seats=3)
    fall_silent(redis, silent, 0)
    newcomer = match(seats=3)
    assert (newcomer.id, newcomer.view()["status"]) == (silent.id, "waiting")
    assert silent.get("", 0).code == "invalid_token"


def test_bots_fill_a_quick_match(match):
    table = match(seats=3, bot_after_seconds=1)
    assert table.view()["status"] == "waiting"
    eventually(lambda: table.view()["turn"] == 0)
    assert [player["kind"] for player in table.view()["players"]] == ["human", "bot", "bot"]


def test_a_rematch_waits_for_every_person(client):
    old = client.table(players=[{"name": "N"}, {"bot": "easy"}, {}], rules={"max_hands": 1})

    def ask(seat):
        return client.post(old.path + "/rematch", token=old.tokens[seat])

    assert ask(0).code == "game_not_finished"
    old.move(0, "resign")
    with ThreadPoolExecutor(8) as pool:
        games = [reply["game"] for reply in pool.map(ask, [0] * 8)]
    assert {(game["id"], game["status"]) for game in games} == {
        (old.view()["rematch_id"], "waiting")
    }
    new = ask(2)["game"]
    assert (new["status"], new["rules"], new["players"][0]["name"]) == (
        "playing",
        old.view()["rules"],
        "N",
    )
    assert new["shuffle_commitment"] != old.view()["shuffle_commitment"]
    assert client.get(f"/v1/games/{new['id']}", token=old.tokens[0])["you"]["seat"] == 0
