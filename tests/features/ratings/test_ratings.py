import uuid
from collections import Counter

import pytest

from ginrummy.features.ratings.model import Skill
from ginrummy.features.ratings.store import Pool, encode_skill
from tests.harness.client import Client
from tests.harness.in_process import at_once
from tests.harness.people import every_page, guests
from tests.harness.ratings import check_ratings


def rated_games(player, pool="classic"):
    return player.profile()["ratings"].get(pool, {}).get("games", 0)


def test_games_that_end_at_once_are_each_counted_once_in_some_order(service, client):
    star, *rivals = guests(client, 6)
    tables = [
        (star.challenge(rival, rated=True), rival, n % 3 == 0) for n, rival in enumerate(rivals * 4)
    ]
    at_once(lambda game: game[0].move(int(not game[2]), "resign"), tables)
    service.run_due_work()
    assert rated_games(star) == 20
    ranks = {
        table.id: {star.id: int(lost), rival.id: int(not lost)} for table, rival, lost in tables
    }
    ratings = check_ratings(client, [each.id for each in (star, *rivals)], ranks, ceiling=1600)
    own = star.profile()["ratings"]["classic"]
    assert (own["rating"], own["provisional"]) == (pytest.approx(ratings[star.id].mu), False)

    board = every_page(client, "/v1/leaderboards/classic?limit=2", "entries")
    listed = [entry["rating"] for entry in board]
    assert [entry["rank"] for entry in board] == [listed.index(each) + 1 for each in listed]
    assert [entry["rating"] for entry in board] == sorted(
        (entry["rating"] for entry in board), reverse=True
    )
    assert (
        client.get(f"/v1/leaderboards/classic?limit=3&around={board[3]['player_id']}")["entries"]
        == board[2:5]
    )
    assert client.get("/v1/leaderboards/poker").code == "pool_not_found"
    assert client.get(f"/v1/leaderboards/straight?around={star.id}").code == "player_not_found"


def test_four_seats_are_ranked_by_who_lasted_longest(service, client):
    players = guests(client, 4)
    table = players[0].challenge(*players[1:], rated=True)
    for seat in (2, 0, 3):
        table.move(seat, "resign")
    service.run_due_work()
    assert rated_games(players[1], "championship")
    ranks = dict(zip((each.id for each in players), (2, 0, 3, 1), strict=True))
    check_ratings(client, ranks, {table.id: ranks}, "championship", ceiling=1600)


def test_statistics_count_what_the_score_sheet_shows(client):
    north, south = guests(client, 2)
    table = north.challenge(south)
    table.play()
    scores = table.get("/scores").json
    for seat, player in enumerate((north, south)):
        won = [hand["outcome"] for hand in scores["hands"] if hand["winner"] == seat]
        assert player.profile()["stats"] == {
            "games": 1,
            "wins": int(scores["winner"] == seat),
            "hands": len(scores["hands"]),
            "hands_won": len(won),
            "gins": won.count("gin"),
            "undercuts": won.count("undercut"),
        }
        assert player.profile()["ratings"] == {}


@pytest.mark.parametrize(
    ("request_body", "field"),
    [
        ({"players": [{}, {"bot": "easy"}]}, "players"),
        ({"players": [{}, {}]}, "players"),
        ({"rules": {"target_score": 50}}, "rules"),
        ({"hints": True}, "hints"),
    ],
)
def test_what_cannot_be_rated(client, request_body, field):
    [player] = guests(client, 1)
    body = {"players": [{}, {"open": True}], "rated": True, **request_body}
    assert list(player.post("/v1/games", body).json["errors"]) == [field]


def test_a_rated_seat_needs_a_player_and_a_bot_makes_the_game_unrated(service, client):
    [player] = guests(client, 1)
    created = player.post("/v1/games", {"players": [{}, {"open": True}], "rated": True})
    code = {"join_code": created["credentials"][1]["join_code"]}
    assert client.post(f"/v1/games/{created['game']['id']}/join", code).code == "token_required"
    assert "rated" in client.post("/v1/matchmaking", {"rated": True}).json["errors"]
    game = player.post(
        "/v1/matchmaking", {"rated": True, "bot_after_seconds": 1, "pool": str(uuid.uuid4())}
    )["game"]
    assert game["rated"]
    service.advance(1)
    view = player.get(f"/v1/games/{game['id']}")
    assert (view["status"], view["rated"]) == ("playing", False)


def test_a_rated_quick_match_prefers_a_near_rating_and_widens(service):
    strong, also_strong, weak, also_weak = players = guests(Client(service.url, checked=False), 4)
    for winner, loser in [(strong, weak), (also_strong, also_weak)] * 30:
        winner.challenge(loser, rated=True).move(1, "resign")
    service.run_due_work()
    assert [rated_games(each) for each in players] == [30] * 4

    def ask(player, pool):
        return player.post("/v1/matchmaking", {"rated": True, "pool": pool})["game"]["id"]

    first, second = ask(strong, "a"), ask(weak, "a")
    assert (ask(also_weak, "a"), ask(also_strong, "a")) == (second, first) != (first, first)

    older, newer = ask(strong, "b"), ask(weak, "b")
    assert older != newer
    service.advance(20)
    service.run_due_work()
    assert weak.get(f"/v1/games/{newer}")["moved_to"]
    assert weak.get(f"/v1/games/{older}")["you"]
    assert (weak.get(f"/v1/games/{newer}")["moved_to"], ask(weak, "b")) == (older, older)


def test_of_two_who_widen_toward_one_seat_the_other_goes_on_waiting(service, redis):
    client, waiting = Client(service.url, checked=False), []
    for pool in map(str, range(20)):
        for player, rating in zip(guests(client, 3), (1500, 1100, 1900), strict=True):
            redis.client.hset(
                Pool(None, None, "classic").boards(1).skills, player.id, encode_skill(Skill(rating))
            )
            reply = player.post("/v1/matchmaking", {"rated": True, "pool": pool})
            waiting.append((player, f"/v1/games/{reply['game']['id']}"))
    service.advance(6)

    def outcome(player, path):
        view = player.get(path).json
        if view["moved_to"]:
            return "seated" if player.get(f"/v1/games/{view['moved_to']}")["you"] else "stranded"
        return view["status"]

    outcomes = Counter(outcome(*each) for each in waiting)
    assert outcomes == {"playing": 20, "seated": 20, "waiting": 20}
