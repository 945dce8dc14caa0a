import uuid

from tests.harness.people import guest


def bot(client, **fields):
    return guest(client, "Bot", automated=True, **fields)


def ids(reply, field):
    return {each.get("player_id") or each["id"] for each in reply[field]}


def test_it_shows_wherever_the_player_does_and_a_challenge_is_not_rated(client):
    program, person = bot(client), guest(client)
    table = person.challenge(program, rated=True)
    program.befriend(person)
    assert (table.view()["rated"], program.profile()["automated"]) == (False, True)
    for seats in (table.view()["players"], person.games()[0]["players"]):
        assert [seat["automated"] for seat in seats] == [False, True]
    assert person.get("/v1/players/me/friends")["friends"][0]["automated"]
    assert person.get("/v1/players/me/inbox")["notices"][0]["other"]["automated"]
    assert program.call("PATCH", "/v1/players/me", {"automated": False}).status == 422
    invited = person.client.table(players=[{"player_id": "me"}, {"open": True}], rated=True)
    assert (
        program.post(f"{invited.path}/join", {"join_code": invited.codes[1]}).code == "not_allowed"
    )


def test_programs_have_their_own_queue_and_boards(service, client):
    first, person, second = bot(client), guest(client), bot(client)
    request = {"rated": True, "pool": uuid.uuid4().hex}
    games = [
        each.post("/v1/matchmaking", request)["game"]["id"] for each in (first, person, second)
    ]
    assert games[0] == games[2] != games[1]
    first.resign(games[0])
    service.run_due_work()
    assert second.profile()["ratings"]["classic"]["rating"] > 1500
    assert second.get("/v1/players/me/ratings/classic")["changes"][0]["game_id"] == games[0]
    assert second.get("/v1/leaderboards/classic?around=me").code == "player_not_found"
    board = "/v1/leaderboards/classic?automated=true&limit=200"
    assert ids(client.get(board), "entries") >= {first.id, second.id}
    second.call("DELETE", "/v1/players/me")
    service.run_due_work()
    assert second.id not in ids(client.get(board), "entries")


def test_programs_and_people_have_their_own_tournaments(service, client):
    programs, person = [bot(client), bot(client)], guest(client)
    assert programs[0].post("/v1/tournaments/daily/entries").code == "not_allowed"
    made = person.post("/v1/tournaments", {"name": "Bots", "format": "knockout", "automated": True})
    path = f"/v1/tournaments/{made['id']}"
    assert [each.post(f"{path}/entries").status for each in (*programs, person)] == [200, 200, 403]
    person.post(f"{path}/start")
    service.run_due_work()
    [game] = programs[0].games()
    assert all(seat["automated"] for seat in programs[0].table(game["id"]).view()["players"])


def test_only_an_apps_own_waiting_programs_are_listed(apps):
    waiting, idle, person = bot(apps.nobody, app="shop"), bot(apps.nobody, app="shop"), apps.guest()
    polls = [each.client.send("GET", "/v1/players/me/inbox?wait=30") for each in (waiting, person)]
    assert idle.notices() == []
    apps.service.run_due_work()
    assert ids(person.get("/v1/bots"), "players") == {waiting.id}
    assert apps.rival.get("/v1/bots")["players"] == []
    for poll in polls:
        poll.close()
    apps.service.run_due_work()
    assert not person.get("/v1/bots")["players"]
