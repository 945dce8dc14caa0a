import pytest

from ginrummy import BOTS, Game, Move
from ginrummy.engine.cards import DECK
from ginrummy.engine.rules import PRESETS

HAND = ["AS", "2S", "3S", "4S", "KC", "KD", "KH", "KS", "7D", "8D"]


def test_presets_are_listed(client):
    presets = {preset["name"]: preset for preset in client.get("/v1/rules")["presets"]}
    assert list(presets) == list(PRESETS)
    assert (presets["championship"]["seats"], presets["straight"]["options"]["knock_limit"]) == (
        [2, 3, 4],
        0,
    )


def test_bots_answer_in_the_reply(client):
    table = client.table(players=[{}, {"bot": "expert"}, {"bot": "medium"}], first_dealer=0)
    assert (list(table.tokens), table.view()["turn"]) == ([0], 0)
    reply = table.move(
        0, "discard", card=table.move(0, "draw_discard")["game"]["legal_moves"][0]["card"]
    )
    assert reply["game"]["turn"] == 0
    assert 1 in {event.get("seat") for event in reply["events"]}


def test_bots_alone_finish_in_the_background(service, client):
    table = client.table(players=[{}, {"bot": "expert"}, {"bot": "easy"}])
    assert [event["type"] for event in table.move(0, "resign")["events"]][-1] == "hand_dealt"
    service.run_due_work()
    assert table.view()["winner"] in (1, 2)


def test_a_game_can_be_played_on_hints_alone(client):
    table = client.table(players=[{}, {"bot": "easy"}], rules={"max_hands": 2})
    while (hint := table.get("/hint", 0)).status == 200:
        assert table.move(0, **hint["move"]).status == 200
    assert hint.code == "game_finished"


def test_hints_between_people_must_be_asked_for(client):
    assert client.table().get("/hint", 0).code == "hints_disabled"
    table = client.table(hints=True, first_dealer=1)
    assert (table.get("/hint", 0).status, table.get("/hint", 1).code) == (200, "not_your_turn")


def test_analysis_by_hand_size(client):
    def analyse(cards, **rules):
        return client.post("/v1/analysis", {"cards": cards, "rules": rules}).json

    assert analyse(["10♥"]) == {"melds": [], "deadwood": ["TH"], "deadwood_points": 10}
    assert analyse(HAND)["gin_cards"] == ["6D", "9D"]
    assert analyse(HAND[:7], hand_size=7)["deadwood_points"] == 0
    drawn = analyse([*HAND, "2H"])
    assert drawn["discards"][:2] == [
        {"card": "8D", "deadwood_points": 9, "can_knock": True},
        {"card": "7D", "deadwood_points": 10, "can_knock": False},
    ]
    assert analyse([*HAND, "6D"], big_gin_bonus=31)["can_big_gin"]
    assert not analyse([*HAND, "6D"])["can_big_gin"]


@pytest.mark.parametrize(
    ("cards", "named"),
    [
        (["AS", "ace of spades"], "once: AS"),
        (["AS", "1S"], "'1S'"),
        (DECK[:13], "QC KC"),
        ([], "1 to"),
    ],
)
def test_analysis_names_the_cards_at_fault(client, cards, named):
    reply = client.post("/v1/analysis", {"cards": cards})
    assert reply.status == 422
    assert named in reply.json["detail"]


def test_the_expert_plays_from_the_whole_hands_history(client):
    """Each of its moves is the one that the library's expert makes from the same events."""
    table, needed_history = client.table(players=[{}, {"bot": "expert"}]), 0
    table.play()
    record = table.get("/record").json
    game = Game.from_record(record, 0)
    for made in record["moves"]:
        move = Move(made["type"], None if made["type"].startswith("draw") else made.get("card"))
        if made["seat"] == 1:
            assert BOTS["expert"](game.view(1), game.events(1)) == move
            needed_history += BOTS["expert"](game.view(1), []) != move
        game.play(move)
    assert needed_history
