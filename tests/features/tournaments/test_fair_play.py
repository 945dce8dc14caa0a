import uuid

from tests.harness.events import Event
from tests.harness.people import guests

SHORT_CLOCK = {"turn_seconds": 3, "on_timeout": "forfeit"}


def standings(event, *fields):
    return [tuple(each[name] for name in fields) for each in event.get("/standings")["standings"]]


def come(player, game):
    table = player.table(game["id"])
    if (view := table.view())["legal_moves"]:
        table.move(view["turn"], "pass")


def test_eight_players_play_all_seven_rounds_and_start_with_top_against_bottom(client):
    players = guests(client, 8)
    swiss, met = Event(players[0], players, format="swiss", rounds=7), set()
    swiss.start()
    assert [game["player_ids"] for game in swiss.games(1)] == [
        [players[n].id, players[n + 4].id] for n in range(4)
    ]
    for round in range(1, 8):
        for place, game in enumerate(swiss.games(round)):
            met.add(frozenset(game["player_ids"]))
            swiss.players[game["player_ids"][(round * place) % 3 % 2]].resign(game["id"])
    assert (swiss.when("finished")["rounds"], len(met)) == (7, 28)


def test_a_no_show_ranks_below_one_who_played_and_waits_until_they_ask(service, client):
    players = guests(client, 6)
    swiss = Event(players[0], players, format="swiss", rounds=3, rated=True, clock=SHORT_CLOCK)
    swiss.start()
    played, half_empty, empty = swiss.games(1)
    players[3].resign(played["id"])
    come(players[1], half_empty)
    service.advance(3)
    [second] = swiss.games(2)
    assert second["player_ids"] == [players[0].id, players[1].id]
    lines = {id: rest for id, *rest in standings(swiss, "player_id", "rank", "points", "paused")}
    assert [lines[players[n].id][1:] for n in (2, 4, 5)] == [[0, True]] * 3
    assert lines[players[3].id][0] < min(lines[players[n].id][0] for n in (2, 4, 5))
    assert client.get(f"/v1/games/{empty['id']}")["winner"] is None
    assert players[2].profile()["ratings"] == players[5].profile()["ratings"] == {}

    assert not players[5].post(f"{swiss.path}/entries")["tournament"]["you"]["paused"]
    players[1].resign(second["id"])
    paired = {id for game in swiss.games(3) for id in game["player_ids"]}
    assert paired == {players[n].id for n in (0, 1, 3, 5)}
    assert swiss.get("/standings")["tie_breaks"] == ["no_shows", "opponents_points", "margin"]


def test_in_a_knockout_neither_goes_on_if_neither_came(service, client):
    players = guests(client, 4)
    cup = Event(players[0], players, format="knockout", clock=SHORT_CLOCK)
    cup.start()
    players[2].resign(cup.games(1)[1]["id"])
    service.advance(3)
    assert cup.when("finished")["winner_id"] == players[1].id
    assert standings(cup, "rank", "out") == [(1, False), (2, True), (3, True), (3, True)]


def test_first_place_is_the_winner_after_a_withdrawal_and_after_an_erasure(service, client):
    players = guests(client, 4)
    swiss = Event(players[0], players, format="swiss", rounds=2)
    swiss.start()
    for game in swiss.games(1):
        swiss.players[game["player_ids"][1]].resign(game["id"])
    top, bottom = swiss.games(2)
    players[1].resign(top["id"])
    players[0].call("DELETE", f"{swiss.path}/entries/me")
    players[3].resign(bottom["id"])
    view = swiss.when("finished")
    assert [id for rank, id in standings(swiss, "rank", "player_id") if rank == 1] == view[
        "winner_ids"
    ]
    assert standings(swiss, "rank", "player_id")[-1] == (4, players[0].id)
    swiss.players[view["winner_ids"][0]].call("DELETE", "/v1/players/me")
    service.run_due_work()
    first, _, _ = standings(swiss, "rank", "player_id")
    assert first == (1, swiss.get()["winner_id"])


def test_equal_scores_in_a_contest_share_a_place_and_the_unfinished_have_none(service, client):
    players = guests(client, 4)
    contest = Event(
        players[0],
        players,
        format="same_deals",
        hands=1,
        bot="medium",
        ends_at=service.in_seconds(6),
    )
    assert contest.entries[0]["game"]["contest"] == {
        "hands": 1,
        "closes_at": contest.get()["ends_at"],
    }
    players[3].resign(contest.entries[3]["game"]["id"])
    for player, entry in zip(players[:2], contest.entries, strict=False):
        player.table(entry["game"]["id"]).play()
    service.run_due_work()
    assert standings(contest, "rank", "place") == [(1, 1), (1, 1), (3, None), (3, None)]
    service.advance(6)
    view = contest.when("finished")
    assert (view["winner_id"], set(view["winner_ids"])) == (None, {each.id for each in players[:2]})


def test_an_identity_has_one_attempt_even_across_an_erasure(apps):
    subject = str(uuid.uuid4())
    first = apps.user(subject)
    contest = Event(
        apps.shop,
        [first],
        format="same_deals",
        signed_in_only=True,
        ends_at=apps.service.in_seconds(600),
    )
    first.call("DELETE", "/v1/players/me")
    again = apps.user(subject)
    assert again.id != first.id
    assert again.post(f"{contest.path}/entries").code == "already_attempted"
    assert apps.user(str(uuid.uuid4())).post(f"{contest.path}/entries").status == 200
    assert apps.store.keys("*:attempts")
    apps.shop.call("DELETE", contest.path)
    apps.service.run_due_work()
    assert not apps.store.keys("*:attempts")


def test_players_make_unlisted_tournaments_where_the_app_allows_it(apps):
    maker, cousin, stranger = (apps.guest(app="club") for _ in range(3))
    family = Event(maker, [cousin], format="knockout")
    assert (family.get()["unlisted"], family.get()["max_players"]) == (True, 256)
    assert stranger.get("/v1/tournaments")["tournaments"] == []
    own = [
        [each["id"] for each in who.get("/v1/tournaments?mine=true")["tournaments"]]
        for who in (maker, cousin, stranger)
    ]
    assert own == [[family.get()["id"]]] * 2 + [[]]
    maker.post(f"{family.path}/entries")
    assert (cousin.post(f"{family.path}/start").code, family.start().status) == ("not_allowed", 200)
    cousin.resign(family.games(1)[0]["id"])
    assert family.when("finished")["winner_id"] == maker.id


def test_a_days_deal_can_be_read_by_its_date(client, service):
    [player] = guests(client, 1)
    today = player.get("/v1/tournaments/daily").json
    service.advance(86400)
    assert player.get(f"/v1/tournaments/daily-{today['date']}")["id"] == today["id"]
    assert player.get("/v1/tournaments/daily")["date"] > today["date"]
    for day in ("2001-01-01", "2199-01-01", "yesterday"):
        assert player.get(f"/v1/tournaments/daily-{day}").code == "tournament_not_found"
