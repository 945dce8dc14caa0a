import io
import uuid

import pytest

from ginrummy.engine.records.verify import read_record, verify
from ginrummy.features.tables.storage import keys
from tests.harness.client import Client, choose_move
from tests.harness.games import cards_named_in
from tests.harness.in_process import InProcess, at_once


@pytest.mark.parametrize(
    "request_body",
    [
        {},
        {"players": [{}, {"bot": "expert"}], "rules": {"preset": "Hollywood", "target_score": 30}},
        {"players": [{"bot": "easy"}, {}, {}], "rules": {"target_score": 40, "hand_size": 7}},
    ],
    ids=["people", "hollywood", "three"],
)
def test_a_whole_game_and_its_record(client, request_body):
    table = client.table(**request_body)
    commitment = table.view()["shuffle_commitment"]
    assert table.get("/record").code == "game_not_finished"
    table.play()
    view, scores, events = table.view(), table.get("/scores"), table.events()
    assert view["status"] == scores["status"] == "finished"
    assert (view["turn"], view["phase"], view["winner"]) == (None, None, scores["winner"])
    assert [event["id"] for event in events] == list(range(1, view["last_event_id"] + 1))
    assert [e["result"] for e in events if e["type"] == "hand_ended"] == scores["hands"]
    record = table.get("/record")
    assert record["scores"] == scores.json
    assert verify(*read_record(io.BytesIO(record.body)), commitment)


def test_no_route_shows_the_seed_or_a_hidden_card_during_play(client, redis, service):
    table = client.table(hints=True, first_dealer=1)
    table.play(3)
    replies = {
        seat: [
            table.get(suffix, seat).body.decode()
            for suffix in ("", "/events", "/scores", "/record")
        ]
        for seat in (None, 0, 1)
    }
    hands = [set(table.view(seat)["you"]["cards"]) for seat in (0, 1)]
    for seat, bodies in replies.items():
        allowed = set(table.view()["discard_pile"]) | (set() if seat is None else hands[seat])
        assert cards_named_in(" ".join(bodies)) == allowed
    hint = table.get("/hint", 0).body.decode()
    table.move(0, "resign")
    seed = table.get("/record")["seed"]
    assert seed not in str(replies) + hint + service.output()
    stored = redis.client.hget(keys.of_game(table.id).game, "snapshot").decode()
    assert not any(token in stored + service.output() for token in table.tokens.values())


def test_creation_reply(client):
    body = {"players": [{"name": "<b>北</b>"}, {"name": None}], "metadata": {"table": "7"}}
    reply = client.post("/v1/games", body)
    game = reply["game"]
    assert (reply.status, reply.headers["Location"]) == (201, f"/v1/games/{game['id']}")
    assert reply.headers["Cache-Control"] == "no-store"
    assert [player["name"] for player in game["players"]] == ["<b>北</b>", "Player 2"]
    assert (game["you"], game["metadata"], game["preset_deals"]) == (None, {"table": "7"}, False)


def test_tokens(client):
    table, other = client.table(), client.table()
    assert client.post(table.path + "/moves", {"type": "pass"}).code == "token_required"
    for suffix in ("", "/events", "/scores", "/stream", "/hint", "/record"):
        assert client.get(table.path + suffix, token=other.tokens[0]).code == "invalid_token"
    for header in ("", "Bearer", "Basic abc", "Bearer \xe9"):
        assert client.get(table.path, headers={"Authorization": header}).code == "invalid_token"


def test_refusals_come_in_order_and_change_nothing(client):
    table = client.table(first_dealer=1)
    before = table.view(0)
    conflict = table.move(1, "draw_stock", expected_version=9)
    assert (conflict.code, conflict.json["version"]) == ("version_conflict", 1)
    assert table.move(1, "draw_stock").code == "not_your_turn"
    assert table.move(0, "discard", card=before["discard_pile"][0]).code == "wrong_phase"
    assert table.view(0) == before
    table.move(0, "DRAW_DISCARD", expected_version=1)
    assert (
        table.move(0, "discard", card=table.view(1)["you"]["cards"][0]).code == "card_not_in_hand"
    )
    table.move(1, "resign")
    assert table.move(1, "pass", expected_version=1).code == "game_finished"


def test_etags(client):
    table = client.table()
    tag = table.get("", 0).headers["ETag"]
    assert table.get("", 0, headers={"If-None-Match": f"W/{tag}"}).status == 304
    assert table.get("", 1, headers={"If-None-Match": tag}).status == 200
    table.play(1)
    assert table.get("", 0, headers={"If-None-Match": tag}).status == 200


def test_of_32_simultaneous_moves_one_applies(client):
    for _ in range(5):
        table = client.table(first_dealer=1)
        replies = at_once(lambda _, t=table: t.move(0, "draw_discard"), range(32))
        assert sorted(reply.code or "" for reply in replies) == [""] + ["wrong_phase"] * 31
        assert (table.view()["version"], len(table.events())) == (2, 2)


def test_a_move_repeated_with_its_key_applies_once(client):
    table = client.table(first_dealer=1)
    replies = at_once(lambda _: table.move(0, "pass", "k", expected_version=1), range(32))
    assert [reply["events"] for reply in replies] == [table.events()[1:]] * 32
    assert sum("Idempotent-Replayed" in reply.headers for reply in replies) == 31
    assert table.move(0, "resign", "k").code == "idempotency_key_reused"
    assert "Idempotent-Replayed" not in table.move(1, "pass", "k").headers
    table.move(0, "resign")
    late = table.move(0, "pass", "k")
    assert (late["events"], late["game"]["status"]) == (replies[0]["events"], "finished")


def test_an_old_key_is_recognised_when_its_move_is_legal_again(client):
    table = client.table(first_dealer=1)
    table.play(2)
    first = table.move(0, "draw_stock", "k")
    table.move(0, "discard", card=first["game"]["you"]["drawn"])
    table.move(1, "discard", card=table.move(1, "draw_stock")["game"]["you"]["drawn"])
    for _ in range(6):
        again = table.move(0, "draw_stock", "k")
        assert (again["events"], again["game"]["phase"]) == (first["events"], "draw")


def test_a_creation_repeated_with_its_key_makes_one_game(client, redis):
    key, body = str(uuid.uuid4()), {"players": [{}, {"open": True}]}
    replies = at_once(lambda _: client.post("/v1/games", body, key=key), range(8))
    assert all(reply.json == replies[0].json for reply in replies)
    assert sum("Idempotent-Replayed" in reply.headers for reply in replies) == 7
    assert client.post("/v1/games", {}, key=key).code == "idempotency_key_reused"
    assert "Idempotency-Key" in client.post("/v1/games", {}, key="short").json["errors"]
    for claim in redis.keys("*:claim:*"):
        assert 0 < redis.client.ttl(claim) <= 600
        stored = str(redis.client.hgetall(claim))
        assert key not in stored
        assert replies[0]["credentials"][0]["token"] not in stored


def test_a_stale_worker_neither_refuses_a_legal_move_nor_accepts_a_stale_one(redis):
    with InProcess(redis, workers=2) as service:
        a, b = service.urls
        table = Client(a).table()
        for turn in range(12):
            seat = table.view()["turn"]
            move = {**choose_move(view := table.view(seat)), "expected_version": view["version"]}
            stale, table.client = table.client, Client((b, a)[turn % 2])
            assert table.move(seat, **move).status == 200
            again = stale.post(table.path + "/moves", move, token=table.tokens[seat])
            assert again.code == "version_conflict"


def test_all_keys_of_a_game_expire_together_and_its_streams_end(serve, redis):
    service = serve(GIN_GAME_TTL=2, GIN_COMPUTE_WORKERS=0)
    table = Client(service.url).table(first_dealer=1)
    service.advance(0.3)
    table.move(0, "pass", "key")
    assert len({redis.client.pexpiretime(key) for key in keys.of_game(table.id).own}) == 1
    service.advance(1.99)
    with table.stream() as stream:
        service.advance(0.01)
        assert len(list(stream)) == 2
    assert table.get().code == table.move(1, "pass").code == "game_not_found"
    service.advance(86400)
    assert redis.keys() == [b"gin:{0}:store"]


def test_a_ttl_of_zero_keeps_games(redis):
    with InProcess(redis, GIN_GAME_TTL=0) as service:
        table = Client(service.url).table()
        assert table.view()["expires_at"] is None
        assert redis.client.ttl(keys.of_game(table.id).game) == -1


@pytest.mark.parametrize("query", ["", "?_=through-flask"])
def test_a_client_that_prefers_no_body_gets_none(client, query):
    table = client.table(first_dealer=1)

    def move(prefer, key="key"):
        options = {"token": table.tokens[0], "key": key, "headers": {"Prefer": prefer}}
        return client.post(f"{table.path}/moves{query}", {"type": "pass"}, **options)

    first, again = move("return=minimal"), move('wait=5, Return = "minimal"')
    assert (first.status, first.body, again.status) == (204, b"", 204)
    assert (first.headers["Preference-Applied"], again.headers["Idempotent-Replayed"]) == (
        "return=minimal",
        "true",
    )
    assert move("return=representation")["game"]["version"] == 2
    assert move("return=minimal", "another").code == "not_your_turn"
