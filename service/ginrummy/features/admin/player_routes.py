"""The operator's routes about players."""

from typing import Any

from flask import Response
from msgspec.structs import asdict

from ginrummy.engine.state import Status
from ginrummy.features.admin import requests
from ginrummy.features.admin.context import Admin
from ginrummy.features.admin.replies import Ban, FoundPlayers, PlayerFile
from ginrummy.features.admin.search import search
from ginrummy.features.players.profiles import export_pieces, profile_of
from ginrummy.features.players.replies import Export, GameList, RecoveryCode
from ginrummy.features.players.routes import GameListQuerySchema
from ginrummy.features.players.store import Player, ban_end
from ginrummy.messages import Message
from ginrummy.platform.http import audit
from ginrummy.platform.http.gate import caller, calling_app
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.http.replies import long_reply
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.times import moment

routes = Routes[Admin]("support", "For staff: the app's players.", "/v1/admin")

MOST_REPORTS_READ = 200
_ONE = "/players/<player_id>"
_EXAMPLE = {"reason": "Ticket 41"}


def _player(admin: Admin, player_id: str) -> Player:
    if (player := admin.players.store.find_in(calling_app(), player_id)) is None:
        raise Refused("player_not_found")
    return player


def _file_of(admin: Admin, player: Player) -> PlayerFile:
    now, app = admin.players.service.now(), calling_app()
    return PlayerFile(
        **asdict(profile := profile_of(admin.players, app, player, is_own=True)),
        last_seen_at=moment(player.seen_at or player.created_at),
        banned_until=ban_end(player.banned_until, now),
        unranked=player.unranked,
        name_locked_until=profile.renamed_until,
        reports=admin.reports.about(app, player.id, MOST_REPORTS_READ),
        rated_wins=player.rated_wins,
        former_names=player.former_names,
        cheap_win_share=player.cheap_wins / max(player.rated_wins, 1),
    )


@routes.operation("GET", "/players", needs="staff")
@routes.query(requests.SearchQuerySchema)
def search_players(admin: Admin, limit: int, q: str | None, cursor: str | None) -> FoundPlayers:
    """Search for players

    By the start of any word in a name or a former name, by a player's or a game's id, or by a
    friend code or external id. Case and accents do not matter, except in an external id.
    """
    return search(admin, calling_app(), q or "", limit, cursor)


@routes.operation("GET", _ONE, needs="staff")
def get_player_file(admin: Admin, player_id: str) -> PlayerFile:
    """Read a player's file

    Their profile, with their sanctions, the reports about them and their share of cheap wins.
    """
    return _file_of(admin, _player(admin, player_id))


@routes.operation("GET", f"{_ONE}/games", needs="staff")
@routes.query(GameListQuerySchema)
def list_player_games(
    admin: Admin,
    player_id: str,
    limit: int,
    dealt: bool,
    practice: bool,
    status: Status | None,
    cursor: str | None,
) -> GameList:
    """List a player's games

    As they see them in `GET /v1/players/me/games`.
    """
    player = _player(admin, player_id)
    return admin.players.lists.page(
        player.id, status, limit, cursor, dealt=dealt, practice=practice
    )


@routes.operation("GET", f"{_ONE}/export", needs="staff", rate_limited=True)
@routes.reply(200, Export)
def export_player(admin: Admin, player_id: str) -> Response:
    """Export a player's data

    It is written to the audit log.
    """
    player = _player(admin, player_id)
    audit.record("export", player.id, "")
    return long_reply(export_pieces(admin.players, calling_app(), player))


@routes.operation("PATCH", _ONE, needs="staff")
@routes.headers(audit.HEADER)
@routes.body(requests.SanctionsSchema, {"banned_until": "forever", **_EXAMPLE})
def sanction_player(admin: Admin, asked: dict[str, Any], player_id: str) -> PlayerFile:
    """Rename, ban or unrank a player

    A new name reaches all their games, and they cannot change it for 30 days. A banned player
    resigns their games, and leaves the boards, queues and tournaments.
    """
    player, reason = _player(admin, player_id), asked["reason"]
    name, until, unranked = (asked.get(each) for each in ("name", "banned_until", "unranked"))
    if name is None and until is None and unranked is None:
        raise invalid_field("body", "nothing_to_change")
    if name is not None:
        audit.record("rename", player.id, reason)
    if until:
        audit.record("ban", player.id, reason, until=ban_end(until, 0) or "")
    elif until == 0:
        audit.record("lift_ban", player.id, reason)
    if unranked is not None:
        audit.record("unrank" if unranked else "rank", player.id, reason)
    admin.sanctions.apply(calling_app(), player, name, until, unranked)
    return _file_of(admin, _player(admin, player_id))


@routes.operation("GET", "/players/<string:player_id>/ban", needs="staff")  # never "not found"
def get_ban(admin: Admin, player_id: str) -> Ban:
    """Read a ban

    It also works for a player who has been erased since.
    """
    until = admin.players.bans.end_of(calling_app(), player_id)
    return Ban(ban_end(until, admin.players.service.now()))


@routes.operation("DELETE", f"{_ONE}/ban", needs="staff")
@routes.headers(audit.HEADER)
@routes.query(requests.ReasonQuerySchema)
@routes.reply(204, description="The player's identities can sign in.")
def lift_ban(admin: Admin, player_id: str, reason: str | None) -> None:
    """Lift a ban

    It also works for a player who has been erased since. The audit log has their id.
    """
    app, why = calling_app(), requests.reason_of(reason)
    player = admin.players.store.find_in(app, player_id)
    if not (player or admin.players.bans.end_of(app, player_id)):
        raise Refused("player_not_found")
    audit.record("lift_ban", player_id, why)
    if player:
        admin.sanctions.apply(app, player, None, 0, None)
    else:
        admin.players.bans.lift(app, player_id)


@routes.operation("DELETE", _ONE, needs="staff")
@routes.headers(audit.HEADER)
@routes.query(requests.ReasonQuerySchema)
@routes.reply(204, description="The player is erased.")
def erase_player_by_staff(admin: Admin, player_id: str, reason: str | None) -> None:
    """Erase a player

    As `DELETE /v1/players/me`. A ban stays on their identities.
    """
    player = _player(admin, player_id)
    audit.record("erase", player.id, requests.reason_of(reason))
    admin.players.erasures.erase(player.id)


@routes.operation("DELETE", f"{_ONE}/tokens", needs="staff")
@routes.headers(audit.HEADER)
@routes.query(requests.ReasonQuerySchema)
@routes.reply(204, description="Every device is signed out.")
def sign_player_out(admin: Admin, player_id: str, reason: str | None) -> None:
    """Sign a player out

    As `DELETE /v1/players/me/tokens`. A guest then needs a recovery code from you.
    """
    player = _player(admin, player_id)
    audit.record("sign_out", player.id, requests.reason_of(reason))
    admin.players.sessions.sign_out(player.id)


@routes.operation("POST", f"{_ONE}/recovery-code", needs="staff")
@routes.headers(audit.HEADER)
@routes.errors("not_allowed")
@routes.body(requests.ReasonSchema, _EXAMPLE)
def issue_recovery_code(admin: Admin, asked: dict[str, str], player_id: str) -> RecoveryCode:
    """Let a player back in

    Whoever has the code can sign in as that player, so this needs the app's own key.
    """
    player = _player(admin, player_id)
    if caller().key_app is None:
        raise Refused("not_allowed", Message("needs_the_apps_key"))
    audit.record("recovery_code", player.id, asked["reason"])
    code = admin.players.accounts.new_recovery_code(player.id, admin.players.service.now())
    return RecoveryCode(code)
