"""No client may hurt another game, and what a finished game costs."""

import io
import json
import uuid

import pytest

from ginrummy.engine.records.verify import read_record, verify
from ginrummy.features.tables.storage import keys
from tests.harness.client import Client, choose_move
from tests.harness.in_process import InProcess, run_in_process


def test_views_follow_each_change(client):
    table = client.table(first_dealer=1)

    def next_view(lines):
        kinds = []
        for line in lines:
            if line.startswith(b"data: "):
                data = json.loads(line[6:])
                if "type" not in data:
                    return kinds, data
                kinds.append(data["type"])
        return kinds, None

    with table.stream(1, "?views=true") as stream:
        assert next_view(stream.response) == (["hand_dealt"], table.view(1))
        table.move(0, "pass")
        assert next_view(stream.response) == (["passed"], table.view(1))
        table.move(0, "resign")
        assert next_view(stream.response) == (["player_resigned", "game_ended"], table.view(1))


@pytest.mark.parametrize(
    "suffix", ["/events?after=1&wait=60", "/stream", "?after_version=1&wait=60"]
)
def test_a_client_that_hangs_up_frees_its_place_and_is_not_paired(service, client, suffix):
    waiting = client.post("/v1/matchmaking")
    path = f"/v1/games/{waiting['game']['id']}{suffix}"
    connection = client.send("GET", path, token=waiting["token"])
    service.let_waiting_clients_run()
    assert service.metric("gin_waiting_clients") == 1
    connection.close()
    assert service.metric("gin_waiting_clients") == 0
    assert client.post("/v1/matchmaking")["game"]["status"] == "waiting"


def test_a_packed_game_answers_as_before(redis):
    with InProcess(redis, GIN_PACK_AFTER=2) as service:
        table = Client(service.url, checked=False).table()
        made, view = [], table.view()
        while (seat := view["turn"]) is not None:
            move = {
                **choose_move(view if view["legal_moves"] else table.view(seat)),
                "key": str(uuid.uuid4()),
            }
            reply = table.move(seat, **move)
            made.append((seat, move, reply["events"]))
            view = reply["game"]

        def everything():
            suffixes = ("", "/events", "/events?after=7&limit=9", "/scores", "/record", "/stream")
            return [
                (r.body, r.headers["ETag"])
                for s in suffixes
                for r in (table.get(s), table.get(s, 1))
            ]

        before, names = everything(), keys.of_game(table.id)
        size = sum(redis.client.memory_usage(key, samples=0) for key in names.own)
        service.advance(2)
        assert not redis.client.exists(names.log)
        assert redis.client.memory_usage(names.game, samples=0) < size / 2
        assert redis.client.pttl(names.game) > 0
        assert everything() == before
        for seat, move, events in made[::7]:
            assert table.move(seat, **move)["events"] == events
        assert table.move(0, "pass", "unknown").code == "game_finished"
        assert table.move(made[0][0], "resign", made[0][1]["key"]).code == "idempotency_key_reused"
        assert table.client.post(f"{table.path}/rematch", token=table.tokens[0]).status == 200
        assert everything()[2:] == before[2:]


def test_a_long_record_is_streamed_and_verifies(service, client):
    rules = {"target_score": 1000, "knock_limit": 0, "max_hands": 90, "gin_bonus": 0}
    quick = Client(client.url, checked=False)
    table = quick.table(players=[{}] + [{"bot": "easy"}] * 2, rules=rules)
    table.play(300)
    table.move(0, "resign")
    service.run_due_work()
    assert table.view()["status"] == "finished"
    record = Client(client.url, checked=False).get(f"{table.path}/record")
    assert "Content-Length" not in record.headers
    assert verify(*read_record(io.BytesIO(record.body)), None)


def test_a_repeat_does_not_revive_a_deleted_game(apps):
    for path in ("/v1/games", "/v1/matchmaking"):
        key = str(uuid.uuid4())
        game = f"/v1/games/{apps.shop.post(path, key=key)['game']['id']}"
        apps.shop.call("DELETE", game)
        apps.shop.post(path, key=key)
        assert apps.shop.get(game).code == "game_not_found"


def test_a_refused_join_does_not_use_up_its_key(client):
    taken, free = (client.table(players=[{}, {"open": True}]) for _ in range(2))
    taken.join(1)
    key = str(uuid.uuid4())
    assert (taken.join(1, key).code, free.join(1, key).status) == ("seat_taken", 200)


def test_a_record_says_who_moved_and_when(client, service):
    table = client.table(players=[{}, {"bot": "easy"}], first_dealer=1, clock={"turn_seconds": 2})
    table.move(0, "draw_discard")
    for _ in range(3):
        service.advance(2)
    record, events = table.get("/record"), table.events()
    assert [move["by"] for move in record["moves"][:3]] == ["player", "clock", "bot"]
    assert {move["by"] for move in record["moves"][1:] if move["seat"] == 0} == {"clock"}
    assert all(events[move["event_id"] - 1]["at"] == move["at"] for move in record["moves"])
    told = run_in_process("replay", "-", stdin=record.body).stdout
    assert (told.count("runs out of time"), "resigns" in told) == (3, False)
    assert "The clock, for Player 1, discards" in told
    assert "Player 1 forfeits." in told
