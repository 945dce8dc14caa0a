import random

import pytest

from ginrummy import Game
from ginrummy.bots import LEVELS
from ginrummy.engine.rules import PRESETS
from ginrummy.toolkit.arena import Contest, play_round
from tests.harness.client import Client
from tests.harness.games import random_options
from tests.harness.in_process import InProcess

master = LEVELS["master"]


def masters_move(game):
    return master(game.view(game.turn), game.events(game.turn, whole_game=True))


@pytest.mark.parametrize("seed", range(14))
def test_it_plays_legally_under_any_two_seat_rules(seed):
    options = random_options(random.Random(seed), 2) | {"max_hands": 2}
    game = Game(list(PRESETS)[seed % len(PRESETS)], seed=str(seed), **options)
    while game.turn is not None:
        move = masters_move(game)
        assert move in game.view(game.turn).legal_moves
        game.play(move)


def test_cards_that_it_cannot_see_do_not_change_its_move():
    game, changed = Game("tournament", seed="hidden", max_hands=3), 0
    while (seat := game.turn) is not None:
        fork = game.resample(seat, "other cards")
        changed += fork.view(1 - seat).you.cards != game.view(1 - seat).you.cards
        assert masters_move(fork) == masters_move(game)
        game.play(masters_move(game))
    assert changed > 30


def test_earlier_hands_change_some_of_its_moves():
    game, differences = Game("tournament", seed="habits", target_score=400), 0
    while (seat := game.turn) is not None:
        move = masters_move(game) if seat else LEVELS["medium"](game.view(seat), [])
        differences += seat and move != master(game.view(seat), game.events(seat))
        game.play(move)
    assert differences


@pytest.mark.large_sample
def test_it_is_in_the_arena():
    assert sum(play_round(Contest(("master", "easy")), n).wins[0] for n in range(6)) > 6


def test_its_moves_arrive_as_events_and_are_the_librarys(service, client):
    table = client.table(players=[{}, {"bot": "master"}], rules={"max_hands": 1}, first_dealer=1)
    assert [event["type"] for event in table.move(0, "pass")["events"]] == ["passed"]
    while table.play()["status"] != "finished":
        service.run_due_work()
    record = table.get("/record").json
    own = [index for index, move in enumerate(record["moves"]) if move["seat"] == 1]
    for index in own:
        move, played = masters_move(Game.from_record(record, index)), record["moves"][index]
        assert (move.type, move.card) == (played["type"], move.card and played["card"])
    assert own


def test_with_no_compute_worker_the_expert_moves_until_one_is_started(redis):
    with InProcess(redis, GIN_COMPUTE_WORKERS=0) as service:
        table = Client(service.url).table(players=[{}, {"bot": "master"}], first_dealer=0)
        service.advance(15)
        assert table.view()["turn"] == 0
        assert service.metric("gin_bot_fallbacks_total") == 1


def test_more_seats_are_refused(client):
    reply = client.post("/v1/games", {"players": [{}, {}, {"bot": "master"}]})
    assert (reply.status, list(reply.json["errors"])) == (422, ["players.2.bot"])
