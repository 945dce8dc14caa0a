"""What strangers cannot take from a player."""

import uuid

from ginrummy.players import limits
from ginrummy.players.keys import of_player
from tests.harness.client import Client
from tests.harness.games import GIN
from tests.harness.people import every_page, guests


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
    assert try_challenge(latecomer, target).json["params"] == {"limit": 200}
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


def test_only_a_guest_who_has_finished_a_hand_stays(service, client, redis):
    quitter, sneak, player = guests(client, 3)
    quitter.resign(quitter.post("/v1/games", {"players": [{}, {"bot": "easy"}]})["game"]["id"])
    three = {"players": [{}, {"bot": "easy"}, {"bot": "easy"}], "rules": {"target_score": 5}}
    sneak.resign(sneak.post("/v1/games", three)["game"]["id"])
    request = {"deals": [GIN], "first_dealer": 1, "rules": {"max_hands": 1}}
    table = player.table(player.post("/v1/games", request)["game"]["id"])
    table.move(0, "draw_discard"), table.move(0, "knock", card="KD")
    for each in (quitter, sneak, player):
        service.run_due_work()
        assert each.games("?status=finished")
    lasting = [redis.client.ttl(of_player(each.id).player) < 0 for each in (quitter, sneak, player)]
    assert lasting == [False, False, True]
    assert all(redis.client.ttl(key) > 0 for key in redis.keys(f"*player:{quitter.id}*"))
