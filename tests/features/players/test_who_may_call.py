"""Every route against every kind of caller."""

import pytest

from ginrummy.platform.times import DAY, moment
from tests.harness.client import Client
from tests.harness.clock import START
from tests.harness.spec import DOCUMENT

CALLERS = ("nobody", "seat", "player", "another player", "key", "rival key", "rival player")
# The game is private, with `player` in seat 0 and the token `seat` in seat 1. `player` is also the
# one in the address. A 409 means that the caller was let in, and the game's state refused.
EXPECTED = {
    "createGame":             (401, 401, 201, 201, 201, 201, 201),
    "getGame":                (403, 200, 200, 403, 200, 403, 403),
    "deleteGame":             (401, 401, 401, 401, 204, 401, 401),
    "makeMove":               (401, 200, 200, 403, 401, 401, 403),
    "makeMoves":              (401, 200, 200, 403, 401, 401, 403),
    "getScores":              (403, 200, 200, 403, 200, 403, 403),
    "getRecord":              (403, 409, 409, 403, 409, 403, 403),
    "getReview":              (403, 409, 409, 403, 409, 403, 403),
    "listEvents":             (403, 200, 200, 403, 200, 403, 403),
    "streamEvents":           (403, 200, 200, 403, 200, 403, 403),
    "getHint":                (401, 409, 200, 403, 401, 401, 403),
    "joinGame":               (422, 422, 200, 403, 422, 422, 403),
    "requestRematch":         (401, 401, 409, 403, 401, 401, 403),
    "abortGame":              (401, 401, 401, 401, 200, 401, 401),
    "replaceSeatToken":       (401, 401, 401, 401, 200, 401, 401),
    "findMatch":              (401, 401, 200, 200, 200, 200, 200),
    "analyseHand":            (401, 401, 200, 200, 200, 200, 200),
    "listPresets":            (200, 200, 200, 200, 200, 200, 200),
    "listLessons":            (200, 200, 200, 200, 200, 200, 200),
    "createPlayer":           (401, 401, 401, 401, 201, 201, 401),
    "getOwnProfile":          (401, 401, 200, 200, 401, 401, 200),
    "changeOwnProfile":       (401, 401, 200, 200, 401, 401, 200),
    "eraseSelf":              (401, 401, 204, 204, 401, 401, 204),
    "signOutEverywhere":      (401, 401, 204, 204, 401, 401, 204),
    "listOwnGames":           (401, 401, 200, 200, 401, 401, 200),
    "listOwnRecords":         (401, 401, 200, 200, 401, 401, 200),
    "readInbox":              (401, 401, 200, 200, 401, 401, 200),
    "listBots":               (401, 401, 200, 200, 200, 200, 200),
    "getProfile":             (200, 200, 200, 200, 200, 404, 404),
    "erasePlayer":            (401, 401, 401, 401, 204, 404, 401),
    "listResults":            (401, 401, 401, 401, 200, 200, 401),
    "listRatingChanges":      (200, 200, 200, 200, 200, 404, 404),
    "getLeaderboard":         (401, 401, 200, 200, 200, 200, 200),
    "createTournament":       (401, 401, 403, 403, 201, 201, 403),
    "listTournaments":        (401, 401, 200, 200, 200, 200, 200),
    "getTournament":          (401, 401, 200, 200, 200, 404, 404),
    "cancelTournament":       (401, 401, 403, 403, 204, 404, 404),
    "startTournament":        (401, 401, 403, 403, 200, 404, 404),
    "enterTournament":        (401, 401, 200, 200, 401, 401, 404),
    "withdrawFromTournament": (401, 401, 204, 204, 401, 401, 404),
    "getStandings":           (401, 401, 200, 200, 200, 404, 404),
    "listTournamentGames":    (401, 401, 200, 200, 200, 404, 404),
    "addIdentity":            (401, 401, 401, 401, 401, 401, 422),
    "removeIdentity":         (401, 401, 204, 204, 401, 401, 204),
    "makeRecoveryCode":       (401, 401, 200, 200, 401, 401, 200),
    "exportOwnData":          (401, 401, 200, 200, 401, 401, 200),
    "listFriends":            (401, 401, 200, 200, 401, 401, 200),
    "addFriend":              (401, 401, 422, 200, 401, 401, 404),
    "removeFriend":           (401, 401, 422, 204, 401, 401, 404),
    "listBlocks":             (401, 401, 200, 200, 401, 401, 200),
    "blockPlayer":            (401, 401, 422, 204, 401, 401, 404),
    "unblockPlayer":          (401, 401, 422, 204, 401, 401, 404),
    "createReport":           (401, 401, 422, 201, 401, 401, 404),
    "listReports":            (401, 401, 401, 401, 200, 200, 401),
    "addDevice":              (401, 401, 204, 204, 401, 401, 204),
    "removeDevice":           (401, 401, 204, 204, 401, 401, 204),
    "getInvitation":          (200, 200, 200, 200, 200, 404, 404),
    "acceptInvitation":       (200, 200, 200, 200, 200, 404, 404),
    "listEmotes":             (401, 200, 200, 403, 401, 401, 403),
    "sendEmote":              (401, 204, 204, 403, 401, 401, 403),
    "getPresence":            (401, 200, 200, 403, 401, 401, 403),
    "createSeason":           (401, 401, 401, 401, 201, 201, 401),
    "listSeasons":            (401, 401, 200, 200, 200, 200, 200),
    "cancelSeason":           (401, 401, 401, 401, 409, 409, 401),
    "searchPlayers":          (401, 401, 401, 401, 200, 200, 401),
    "getPlayerFile":          (401, 401, 401, 401, 200, 404, 401),
    "listPlayerGames":        (401, 401, 401, 401, 200, 404, 401),
    "exportPlayer":           (401, 401, 401, 401, 200, 404, 401),
    "sanctionPlayer":         (401, 401, 401, 401, 200, 404, 401),
    "liftBan":                (401, 401, 401, 401, 204, 404, 401),
    "erasePlayerByStaff":     (401, 401, 401, 401, 204, 404, 401),
    "signPlayerOut":          (401, 401, 401, 401, 204, 404, 401),
    "issueRecoveryCode":      (401, 401, 401, 401, 200, 404, 401),
    "closeReport":            (401, 401, 401, 401, 404, 404, 401),
    "voidGame":               (401, 401, 401, 401, 409, 404, 401),
    "getReviewForStaff":      (401, 401, 401, 401, 409, 404, 401),
    "revokeIssuedTokens":     (401, 401, 401, 401, 204, 204, 401),
    "getDailyFigures":        (401, 401, 401, 401, 200, 200, 401),
    "getAuditLog":            (401, 401, 401, 401, 200, 200, 401),
    "getStaffKey":            (401, 401, 401, 401, 200, 200, 401),
    "getGameFile":            (401, 401, 401, 401, 200, 404, 401),
    "getBan":                 (401, 401, 401, 401, 200, 200, 401),
    "getRelation":            (401, 401, 422, 200, 401, 401, 404),
    "inviteToSeat":           (401, 403, 403, 403, 401, 401, 403),
    "getHealth":              (200, 200, 200, 200, 200, 200, 200),
    "getReadiness":           (200, 200, 200, 200, 200, 200, 200),
    "getMetrics":             (401, 401, 401, 401, 200, 200, 401),
}  # fmt: skip
ROUTES = {
    operation["operationId"]: (method.upper(), path)
    for path, operations in DOCUMENT["paths"].items()
    for method, operation in operations.items()
    if method != "parameters"
}
CONTEST = {"name": "x", "format": "same_deals", "ends_at": moment(START + DAY).isoformat()}
BODIES = {
    "makeMove": {"type": "resign"},
    "sendEmote": {"emote": "hello"},
    "analyseHand": {"cards": ["AS"]},
    "createPlayer": {"external_id": "caller"},
    "createTournament": CONTEST,
    "sanctionPlayer": {"unranked": True, "reason": "x"},
    "revokeIssuedTokens": {"since": "2026-01-01T00:00:00Z", "reason": "x"},
    "createSeason": {"name": "Spring"},
    "addIdentity": {"id_token": "a.b.c"},
}
INVITING = {"players": [{}, {"open": True, "short_code": True}]}


def test_every_route_has_a_row():
    assert ROUTES.keys() == EXPECTED.keys()


def status_for(apps, operation, caller):
    shop = Client(apps.service.url, apps.shop.headers, checked=False)
    player = apps.guest()
    table = shop.table(
        players=[{"player_id": player.id}, {}], private=True, hints=True, first_dealer=1
    )
    method, path = ROUTES[operation]
    contest = shop.post("/v1/tournaments", CONTEST)["id"] if "{tournament_id}" in path else ""
    code = (
        shop.post("/v1/games", INVITING)["credentials"][1]["short_code"] if "{code}" in path else ""
    )
    path = path.format(
        code=code,
        provider="apple",
        token="device",
        game_id=table.id,
        player_id=player.id,
        pool="classic",
        seat=0,
        report_id="x",
        season_id=1,
        tournament_id=contest,
    )
    tokens = {
        "seat": lambda: table.tokens[1],
        "player": lambda: player.token,
        "another player": lambda: apps.guest().token,
        "rival player": lambda: apps.guest(app="rival").token,
    }
    token = tokens[caller]() if caller in tokens else None
    keys = {
        "key": apps.shop,
        "rival key": apps.rival,
        "staff": apps.staff,
        "rival staff": apps.with_key("rival staff"),
    }
    via = keys.get(caller, apps.nobody)
    if operation == "makeMoves":
        entry = {"game_id": table.id, "token": token, "move": {"type": "resign"}}
        return via.post(path, {"moves": [entry]})["results"][0]["status"]
    if operation == "streamEvents":
        method = "HEAD"
    bodies = BODIES | {"createReport": {"player_id": player.id, "reason": "name"}}
    reason = {"reason": "x"} if "/admin/" in path and method != "GET" else None
    return via.call(method, path, bodies.get(operation, reason), token=token).status


@pytest.mark.parametrize("operation", EXPECTED)
def test_who_may_call(apps, operation):
    found = {caller: status_for(apps, operation, caller) for caller in CALLERS}
    path, expected = ROUTES[operation][1], dict(zip(CALLERS, EXPECTED[operation], strict=True))
    assert found == expected

    # A staff key is the app's key on its own routes, and nothing elsewhere.
    is_theirs = path.split("/")[2:3] in (["admin"], ["seasons"], ["tournaments"], ["leaderboards"])
    own = 403 if operation == "issueRecoveryCode" else expected["key" if is_theirs else "nobody"]
    assert status_for(apps, operation, "staff") == own
    if is_theirs:
        assert status_for(apps, operation, "rival staff") == expected["rival key"]
