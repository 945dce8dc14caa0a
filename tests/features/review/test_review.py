import json
import random

import pytest

from ginrummy.engine.rules import PRESETS
from ginrummy.features.review.lines import MOST_FOR_A_CALLER
from tests.harness.client import Client
from tests.harness.games import GIN, random_options
from tests.harness.in_process import InProcess, run_in_process
from tests.harness.people import at_address, guest

HANDS = GIN["hands"]


def threw_gin_away(client, hands=HANDS):
    deal = {"hands": hands, "upcard": "TC"}
    table = client.table(deals=[deal], first_dealer=1, rules={"max_hands": 1})
    table.move(0, "draw_discard")
    table.move(0, "discard", card="2S")
    table.move(1, "resign")
    return table


def test_a_blunder_is_named_with_the_better_move_and_why(service, client):
    table = threw_gin_away(client)
    took, threw = service.review_of(table)["decisions"]
    assert (took["grade"], took["loss"], threw["grade"]) == ("best", 0, "blunder")
    assert threw["best"] == {"type": "knock", "card": "KD"}
    assert table.events()[threw["event_id"] - 1]["card"] == "2S"
    spanish = service.review_of(table, headers={"Accept-Language": "es"})["decisions"][1]
    assert spanish["reasons"][0]["code"] == threw["reasons"][0]["code"]
    assert spanish["reasons"][0]["text"] != threw["reasons"][0]["text"]


def test_cards_that_a_seat_cannot_see_do_not_change_its_losses(service, client):
    other = [HANDS[0], ["KS", "KH", "KC", "QS", "QD", "QC", "JH", "JD", "JC", "AD"]]
    first, second = (service.review_of(threw_gin_away(client, hands)) for hands in (HANDS, other))
    assert first["decisions"] == second["decisions"]


@pytest.mark.parametrize("seed", range(len(PRESETS)))
def test_every_two_seat_rule_set(service, client, seed):
    options = random_options(random.Random(seed), 2) | {"max_hands": 2}
    table = client.table(
        players=[{}, {"bot": "easy"}], rules={"preset": list(PRESETS)[seed], **options}
    )
    table.play()
    review = service.review_of(table)
    for player in review["players"]:
        own = [each for each in review["decisions"] if each["seat"] == player["seat"]]
        assert len(own) == player["decisions"]
        assert sum(each["loss"] for each in own) == pytest.approx(player["points_lost"], abs=0.05)
        assert all(
            each["grade"] in ("best", "good")
            for each in own
            if each["loss"] < 2 * each["error"] - 0.02
        )


def test_many_who_ask_at_once_and_the_command_get_the_same_review(service, client, tmp_path):
    table = client.table(players=[{}, {"bot": "medium"}], rules={"max_hands": 3})
    table.play()
    waiting = [service.begin(table.get, "/review?wait=60") for _ in range(4)]
    first, others = service.review_of(table), [each.get().json for each in waiting]
    assert others == [first] * 4
    (tmp_path / "game.json").write_bytes(table.get("/record").body)
    assert json.loads(run_in_process("review", "--json", tmp_path / "game.json").stdout) == first
    assert "points lost" in run_in_process("review", tmp_path / "game.json").stdout


def test_what_cannot_be_reviewed(client):
    assert client.table().get("/review").code == "game_not_finished"
    three = client.table(players=[{}, {}, {}])
    three.move(0, "resign"), three.move(1, "resign")
    assert three.get("/review").code == "review_needs_two_seats"
    private = client.table(private=True)
    private.move(0, "resign")
    assert private.get("/review").code == "game_is_private"


def test_it_waits_for_a_worker_and_is_rate_limited(redis):
    with InProcess(redis, GIN_COMPUTE_WORKERS=0, GIN_RATE_LIMIT="2/hour") as service:
        table = threw_gin_away(Client(service.url))
        reply = table.get("/review")
        assert (reply.status, reply["progress"], "Retry-After" in reply.headers) == (202, 0, True)
        assert table.get("/review").status == 429


def test_callers_take_turns_and_a_line_has_an_end(redis):
    with InProcess(redis, GIN_COMPUTE_WORKERS=0, GIN_TRUSTED_PROXIES=1) as service:
        client = Client(service.url, checked=False)
        greedy, modest = guest(client), guest(client)
        tables = [threw_gin_away(client) for _ in range(MOST_FOR_A_CALLER + 2)]
        *waiting, refused = (greedy.get(f"{table.path}/review") for table in tables[1:])
        assert {reply.status for reply in waiting} == {202}
        assert (refused.status, refused.json["params"]) == (429, {"limit": MOST_FOR_A_CALLER})
        assert modest.get(f"{tables[0].path}/review").status == 202

        def jobs():
            return [
                job
                for key in redis.keys("*:review-lines")
                for job in redis.client.zrange(key, 0, -1)
            ]

        service.run_due_work()
        assert len(jobs()) == 1  # an address's guests share a line
        other = at_address(service.url, 1)
        assert other.get(f"{tables[-1].path}/review").status == 202
        service.run_due_work()
        assert len(jobs()) == 2
        service.start_compute_worker()
        for _ in range(4 * MOST_FOR_A_CALLER):
            service.advance(1)
        assert not redis.keys("*:review-lines*")
        assert tables[-2].get("/review").status == 200
