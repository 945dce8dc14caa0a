import uuid

import pytest

from tests.harness.client import choose_move
from tests.harness.events import Event
from tests.harness.games import cards_named_in
from tests.harness.in_process import verifies
from tests.harness.people import guests


def test_a_swiss_runs_to_its_winner_and_is_shortened_to_fit(service, client):
    players = guests(client, 3)
    swiss = Event(players[0], players * 2, format="swiss", rounds=9, rated=True)
    assert (swiss.get()["entrants"], swiss.get()["clock"]["turn_seconds"]) == (3, 60)
    assert (
        players[1].post(f"{swiss.path}/start").code,
        swiss.start().status,
        swiss.start().status,
    ) == ("not_allowed", 200, 200)
    assert guests(client, 1)[0].post(f"{swiss.path}/entries").code == "entries_closed"
    for round in (1, 2, 3):
        [game] = swiss.games(round)
        loser = max((swiss.players[id] for id in game["player_ids"]), key=players.index)
        assert ("game_started", game["id"]) in loser.notices()
        assert loser.get(swiss.path)["you"]["game_id"] == game["id"]
        loser.resign(game["id"])
    view = swiss.when("finished")
    assert (view["winner_id"], view["rounds"], view["note"]["code"]) == (
        players[0].id,
        3,
        "tournament.shortened",
    )
    assert [
        (each["player_id"], each["points"], each["byes"])
        for each in swiss.get("/standings")["standings"]
    ] == [(player.id, points, 1) for player, points in zip(players, (3, 2, 1), strict=True)]
    assert loser.post(f"/v1/games/{game['id']}/rematch").code == "not_allowed"
    service.run_due_work()
    assert players[0].profile()["ratings"]["classic"]["games"] == 2
    service.run_due_work()
    assert view["id"] in [
        each["id"] for each in loser.get("/v1/tournaments?status=finished&mine=true")["tournaments"]
    ]


def test_a_knockout_is_seeded_by_rating_and_survives_aborts_withdrawals_and_erasures(apps):
    *others, best = players = [apps.guest() for _ in range(5)]
    best.challenge(others[0], rated=True).move(1, "resign")
    apps.service.run_due_work()
    assert best.profile()["ratings"]
    cup = Event(apps.shop, players, format="knockout")
    cup.start()
    [first] = cup.games(1)
    assert first["player_ids"] == [others[3].id, others[0].id]  # the two lowest seeds
    apps.shop.post(f"/v1/games/{first['id']}/abort")  # so the better seed goes through
    top, bottom = cup.games(2)
    assert (top["player_ids"], bottom["player_ids"]) == (
        [best.id, others[3].id],
        [others[1].id, others[2].id],
    )
    others[1].call("DELETE", "/v1/players/me")
    best.call("DELETE", f"{cup.path}/entries/me")
    [final] = cup.games(3)
    others[2].resign(final["id"])
    assert cup.when("finished")["winner_id"] == others[3].id
    assert [
        (each["rank"], each["player_id"], each["withdrawn"])
        for each in cup.get("/standings")["standings"]
    ] == [
        *(
            (1, others[3].id, False),
            (2, others[2].id, False),
            (3, best.id, True),
            (4, others[0].id, False),
        )
    ]


def test_it_starts_by_itself_or_is_cancelled_for_too_few(service, client):
    players = guests(client, 3)
    enough, lonely = (
        Event(players[0], each, format="knockout", starts_at=service.in_seconds(2), max_players=2)
        for each in (players, players[:2])
    )
    assert enough.entries[2].code == "tournament_full"
    players[1].call("DELETE", f"{lonely.path}/entries/me")
    assert lonely.start().code == "too_few_entrants"
    service.advance(2)
    assert "has 1" in lonely.when("cancelled")["note"]["text"]
    [game] = enough.games(1)
    assert players[0].call("DELETE", enough.path).status == 204
    service.run_due_work()
    assert client.get(f"/v1/games/{game['id']}")["end_reason"] == "aborted"
    assert enough.start().code == "tournament_over"


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"format": "swiss", "rounds": 4, "max_players": 4}, "rounds"),
        ({"format": "swiss", "max_players": 4097}, "max_players"),
        ({"format": "swiss", "rules": {"seats": 3}}, "rules.seats"),
        ({"format": "swiss", "rated": True, "rules": {"gin_bonus": 1}}, "rules"),
        ({"format": "knockout", "rounds": 2}, "rounds"),
        ({"format": "knockout", "starts_at": "2030-01-01T12:00:00"}, "starts_at"),
        ({"format": "same_deals"}, "ends_at"),
        (
            {
                "format": "same_deals",
                "starts_at": "2100-01-03T12:00:00Z",
                "ends_at": "2100-01-02T12:00:00Z",
            },
            "ends_at",
        ),
    ],
    ids=range(8),
)
def test_what_cannot_be_played_is_refused(client, fields, field):
    assert list(
        guests(client, 1)[0].post("/v1/tournaments", {"name": "x", **fields}).json["errors"]
    ) == [field]


def test_a_repeat_makes_one_tournament(apps):
    body, key = {"name": "x", "format": "swiss"}, str(uuid.uuid4())
    assert len({apps.shop.post("/v1/tournaments", body, key=key)["id"] for _ in range(2)}) == 1


def stall(view):
    """Never knock, and shed what was drawn."""
    return (
        {"type": "discard", "card": view["you"]["drawn"]}
        if view["phase"] == "discard"
        else choose_move(view)
    )


def play(table, choose):
    while (view := table.view(0))["status"] == "playing":
        table.move(0, **choose(view))


def test_entrants_hold_the_same_cards_in_every_hand_also_after_a_dead_one(service, client):
    players = guests(client, 2)
    rules = {"max_turns": 14}
    for _ in range(40):  # until the two games differ in which hands die
        contest = Event(
            players[0],
            players,
            format="same_deals",
            hands=4,
            bot="medium",
            rules=rules,
            ends_at=service.in_seconds(600),
        )
        logs = []
        for player, entry, choose in zip(
            players, contest.entries, (choose_move, stall), strict=True
        ):
            play(table := player.table(entry["game"]["id"]), choose)
            logs.append(table.events(0))
        dealt = [
            [(e["dealer"], e["upcard"], e["cards"]) for e in log if e["type"] == "hand_dealt"]
            for log in logs
        ]
        assert dealt[0] == dealt[1]
        assert len(dealt[0]) == 4
        dead = [
            [e["result"]["outcome"] == "dead" for e in log if e["type"] == "hand_ended"][:3]
            for log in logs
        ]
        if dead[0] != dead[1]:
            return
    pytest.fail("No dead hand set the games apart.")


def test_nothing_shows_a_contests_cards_before_its_close(apps):
    early, quitter, late, spy = (apps.user(f"entrant {n}") for n in range(4))
    contest = Event(
        apps.shop,
        [early, quitter, late],
        format="same_deals",
        hands=1,
        bot="easy",
        ends_at=apps.service.in_seconds(600),
        signed_in_only=True,
    )
    assert apps.guest().post(f"{contest.path}/entries").code == "not_allowed"
    table, given_up, unfinished = (
        each.table(entry["game"]["id"])
        for each, entry in zip((early, quitter, late), contest.entries, strict=True)
    )
    assert table.get("/hint", 0).code == "hints_disabled"
    play(table, choose_move)
    given_up.move(0, "resign")
    assert quitter.post(f"{contest.path}/entries")["game"]["id"] == given_up.id

    for outsider in (apps.nobody, apps.shop, spy, late):
        for suffix in ("", "/events", "/stream", "/scores", "/record", "/review"):
            assert outsider.get(table.path + suffix).code == "game_is_sealed"
    assert table.get("/record").code == table.get("/review").code == "game_is_sealed"
    assert (
        apps.shop.post(f"{table.path}/seats/0/token").code
        == apps.shop.post(f"{unfinished.path}/abort").code
        == "game_is_sealed"
    )
    assert early.post(f"{table.path}/rematch").code == "not_allowed"
    apps.service.send_all_webhooks()
    assert any(m["data"]["game_id"] == table.id for m in apps.receiver.news("game_ended"))
    told = [
        apps.receiver.news(),
        apps.shop.get("/v1/results").json,
        contest.get("/games"),
        contest.get("/standings"),
    ]
    assert not cards_named_in(str(told))

    apps.service.advance(600)
    assert contest.when("finished")["winner_id"] == early.id
    totals = apps.nobody.get(f"{table.path}/scores")["totals"]
    assert [each["points"] for each in contest.get("/standings")["standings"]] == [
        totals[0] - totals[1],
        None,
        None,
    ]
    assert (unfinished.view()["end_reason"], spy.post(f"{contest.path}/entries").code) == (
        "aborted",
        "entries_closed",
    )
    assert verifies(apps.nobody.get(f"{table.path}/record"))


def test_the_daily_deal_makes_itself_for_each_app_and_day(apps):
    north, south = apps.guest(), apps.guest()
    first, second = (each.post("/v1/tournaments/daily/entries").json for each in (north, south))
    assert first["game"]["you"] == second["game"]["you"]
    assert north.call("DELETE", "/v1/tournaments/daily").code == "not_allowed"
    apps.service.advance(86400)
    tomorrow = north.post("/v1/tournaments/daily/entries").json
    assert tomorrow["tournament"]["id"] != first["tournament"]["id"]
    assert tomorrow["game"]["you"] != first["game"]["you"]
    assert (
        apps.shop.get("/v1/tournaments/daily")["id"]
        != apps.rival.get("/v1/tournaments/daily")["id"]
    )
