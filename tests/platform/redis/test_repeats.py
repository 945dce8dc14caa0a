"""With the replica wait on, "that is done already" is said only of what the replicas have."""

import signal
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from ginrummy.platform.redis import keys
from ginrummy.platform.redis.address import parse_redis_url
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import StoreUnavailable
from tests.harness.apps import Apps
from tests.harness.client import Client
from tests.harness.in_process import InProcess
from tests.harness.processes import RedisServer, Service, SmallService, eventually, with_store
from tests.harness.spec import DOCUMENT

WHY = {"reason": "Ticket 7"}
RESIGN = {"type": "resign"}
CHANGES = {
    operation["operationId"]: (method.upper(), path)
    for path, operations in DOCUMENT["paths"].items()
    for method, operation in operations.items()
    if method not in ("parameters", "get") and operation["operationId"] != "analyseHand"
}


@contextmanager
def replica_of(primary):
    primary.client.config_set("repl-diskless-sync-delay", 0)
    with RedisServer(f"replicaof 127.0.0.1 {primary.port}") as replica:
        eventually(lambda: primary.client.wait(1, 100))
        yield replica


def change_everything(apps, do):
    """Each route that changes something, with a request that succeeds."""
    north, south, east, west = (apps.user(name) for name in ("north", "south", "east", "west"))
    shop, staff = apps.shop, apps.staff
    me, you = north.client, south.client

    seats = [{"player_id": "me"}, {"player_id": south.id}]
    game = do(me, "createGame", {"players": seats})["game"]["id"]
    do(you, "joinGame", game_id=game)
    do(me, "sendEmote", {"emote": "hello"}, game_id=game)
    do(me, "makeMove", RESIGN, game_id=game)
    do(me, "requestRematch", game_id=game)
    eventually(lambda: shop.get("/v1/results")["results"])
    do(staff, "voidGame", WHY, game_id=game)
    table = shop.table()
    entry = {"game_id": table.id, "token": table.tokens[0], "move": RESIGN}
    do(shop, "makeMoves", {"moves": [entry]})
    made = shop.post("/v1/games", {"players": [{}, {"open": True, "short_code": True}]})
    do(me, "acceptInvitation", code=made["credentials"][1]["short_code"])
    do(shop, "replaceSeatToken", game_id=made["game"]["id"], seat=0)
    do(shop, "abortGame", game_id=made["game"]["id"])
    do(shop, "deleteGame", game_id=made["game"]["id"])
    inviting = me.table(players=[{}, {"open": True}])
    do(me, "inviteToSeat", game_id=inviting.id, seat=1)
    do(me, "findMatch", {})

    tomorrow = (datetime.now(UTC) + timedelta(1)).isoformat()
    season = do(shop, "createSeason", {"name": "Spring", "starts_at": tomorrow})
    do(shop, "cancelSeason", season_id=season["id"])
    cup = do(shop, "createTournament", {"name": "Cup", "format": "knockout"})["id"]
    for person in (north, south, east):
        do(person.client, "enterTournament", tournament_id=cup)
    do(east.client, "withdrawFromTournament", tournament_id=cup)
    do(shop, "startTournament", tournament_id=cup)
    do(shop, "cancelTournament", tournament_id=cup)

    for operation in ("addFriend", "removeFriend", "blockPlayer", "unblockPlayer"):
        do(me, operation, player_id=south.id)
    for operation in ("addDevice", "removeDevice"):
        do(me, operation, token="device")
    report = do(me, "createReport", {"player_id": south.id, "reason": "name"})
    do(staff, "closeReport", WHY, report_id=report["id"])

    do(me, "changeOwnProfile", {"name": "Nora"})
    do(me, "makeRecoveryCode")
    do(me, "addIdentity", {"id_token": apps.provider.token("north", "rsa")})
    do(me, "removeIdentity", provider="apple")
    do(me, "signOutEverywhere")
    do(you, "eraseSelf")
    do(shop, "erasePlayer", player_id=east.id)
    do(shop, "createPlayer", {"external_id": "newcomer"})
    do(staff, "sanctionPlayer", {"unranked": True, **WHY}, player_id=west.id)
    for operation in ("liftBan", "signPlayerOut", "issueRecoveryCode", "erasePlayerByStaff"):
        do(shop, operation, WHY, player_id=west.id)
    do(staff, "revokeIssuedTokens", {"since": "2026-01-01T00:00:00Z", **WHY})


def test_no_repeated_change_is_answered_while_no_replica_has_it(own_redis, tmp_path):
    answers = {}
    with (
        replica_of(own_redis) as replica,
        Apps(own_redis, tmp_path, with_store(Service), GIN_WAIT_REPLICAS=0) as hasty,
        SmallService(own_redis.url, GIN_APPS=hasty.file, GIN_WAIT_REPLICAS=1) as careful,
    ):
        eventually(lambda: Client(careful.url, hasty.shop.headers).post("/v1/games").status == 201)
        replica.kill()

        def do(client, operation, body=None, **names):
            method, path = CHANGES[operation]
            request, key = (method, path.format(**names), body), str(uuid.uuid4())
            first = client.call(*request, key=key)
            assert first.status < 300, (operation, first)
            again = Client(careful.url, client.headers).call(*request, key=key)
            is_batch = operation == "makeMoves"
            answers[operation] = again["results"][0]["status"] if is_batch else again.status
            return first

        change_everything(hasty, do)
        assert Client(careful.url, hasty.shop.headers).get("/v1/seasons").status == 200
    assert answers == dict.fromkeys(CHANGES, 503)


def test_a_command_that_finds_its_work_done_waits_for_a_replica_that_is_behind(own_redis):
    key = keys.prefix("north") + "name"
    redis = Redis(parse_redis_url(own_redis.url), wait_replicas=1)
    with replica_of(own_redis) as replica:
        replica.child.send_signal(signal.SIGSTOP)
        own_redis.client.set(key, "North")
        with pytest.raises(StoreUnavailable):
            redis.write("SETNX", key, "North")
        replica.child.send_signal(signal.SIGCONT)
        eventually(lambda: own_redis.client.wait(1, 100))
        assert redis.write("SETNX", key, "North") == 0


@pytest.mark.parametrize("query", ["", "?_=through-flask"])
def test_a_move_is_refused_only_by_what_the_replicas_have(own_redis, query):
    with replica_of(own_redis) as replica, InProcess(own_redis) as hasty:
        table = Client(hasty.url).table(first_dealer=1)
        with InProcess(own_redis, clock=hasty.clock, GIN_WAIT_REPLICAS=1) as careful:
            replica.kill()
            table.move(0, "pass")  # a failover would undo this
            path, token = f"{table.path}/moves{query}", table.tokens[0]
            assert Client(careful.url).post(path, {"type": "pass"}, token=token).status == 503
