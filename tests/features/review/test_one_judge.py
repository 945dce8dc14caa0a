"""The hint, the master and the review agree."""

import pytest

from ginrummy import BOTS, Game
from ginrummy.features.review.report import BLAMED
from tests.harness.client import Client
from tests.harness.games import CLUB, cards
from tests.harness.in_process import InProcess, at_once, run_in_process
from tests.harness.people import guest


def follow_every_hint(table):
    while (hint := table.get("/hint", 0)).status == 200:
        assert table.move(0, **hint["move"]).status == 200
    assert hint.code == "game_finished"


def own(review):
    return [each for each in review["decisions"] if each["seat"] == 0]


@pytest.mark.parametrize("rules", [{"preset": "hollywood"}, {"spade_double": True}, CLUB])
def test_who_follows_every_hint_plays_as_the_master_and_is_never_blamed(service, client, rules):
    table = client.table(players=[{}, {"bot": "medium"}], rules={**rules, "target_score": 50})
    follow_every_hint(table)
    assert {each["grade"] for each in own(service.review_of(table))} == {"best"}
    record = table.get("/record").json
    for index, made in list(enumerate(record["moves"]))[::23]:
        if made["seat"] == 0:
            game = Game.from_record(record, index)
            assert (
                BOTS["master"](game.view(0), game.events(0, whole_game=True)).type == made["type"]
            )


def test_the_hint_is_the_move_that_the_review_asks_for(service, client):
    hands = [cards("2H 3H 4H 5H 4C 4S 5S 7C 8C JH"), cards("AD 3D 5D 7D 9D JD KD AS 9S KS")]
    deal = {"hands": hands, "upcard": "TC", "stock": ["QH"]}
    table = client.table(deals=[deal], first_dealer=1, hints=True)
    for seat, move in ((0, "pass"), (1, "pass"), (0, "draw_stock")):
        table.move(seat, move)
    hint = table.get("/hint", 0)
    table.move(0, "discard", card=hint["reasons"][0]["params"]["other"])
    table.move(1, "resign")
    decision = own(service.review_of(table))[-1]
    assert (decision["best"], decision["reasons"]) == (hint["move"], hint["reasons"])


@pytest.mark.parametrize("preset", ["classic", "hollywood"])
def test_a_hand_that_is_tried_again_is_judged_as_it_was(service, client, preset):
    player = guest(client)
    table = client.table(players=[{}, {"bot": "easy"}], rules={"preset": preset, "max_hands": 5})
    table.play()
    worse = [each for each in own(service.review_of(table)) if each["reasons"]]
    for decision in worse[-6:]:
        request = {"from": {"game_id": table.id, "event_id": decision["event_id"]}}
        again = player.table(player.post("/v1/games", request)["game"]["id"])
        hint = again.get("/hint", 0)
        assert (hint["move"], hint["reasons"]) == (decision["best"], decision["reasons"])
    replayed_to = again.view()["last_event_id"]
    follow_every_hint(again)
    hinted = [each for each in own(service.review_of(again)) if each["event_id"] > replayed_to]
    assert {each["grade"] for each in hinted} == {"best"}


def test_the_review_gives_the_chance_of_winning_after_each_hand(service, client):
    table = client.table(players=[{}, {"bot": "expert"}])
    winner, totals = table.play()["winner"], [0, 0]
    *earlier, last = service.review_of(table)["hands"]
    assert (last["win_chances"][winner], last["win_chances"][1 - winner]) == (1, 0)
    for hand, result in zip(earlier, table.get("/scores")["hands"], strict=False):
        for shown in result["players"]:
            totals[shown["seat"]] += shown["points"]
        first, second = hand["win_chances"]
        assert first + second == pytest.approx(1)
        assert (first - second) * (totals[0] - totals[1]) >= 0
        assert 0 < first < 1


def test_the_printed_review_has_no_empty_error(service, client):
    table = client.table(players=[{}, {"bot": "easy"}], rules={"target_score": 20})
    table.play()
    printed = run_in_process("review", "-", stdin=table.get("/record").body).stdout
    blamed = [each for each in service.review_of(table)["decisions"] if each["grade"] in BLAMED]
    assert printed.count(" points)") == len(blamed)
    assert "± 0.0" not in printed
    assert "Chance of winning after each hand, Easy bot:" in printed


def test_many_who_ask_for_one_hint_get_the_same(client):
    table = client.table(hints=True, first_dealer=1)
    replies = at_once(lambda _: table.get("/hint", 0), range(8))
    assert {(reply.status, reply.body) for reply in replies} == {(200, replies[0].body)}


def test_a_hint_waits_for_a_compute_worker_but_not_for_ever(redis, monkeypatch):
    with InProcess(redis, GIN_COMPUTE_WORKERS=0) as service:
        table = Client(service.url).table(hints=True, first_dealer=1)
        with monkeypatch.context() as patched:
            patched.setattr("ginrummy.features.tables.hints.LONGEST_WAIT_SECONDS", 0)
            refusal = table.get("/hint", 0)
        assert (refusal.code, refusal.headers["Retry-After"]) == ("hint_not_ready", "1")
        three = Client(service.url).table(players=[{}] * 3, hints=True, first_dealer=2)
        assert three.get("/hint", 0).status == 200
        service.start_compute_worker()
        assert table.get("/hint", 0).status == 200
