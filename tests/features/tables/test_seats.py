import uuid
from collections import Counter

from tests.harness.in_process import at_once

OPEN = [{}, {"open": True}]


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
    replies = at_once(lambda n: table.join(1, name=f"n{n}"), range(20))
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


def test_a_rematch_waits_for_every_person(client):
    old = client.table(players=[{"name": "N"}, {"bot": "easy"}, {}], rules={"max_hands": 1})

    def ask(seat):
        return client.post(old.path + "/rematch", token=old.tokens[seat])

    assert ask(0).code == "game_not_finished"
    old.move(0, "resign")
    games = [reply["game"] for reply in at_once(ask, [0] * 8)]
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
