import uuid
from unittest.mock import patch

import pytest

from ginrummy.features.players import limits
from ginrummy.platform.redis.errors import StoreUnavailable
from tests.harness.apps import Apps
from tests.harness.client import Client
from tests.harness.in_process import InProcess, at_once, verifies
from tests.harness.people import every_page, everything_in, guest, guests


def test_a_challenge_waits_and_is_accepted_with_no_code(client):
    north, south, stranger = guests(client, 3)
    table = north.challenge(south, accepted=False, first_dealer=1, private=True)
    assert south.notices() == [("challenged", table.id)]
    assert [seat["joined"] for seat in south.games("?status=waiting")[0]["players"]] == [
        True,
        False,
    ]
    assert (
        stranger.post(f"{table.path}/join").code == stranger.resign(table.id).code == "not_seated"
    )
    assert stranger.get(table.path).code == client.get(table.path).code == "game_is_private"
    joined = south.post(f"{table.path}/join")
    assert (joined["seat"], joined["token"], joined["game"]["players"][1]["player_id"]) == (
        1,
        south.token,
        south.id,
    )
    assert south.post(f"{table.path}/join").headers["Idempotent-Replayed"] == "true"
    assert [kind for kind, _ in north.notices()] == ["game_started", "your_turn"]


def test_a_challenge_is_declined_or_lapses(client, service):
    north, south = guests(client, 2)
    declined, ignored = (north.challenge(south, accepted=False, join_seconds=60) for _ in range(2))
    assert south.resign(declined.id)["game"]["end_reason"] == "abandoned"
    service.advance(61)
    service.run_due_work()
    assert ("game_ended", ignored.id) in north.notices()
    assert south.post(f"{ignored.path}/join").code == "game_finished"
    assert north.profile()["stats"]["games"] == 0
    assert verifies(ignored.get("/record"))


def test_the_inbox_says_your_turn_only_to_someone_who_is_away(service, client):
    north, south = guests(client, 2)
    table = north.challenge(south, first_dealer=1)
    last = south.get("/v1/players/me/inbox")["last_notice_id"]
    waiting = service.begin(south.notices, f"?after={last}&wait=30")
    table.move(0, "pass")
    service.run_due_work()
    assert waiting.get() == [("your_turn", table.id)]
    heard = north.notices()
    with table.stream(0) as stream:
        next(stream)
        table.move(1, "pass")
        service.run_due_work()
        assert north.games()[0]["your_turn"]
    table.move(0, "resign")
    assert north.notices()[len(heard) :] == [("game_ended", table.id)]
    again = south.post(f"{table.path}/rematch")["game"]["id"]
    assert north.notices()[-1] == ("rematch_offered", table.id)
    assert north.post(f"/v1/games/{again}/join")["game"]["status"] == "playing"
    assert table.view()["rematch"]["status"] == "started"


def test_lists_page_and_outlive_their_games(redis):
    with InProcess(redis, GIN_GAME_TTL=3) as service:
        player = guest(Client(service.url))
        ids = [player.post("/v1/games")["game"]["id"] for _ in range(7)]
        player.resign(ids[0])
        assert [
            game["id"] for game in every_page(player, "/v1/players/me/games?limit=2", "games")
        ] == [ids[0], *ids[:0:-1]]
        assert "cursor" in player.get("/v1/players/me/games?cursor=nonsense").json["errors"]
        service.advance(3)
        assert player.get(f"/v1/games/{ids[0]}").code == "game_not_found"
        service.run_due_work()
        assert player.games("?status=playing") == []
        assert [
            (game["winner"], game["end_reason"]) for game in player.games("?status=finished")
        ] == [(None, "abandoned")] * 6 + [(1, "resignation")]


def test_a_join_by_code_ties_the_seat_to_the_player(apps):
    table, player = apps.shop.table(players=[{"open": True}] * 2), apps.guest("West")

    def join(via, seat):
        return via.post(f"{table.path}/join", {"join_code": table.codes[seat]})

    assert join(apps.guest(app="rival"), 0).code == "not_allowed"
    assert join(player, 1)["game"]["players"][1]["name"] == "West"
    assert (join(player, 0).code, player.games()[0]["seat"]) == ("seat_taken", 1)


def test_what_a_player_may_not_ask_for(apps):
    north, south, foreign = apps.guest(), apps.guest(), apps.guest(app="rival")
    for players, field in (
        ([{"player_id": "me"}, {"player_id": north.id}], "players"),
        ([{"player_id": "me"}, {"player_id": foreign.id}], "players.1.player_id"),
        ([{"player_id": south.id}, {"bot": "easy"}], "players"),
    ):
        assert list(north.post("/v1/games", {"players": players}).json["errors"]) == [field]
    trusted = {"metadata": {"stake": "9"}}
    assert (
        north.post("/v1/games", trusted).code
        == north.post("/v1/matchmaking", trusted).code
        == "not_allowed"
    )
    assert north.post("/v1/games", {"players": [{}, {"bot": "easy"}], **trusted}).status == 403
    seated = apps.shop.post(
        "/v1/games", {"players": [{"player_id": north.id}, {"player_id": south.id}], **trusted}
    )
    assert (seated["game"]["status"], len(seated["credentials"])) == ("playing", 2)


def test_open_games_and_challenges_are_limited(client):
    north, *others = guests(Client(client.url, checked=False), 7)
    for number in range(limits.MOST_CHALLENGES_SENT):
        table = north.challenge(south := others[number % 6], accepted=False)
    assert (
        north.post("/v1/games", {"players": [{}, {"player_id": south.id}]}).code
        == "too_many_challenges"
    )
    for _ in range(limits.MOST_OPEN_GAMES - limits.MOST_CHALLENGES_SENT):
        assert north.post("/v1/games").status == 201
    assert (north.post("/v1/games").code, south.post("/v1/games").status) == ("too_many_games", 201)
    south.resign(table.id)
    assert north.post("/v1/games").status == 201


def test_200_players_who_each_ask_twice_at_once_make_100_games(client):
    players, pool_name = guests(Client(client.url, checked=False), 200), str(uuid.uuid4())

    def ask(player):
        return player.post("/v1/matchmaking", {"pool": pool_name}, key=str(uuid.uuid4()))["game"][
            "id"
        ]

    ids = at_once(ask, [player for player in players for _ in range(2)])
    assert (ids[::2], len(set(ids))) == (ids[1::2], 100)
    seated = [
        seat["player_id"] for id in set(ids) for seat in client.get(f"/v1/games/{id}")["players"]
    ]
    assert sorted(seated) == sorted(player.id for player in players)
    players[0].resign(ids[0])
    assert ask(players[0]) != ids[0]


def test_asking_again_with_the_waiting_seats_token_gives_the_same_seat(client):
    body = {"pool": str(uuid.uuid4())}
    first = client.post("/v1/matchmaking", body)
    assert client.post("/v1/matchmaking", body, token=first["token"]).json == first.json


@pytest.mark.parametrize("by_backend", [False, True])
def test_after_an_erasure_nothing_names_the_player(apps, by_backend):
    name, external_id = f"Name {uuid.uuid4().hex}", str(uuid.uuid4())
    player, rival = apps.user(external_id, name), apps.guest("Rival")
    apps.receiver.status = 500  # so that webhooks about the player wait in the outbox
    played = [player.challenge(rival, rated=True) for _ in range(60 if by_backend else 1)]
    for table in played:
        table.move(1, "resign")
    live, offered = player.challenge(rival, rated=True), player.challenge(rival, accepted=False)
    player.post("/v1/matchmaking", {"pool": name[-9:]})
    player.post("/v1/tournaments/daily/entries")
    apps.service.run_due_work()
    assert rival.profile()["ratings"].get("classic", {}).get("games") == len(played)
    assert name in everything_in(apps.store)

    erased = (
        apps.shop.call("DELETE", f"/v1/players/{player.id}")
        if by_backend
        else player.call("DELETE", "/v1/players/me")
    )
    assert (erased.status, player.get("/v1/players/me").code) == (204, "invalid_token")
    apps.service.run_due_work()
    assert name not in (stored := everything_in(apps.store))
    assert external_id not in stored
    apps.receiver.status = 204
    assert (rival.get(live.path)["winner"], rival.get(offered.path)["end_reason"]) == (
        1,
        "abandoned",
    )
    apps.service.run_due_work()
    assert rival.profile()["ratings"]["classic"]["games"] == len(played) + 1
    for path in (
        "/v1/players/me/games",
        "/v1/leaderboards/classic",
        "/v1/tournaments/daily/standings",
        played[0].path,
    ):
        assert player.id.encode() not in rival.get(path).body
    assert player.id not in str(every_page(apps.shop, "/v1/results", "results"))
    for table in (played[0], live):
        assert verifies(rival.get(f"{table.path}/record"))
    assert apps.user(external_id).id != player.id


def test_an_erasure_takes_a_seats_metadata_out_of_the_results_and_keeps_their_order(apps):
    def quick_match(*people):
        for person in people:
            body = {"pool": pool, "metadata": {"stake": f'{person.id[::-1]} \\"}}', "a": "b"}}
            found = apps.shop.post("/v1/matchmaking", body, token=person.token)
        return found["game"]["id"]

    def results():
        found = every_page(apps.shop, "/v1/results?limit=2", "results")
        return [each for each in found if each["game_id"] in ids]

    north, south, west = (apps.user(str(uuid.uuid4())) for _ in range(3))
    pool, ids = str(uuid.uuid4()), []
    for pair in ((north, south), (south, west), (west, north)):
        ids.append(quick_match(*pair))
        pair[0].resign(ids[-1])
        apps.service.run_due_work()
        assert len(results()) == len(ids)
    ids.append(quick_match(north, west))
    for person in (north, south):
        person.call("DELETE", "/v1/players/me")
    apps.service.run_due_work()
    found = results()
    assert [each["game_id"] for each in found] == ids
    kept = [[bool(seat["metadata"]) for seat in each["players"]] for each in found]
    assert kept == [[False, False], [False, True], [True, False], [False, True]]
    gone = north.id[::-1], south.id[::-1]
    apps.service.run_due_work()
    assert not any(text in everything_in(apps.store) for text in gone)


@pytest.mark.parametrize("stored_by", ["this release", "an earlier release"])
def test_an_erasure_finds_a_result_whose_id_is_ahead_of_the_clock(apps, stored_by):
    apps.shop.table().move(0, "resign"), apps.service.run_due_work()
    [feed], ahead = (
        map(bytes.decode, apps.store.keys("*:results")),
        apps.store.client.time()[0] * 1000 + 5000,
    )
    apps.store.client.xadd(feed, {"result": "{}"}, id=f"{ahead}-0")  # as before a failover
    north, south = apps.guest(), apps.guest()
    for person, stake in ((north, "north's stake"), (south, "1")):
        found = apps.shop.post(
            "/v1/matchmaking", {"metadata": {"stake": stake}}, token=person.token
        )
    north.resign(game_id := found["game"]["id"])
    apps.service.run_due_work()
    assert apps.store.client.xlen(feed) == 3
    if stored_by == "an earlier release":
        apps.store.client.zadd(f"{feed}/seen", {game_id: ahead - 5000})
    north.call("DELETE", "/v1/players/me")
    apps.service.send_all_webhooks()
    assert "north's stake" not in everything_in(apps.store)


def test_an_erasure_reaches_the_result_of_a_game_that_was_never_dealt_and_has_expired(
    redis, tmp_path
):
    with Apps(redis, tmp_path, GIN_GAME_TTL=60) as apps:
        player = apps.guest()
        found = apps.shop.post(
            "/v1/matchmaking", {"metadata": {"stake": "a secret"}}, token=player.token
        )
        player.resign(found["game"]["id"])
        apps.service.send_all_webhooks(), apps.service.advance(3600)
        player.games(), player.call("DELETE", "/v1/players/me")
        assert "a secret" not in everything_in(redis)


def test_an_erasure_reaches_a_rematch_whose_request_failed_half_way(apps):
    north, south = apps.guest(), apps.guest("Rumpelstiltskin")
    north.resign((old := north.challenge(south)).id)
    apps.service.run_due_work()  # the patrol too, which would find the seat hours later
    with patch("ginrummy.features.tables.seating.rematch.sit_down", side_effect=StoreUnavailable):
        assert north.post(f"{old.path}/rematch").status == 503
    south.call("DELETE", "/v1/players/me")
    apps.service.advance(10), apps.service.send_all_webhooks()
    assert old.view()["rematch"]["status"] == "lapsed"
    assert "Rumpelstiltskin" not in everything_in(apps.store)


def test_a_game_that_was_never_dealt_does_not_outlive_its_place_in_the_lists(redis, tmp_path):
    with Apps(redis, tmp_path, GIN_GAME_TTL=600) as apps:
        north, south = apps.guest(), apps.guest("Rumpelstiltskin")
        south.resign((offer := north.challenge(south, accepted=False)).id)
        apps.service.advance(500)
        north.call("DELETE", "/v1/players/me")  # which changes the game
        apps.service.advance(101)
        assert south.games() == []
        south.call("DELETE", "/v1/players/me")
        assert apps.shop.get(offer.path).status == 404
        assert "Rumpelstiltskin" not in everything_in(redis)
