"""Lessons, and trying a decision again."""

from itertools import product

from ginrummy import Game
from tests.harness.events import Event
from tests.harness.people import guest


def test_every_lesson_plays_by_each_allowed_move_and_ends_as_its_text_says(apps):
    learner = apps.guest()  # with no key, who may not otherwise choose the deals
    lessons = apps.nobody.get("/v1/lessons")["lessons"]
    spanish = apps.nobody.get("/v1/lessons", headers={"Accept-Language": "es"})["lessons"]
    assert len(lessons) == 8
    for lesson, translated in zip(lessons, spanish, strict=True):
        for moves in product(*(step["moves"] for step in lesson["steps"])):
            table = learner.client.table(**lesson["game"])
            for step, move in zip(lesson["steps"], moves, strict=True):
                assert table.move(step["seat"], **move).status == 200
            view = table.view(0)
            if hand := view["last_hand"]:
                points = view["players"][0]["score"]
                assert (hand["winner"], f" {points} points" in lesson["ending"]) == (0, True)
            else:
                points = view["you"]["deadwood_points"]
                assert (
                    f"{points} deadwood" in lesson["ending"] or f"to {points}." in lesson["ending"]
                )
            assert str(points) in translated["ending"] != lesson["ending"]
    own = {**lessons[0]["game"], "deals": [{**lessons[0]["game"]["deals"][0], "stock": ["AC"]}]}
    assert learner.post("/v1/games", own).code == "not_allowed"


def again(caller, table, event_id, **more):
    return caller.post("/v1/games", {"from": {"game_id": table.id, "event_id": event_id}, **more})


def test_each_decision_can_be_tried_again_from_the_same_position(service, client):
    player = guest(client)
    table = client.table(
        players=[{}, {"bot": "medium"}], rules={"preset": "oklahoma", "max_hands": 2}
    )
    table.play()
    review = service.review_of(table)
    by_id = {each["event_id"]: each for each in review["decisions"]}
    for decision in [*review["decisions"][::5], review["decisions"][-1]]:
        game = again(player, table, decision["event_id"])["game"]
        seat = decision["seat"]
        assert (game["turn"], game["you"]["seat"], game["preset_deals"]) == (seat, seat, True)
        seen = game["you"]["cards"], game["discard_pile"], game["stock_count"]
        assert seen == (decision["cards"], decision["discard_pile"], decision["stock_count"])
        events = player.table(game["id"]).events(seat)
        took = [e["card"] for e in events if e["type"] == "drew_discard" and e["seat"] != seat]
        gone = {*decision["cards"], *decision["discard_pile"]}
        assert set(took) - gone == set(decision["opponent_took"])
    practice = player.table(game["id"])
    assert practice.play()["end_reason"] in ("max_hands", "target_score")
    assert Game.from_record(practice.get("/record").json).turn is None
    for seat, worst in enumerate(review["worst"]):
        blamed = [
            d["loss"]
            for d in by_id.values()
            if d["seat"] == seat and d["grade"] not in ("best", "good")
        ]
        assert [by_id[id]["loss"] for id in worst] == sorted(blamed, reverse=True)[:5]


def test_what_cannot_be_tried_again(service, client):
    north, south = guest(client), guest(client)
    table = north.challenge(south, private=True, first_dealer=1)
    for seat, type in ((0, "pass"), (1, "pass"), (0, "draw_stock")):
        table.move(seat, type)
    assert again(north, table, 3).code == "game_not_finished"
    table.move(1, "resign")
    assert again(guest(client), table, 3).code == "game_is_private"
    codes = [again(north, table, id).code for id in (*range(1, 9), 10**9)]
    assert codes == ["invalid_request"] * 2 + [None] * 2 + ["invalid_request"] * 5
    master = again(south, table, 4, players=[{}, {"bot": "master"}])["game"]
    assert (master["private"], master["players"][0]["bot"]) == (True, "master")
    for more in ({"first_dealer": 0}, {"players": [{}, {}]}, {"rated": True}):
        assert again(north, table, 3, **more).status == 422

    contest = Event(
        north.client, [north], format="same_deals", hands=1, ends_at=service.in_seconds(600)
    )
    (sealed := north.table(contest.entries[0]["game"]["id"])).play()
    assert 400 <= again(north, sealed, 2).status < 500
