"""What strangers cannot take from a player."""

import uuid
from contextlib import ExitStack

import pytest

from ginrummy.features.players import limits
from ginrummy.features.players.keys import of_player
from tests.harness.client import Client, Stream
from tests.harness.games import GIN
from tests.harness.people import Person, at_address, every_page, guest, guests


def try_challenge(sender, target, **options):
    return sender.post("/v1/games", {"players": [{}, {"player_id": target.id}]}, **options)


def test_challenges_that_lead_to_no_game_are_limited_for_each_pair(client, service):
    pest, target, other = guests(client, 3)
    for _ in range(limits.MOST_CHALLENGES_TO_ONE + 1):
        pest.challenge(other).move(0, "resign")  # these are accepted, so they do not count
    still_open, key = pest.challenge(target, accepted=False), str(uuid.uuid4())
    for _ in range(limits.MOST_CHALLENGES_TO_ONE - 2):
        pest.resign(pest.challenge(target, accepted=False).id)
    last = try_challenge(pest, target, key=key)
    refused = try_challenge(pest, target)
    assert (refused.code, refused.json["params"]) == ("too_many_challenges", {"limit": 10})
    assert try_challenge(pest, target, key=key).json == last.json
    assert try_challenge(pest, other).status == try_challenge(target, pest).status == 201

    service.advance(86401)
    statuses = [try_challenge(pest, target).status for _ in range(9)]
    assert statuses == [201] * 8 + [409]
    assert target.post(f"{still_open.path}/join").status == 200
    assert try_challenge(pest, target).status == 201


def test_a_crowd_leaves_room_for_known_opponents_and_their_notices(service, redis):
    client = Client(service.url, checked=False)
    target, friend, latecomer, *crowd = guests(client, 23)
    played = target.challenge(friend, first_dealer=0)
    played.move(0, "resign")
    before = target.notices()
    sent = [(pest, try_challenge(pest, target)["game"]["id"]) for pest in crowd for _ in range(10)]
    assert try_challenge(latecomer, target).code == "rate_limited"
    again = try_challenge(friend, target)["game"]["id"]
    assert friend.post(f"{played.path}/rematch").status == 200

    for pest, game_id in sent:
        pest.resign(game_id)
    kept = target.notices()
    assert kept[: len(before) + 2] == [
        *before,
        ("challenged", again),
        ("rematch_offered", played.id),
    ]
    assert redis.client.zcard(of_player(target.id).inbox) == len(before) + 2 + 200

    assert len(every_page(target.client, "/v1/players/me/games?status=finished", "games")) == 201
    service.advance(30 * 86400 - 60)
    target.resign(again)
    service.advance(120)
    assert {game["id"] for game in target.games()} >= {played.id, again}
    assert redis.client.hlen(of_player(target.id).games) == 3


@pytest.mark.parametrize("kind", ["friendship", "challenges"])
def test_one_addresss_guests_cannot_fill_a_players_room(serve, kind):
    url = serve(GIN_TRUSTED_PROXIES=1).url
    target, honest = (guest(at_address(url, number)) for number in (1, 2))
    if kind == "friendship":
        ask, crowd = Person.befriend, guests(at_address(url, 3), 1005)
    else:
        ask, crowd = try_challenge, guests(at_address(url, 3), 25) * 10
    *_, last = (ask(pest, target) for pest in crowd)
    assert ask(honest, target).status in (200, 201)
    assert (last.status, "Retry-After" in last.headers) == (429, True)


def test_one_addresss_games_of_bots_do_not_hold_up_anothers(serve):
    service = serve(GIN_TRUSTED_PROXIES=1, GIN_COMPUTE_WORKERS=0)
    request = {"players": [{}, *[{"bot": "easy"}] * 3], "rules": {"target_score": 20}}
    tables = [at_address(service.url, number).table(**request) for number in [1] * 40 + [2]]
    for table in tables:
        table.move(0, "resign")
    service.start_compute_worker()
    while tables[-1].view()["status"] == "playing":
        service.visit(*service.due_work()[0])
    assert sum(table.view()["status"] == "finished" for table in tables) < 10
    service.run_due_work()
    assert {table.view()["status"] for table in tables} == {"finished"}


def test_seats_and_other_addresses_get_places_in_a_full_waiting_room(serve):
    service = serve(GIN_TRUSTED_PROXIES=1, GIN_MAX_STREAMS=20)
    pest, honest = at_address(service.url, 1), at_address(service.url, 2)
    north, south = guest(honest), guest(pest)
    table = north.challenge(south, first_dealer=1)
    with ExitStack() as stack:

        def stream(client):
            return stack.enter_context(Stream(client, f"{table.path}/stream"))

        assert [stream(pest).response.status for _ in range(20)] == [200] * 20
        seated = [stream(each.client) for each in (north, south)]
        latest = north.get("/v1/players/me/inbox")["last_notice_id"]
        inbox = service.begin(north.get, f"/v1/players/me/inbox?after={latest}&wait=9")
        poll = service.begin(
            north.get, f"{table.path}?after_version={table.view()['version']}&wait=9"
        )
        refused = stream(pest).response
        assert (refused.status, refused.headers["Retry-After"]) == (429, "5")
        table.move(0, "resign")
        assert [list(each)[-1]["type"] for each in seated] == ["game_ended"] * 2
        assert (poll.get()["status"], inbox.get().status) == ("finished", 200)


def test_only_a_guest_who_has_finished_a_hand_stays(service, client, redis):
    quitter, sneak, player = guests(client, 3)
    quitter.resign(quitter.post("/v1/games", {"players": [{}, {"bot": "easy"}]})["game"]["id"])
    three = {"players": [{}, {"bot": "easy"}, {"bot": "easy"}], "rules": {"target_score": 5}}
    sneak.resign(sneak.post("/v1/games", three)["game"]["id"])
    request = {
        "players": [{}, {"bot": "easy"}],
        "deals": [GIN],
        "first_dealer": 1,
        "rules": {"max_hands": 1},
    }
    table = player.table(player.post("/v1/games", request)["game"]["id"])
    table.move(0, "draw_discard"), table.move(0, "knock", card="KD")
    for each in (quitter, sneak, player):
        service.run_due_work()
        assert each.games("?status=finished")
    lasting = [redis.client.ttl(of_player(each.id).player) < 0 for each in (quitter, sneak, player)]
    assert lasting == [False, False, True]
    assert all(redis.client.ttl(key) > 0 for key in redis.keys(f"*player:{quitter.id}*"))
