import uuid

import pytest

from tests.harness.client import Client, Table, choose_move
from tests.harness.people import every_page, guests

FORFEIT = {"turn_seconds": 1, "on_timeout": "forfeit"}


def rating(player, games=1):
    player.url.service.run_due_work()
    found = player.profile()["ratings"]["classic"]
    assert found["games"] >= games
    return found["rating"]


def table_of(game_id, *players):
    seats = [each.get(f"/v1/games/{game_id}")["you"]["seat"] for each in players]
    tokens = [{"seat": n, "token": each.token} for n, each in zip(seats, players, strict=True)]
    return Table(players[0].client, game_id, tokens)


def throw(table, hands):
    """Seat 1 gives up, at once or after some whole hands."""
    while (view := table.view(0))["hand_number"] <= hands and view["status"] == "playing":
        seat = view["turn"]
        view = table.view(seat)
        moves = [each for each in view["legal_moves"] if each["type"] in ("draw_stock", "pass")]
        shed = {"type": "discard", "card": view["you"].get("drawn")}
        table.move(seat, **(choose_move(view) if seat == 0 else moves[0] if moves else shed))
    table.move(1, "resign")


def by_challenge(cheat, puppet):
    return cheat.challenge(puppet, rated=True)


def by_code(cheat, puppet):
    created = cheat.post("/v1/games", {"players": [{}, {"open": True}], "rated": True})
    code = {"join_code": created["credentials"][1]["join_code"]}
    return table_of(
        puppet.post(f"/v1/games/{created['game']['id']}/join", code)["game"]["id"], cheat, puppet
    )


def by_rematch(cheat, puppet):
    throw(first := by_challenge(cheat, puppet), 0)
    replies = [each.post(f"{first.path}/rematch") for each in (cheat, puppet)]
    return table_of(replies[0]["game"]["id"], cheat, puppet)


def by_queue(**terms):
    def meet(cheat, puppet):
        ids = [
            each.post("/v1/matchmaking", {"rated": True, **terms})["game"]["id"]
            for each in (cheat, puppet)
        ]
        return table_of(ids[0], cheat, puppet)

    return meet


@pytest.mark.large_sample
def test_two_hundred_guests_cannot_lift_one_person_above_the_ceiling(service):
    cheat, *puppets = guests(Client(service.url, checked=False), 201)
    ways = [
        by_challenge,
        by_code,
        by_rematch,
        by_queue(pool="mine"),
        by_queue(clock={"turn_seconds": 777}),
    ]
    for number, puppet in enumerate(puppets):
        throw(ways[number % 5](cheat, puppet), hands=int(number % 40 < 5))
    assert rating(cheat, games=240) == 1600
    assert max(map(rating, puppets)) < 1500

    [resigner, loser] = guests(Client(service.url, checked=False), 2)
    throw(by_queue()(cheat, resigner), hands=0)
    assert rating(cheat, games=241) == 1600
    throw(by_queue()(cheat, loser), hands=1)
    assert rating(cheat, games=242) > 1600


def test_a_game_of_the_apps_key_is_never_cheap_and_the_ceiling_can_be_turned_off(apps):
    star = apps.guest()
    for _ in range(8):
        apps.shop.table(
            players=[{"player_id": star.id}, {"player_id": apps.guest().id}], rated=True
        ).move(1, "resign")
    member, *others = (apps.user(str(uuid.uuid4()), via=apps.club) for _ in range(9))
    for other in others:
        member.challenge(other, rated=True).move(1, "resign")
    assert rating(star, 8) == rating(member, 8) > 1600


def test_a_result_and_the_view_say_how_the_ratings_changed(apps):
    north, south = apps.guest(), apps.guest()
    (table := north.challenge(south, rated=True)).move(1, "resign")
    changes = [rating(north) - 1500, rating(south) - 1500]
    apps.service.run_due_work()
    [result] = [
        r for r in every_page(apps.shop, "/v1/results", "results") if r["game_id"] == table.id
    ]
    apps.service.run_due_work()
    [told] = [
        m["data"] for m in apps.receiver.news("game_ended") if m["data"]["game_id"] == table.id
    ]
    view = table.view()
    for each in (result, told, view):
        assert [seat["rating_change"] for seat in each["players"]] == pytest.approx(changes)


def test_a_game_with_preset_deals_is_marked_and_left_out_of_statistics(apps):
    player, hands = apps.guest(), [[rank + suit for rank in "A23456789T"] for suit in "SH"]
    request = {
        "players": [{}, {"bot": "easy"}],
        "deals": [{"hands": hands, "upcard": "KD"}],
        "first_dealer": 1,
    }
    player.resign(game_id := player.post("/v1/games", request)["game"]["id"])
    apps.service.run_due_work()
    [result] = [
        r for r in every_page(apps.shop, "/v1/results", "results") if r["game_id"] == game_id
    ]
    assert (result["preset_deals"], [seat["bot"] for seat in result["players"]]) == (
        True,
        [None, "easy"],
    )
    assert (player.games()[0]["status"], player.profile()["stats"]["games"]) == ("finished", 0)


def test_guests_are_kept_out_of_rated_games_where_the_app_says_so(apps):
    guest, member = apps.guest(app="club"), apps.user(str(uuid.uuid4()), via=apps.club)
    created = member.post("/v1/games", {"players": [{}, {"open": True}], "rated": True})
    cup = apps.club.post("/v1/tournaments", {"name": "Cup", "format": "swiss", "rated": True})
    replies = [
        guest.post("/v1/games", {"players": [{}, {"open": True}], "rated": True}),
        member.post("/v1/games", {"players": [{}, {"player_id": guest.id}], "rated": True}),
        guest.post(
            f"/v1/games/{created['game']['id']}/join",
            {"join_code": created["credentials"][1]["join_code"]},
        ),
        guest.post("/v1/matchmaking", {"rated": True}),
        guest.post(f"/v1/tournaments/{cup['id']}/entries"),
    ]
    assert [(each.status, "signed in" in each.json["detail"]) for each in replies] == [
        (403, True)
    ] * 5
    assert guest.challenge(member).view()["status"] == "playing"


@pytest.mark.parametrize("is_opened", [False, True])
def test_a_game_that_nobody_opened_changes_no_rating(apps, is_opened):
    players = [apps.guest(), apps.guest()]
    seats = [{"player_id": each.id} for each in players]
    table = apps.shop.table(
        players=seats, rated=True, first_dealer=1, clock=FORFEIT | {"turn_seconds": 2}
    )
    if is_opened:
        assert players[1].get(table.path)["version"] == apps.shop.get(table.path)["version"] == 1
    apps.service.advance(2)
    apps.service.run_due_work()
    [result] = [
        r for r in every_page(apps.shop, "/v1/results", "results") if r["game_id"] == table.id
    ]
    assert (result["reason"], result["players"][1]["rating_change"] is not None) == (
        "forfeit",
        is_opened,
    )
    assert [bool(each.profile()["ratings"]) for each in players] == [is_opened] * 2


def test_equal_ratings_share_a_rank_across_pages_and_settled_players_have_their_own(client):
    winners, losers, veterans = guests(client, 3), guests(client, 3), guests(client, 2)
    for winner, loser in zip(winners, losers, strict=True):
        winner.challenge(loser, rated=True).move(1, "resign")
    assert [rating(each) > 1500 for each in winners] == [True] * 3
    board = every_page(client, "/v1/leaderboards/classic?limit=2", "entries")
    assert [entry["rank"] for entry in board] == [1, 1, 1, 4, 4, 4]
    assert board == client.get("/v1/leaderboards/classic")["entries"]
    for _ in range(20):
        veterans[0].challenge(veterans[1], rated=True).move(1, "resign")
    rating(veterans[1], 20)
    settled = client.get("/v1/leaderboards/classic?provisional=false")["entries"]
    assert [(each["rank"], each["player_id"]) for each in settled] == [
        (1, veterans[0].id),
        (2, veterans[1].id),
    ]
