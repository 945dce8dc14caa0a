"""The routes of players."""

from functools import partial
from typing import Any, get_args

from flask import Response
from marshmallow import post_load

from ginrummy.engine.state import Status
from ginrummy.features.players import signing_in
from ginrummy.features.players.context import Players
from ginrummy.features.players.page_tokens import expiry_in
from ginrummy.features.players.profiles import find_player, profile_of
from ginrummy.features.players.replies import BotList, GameList, Inbox, Profile, SignedIn
from ginrummy.features.players.store import Challengers
from ginrummy.messages import LANGUAGES
from ginrummy.platform.http.gate import (
    account_holder,
    caller,
    calling_app,
    calling_player,
    waiting_client,
)
from ginrummy.platform.http.replies import reply
from ginrummy.platform.http.requests import fields
from ginrummy.platform.http.requests.fields import LARGEST_ID, Query, Request, refuse
from ginrummy.platform.http.requests.names import check_names
from ginrummy.platform.http.requests.paging import PageQuerySchema
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.times import moment_or_none

routes = Routes[Players]("players", "Players, their games and their inbox.")


class SignInRequestSchema(Request):
    name = fields.Name()
    app = fields.Text(40, about="The app's name, if the service has several and you send no key.")
    external_id = fields.Text(255, about="Your backend's id for this user. Needs the API key.")
    id_token = fields.Text(16_000, about="A JWT from one of the app's providers.")
    recovery_code = fields.Text(64, about="From `POST /v1/players/me/recovery-code`.")
    automated = fields.Boolean(about="A new player is a program, for good.")
    avatar = fields.Avatar()
    expires_in = fields.Integer(60, 86400, about="Needs the API key. The token is for one page.")

    @post_load(pass_original=True)
    def _build(self, data: dict[str, Any], sent: Any, **_: object) -> signing_in.SignInRequest:
        if len(ways := data.keys() & {"external_id", "id_token", "recovery_code"}) > 1:
            refuse("one_way_to_sign_in")
        if "external_id" in sent and not ways and caller().key_app:
            refuse("external_id_is_empty", "external_id")
        if "expires_in" in data and "recovery_code" in data:
            refuse("not_with_a_recovery_code", "expires_in")
        return signing_in.SignInRequest(**data)


class ProfileChangeSchema(Request):
    name = fields.Name()
    avatar = fields.Avatar()
    language = fields.Choice(LANGUAGES, about="Of pushes.")
    challenges = fields.Choice(get_args(Challengers), about="Who may challenge you.")


class GameListQuerySchema(PageQuerySchema):
    status = fields.Choice(get_args(Status), about="Default: all.")
    dealt = fields.QueryBoolean(
        load_default=False, about="Leave out games that ended before a deal."
    )
    practice = fields.QueryBoolean(
        load_default=True, about="`false` leaves out lessons, and hands that are tried again."
    )


class InboxQuerySchema(Query):
    after = fields.QueryInteger(
        0, LARGEST_ID, load_default=0, about="The `last_notice_id` that you have."
    )
    limit = fields.QueryInteger(1, 200, load_default=200, about="The most notices to return.")
    wait = fields.QueryInteger(0, 60, load_default=0, about="Seconds to wait for a first notice.")


@routes.operation("POST", "/players", needs="viewer")
@routes.errors(
    "invalid_api_key",
    "invalid_id_token",
    "guests_not_allowed",
    "player_not_found",
    "provider_unavailable",
    "invalid_recovery_code",
    "not_allowed",
)
@routes.body(SignInRequestSchema, {"name": "North"})
@routes.reply(201, SignedIn, description="A new player.")
@routes.reply(200, SignedIn, description="One more token for a player who exists.")
@routes.idempotent(is_secret=True)
def create_player(players: Players, wanted: signing_in.SignInRequest, key: str | None) -> Response:
    """Make a guest, or sign in

    With only a `name`, a new guest. With `external_id` or `id_token`, that user of the app. Sent
    with a guest's token, those two link the guest to the user, unless the user already has a
    player, who is then the answer. A `recovery_code` signs its player in, once.

    With the API key, `name` and `avatar` replace the player's, unless the player or staff have
    chosen one. Without it they count only for a new player. A token with `expires_in` can play,
    but cannot change the account. When its time is up, it gets 401 `token_expired`.
    """
    session = signing_in.sign_in(players, caller(), wanted, key)
    player = session.player
    players.figures.note_active(session.app, player)
    signed_in = SignedIn(profile_of(players, session.app, player, is_own=True), session.token)
    signed_in.expires_at = moment_or_none(expiry_in(session.token))
    if (asking := caller().player) and (asking.is_guest or asking.id == player.id):
        signed_in.linked = asking.id == player.id
    return reply(signed_in, 201 if session.is_new else 200)


@routes.operation("GET", "/players/me", needs="player")
@routes.errors("player_not_found")
def get_own_profile(players: Players) -> Profile:
    """Read your profile

    With your ratings and statistics.
    """
    return profile_of(players, *find_player(players.store, "me"), is_own=True)


@routes.operation("PATCH", "/players/me", needs="player")
@routes.errors("player_not_found", "not_allowed")
@routes.body(ProfileChangeSchema, {"name": "South"})
def change_own_profile(players: Players, changes: dict[str, str]) -> Profile:
    """Change your profile

    Lists and boards show it at once. A game keeps the name and avatar that you sat down with.
    """
    check_names(calling_player().app, caller(), {"name": changes.get("name")})
    app, player = find_player(players.store, "me")
    if changes.get("name", player.name) != player.name:
        caller().refuse_a_page_token()
    players.names.choose(app, player, changes)
    return profile_of(players, *find_player(players.store, "me"), is_own=True)


@routes.operation("DELETE", "/players/me", needs="account")
@routes.errors("player_not_found", "not_allowed")
@routes.reply(204, description="You are erased.")
def erase_self(players: Players) -> None:
    """Erase yourself

    You resign what you are playing, and your name and ids leave every game, list and board.
    Opponents keep their own games and ratings. This cannot be undone.
    """
    players.erasures.erase(account_holder().id)


@routes.operation("DELETE", "/players/me/tokens", needs="player")
@routes.errors("not_allowed")
@routes.reply(204, description="Every device is signed out.")
def sign_out_everywhere(players: Players) -> None:
    """Sign out every device

    All your tokens stop working within 5 seconds, and their streams end. Pushes stop, and your
    recovery code is void. A guest cannot sign in again afterwards.
    """
    players.sessions.sign_out(account_holder().id)


@routes.operation("GET", "/players/me/games", needs="player")
@routes.query(GameListQuerySchema)
def list_own_games(
    players: Players,
    limit: int,
    dealt: bool,
    practice: bool,
    status: Status | None,
    cursor: str | None,
) -> GameList:
    """List your games

    The latest changed first. A waiting game in which your seat has not `joined` is a challenge or
    a rematch offer. A finished game stays listed, as `expired`, when the game itself has gone.
    """
    return players.lists.page(
        calling_player().id, status, limit, cursor, dealt=dealt, practice=practice
    )


@routes.operation("GET", "/players/me/inbox", needs="player")
@routes.errors("too_many_streams")
@routes.query(InboxQuerySchema)
def read_inbox(players: Players, after: int, limit: int, wait: int) -> Inbox:
    """Read or wait for notices

    One connection for all your games. Send `last_notice_id` back as `after`. The latest 200
    notices are kept, and 200 more from strangers. `your_turn` comes only while you are not
    watching that game, or after 30 seconds without your move.
    """
    player_id = calling_player().id
    found = players.inboxes.read(player_id, after, limit)
    if wait and not found.notices and found.last_notice_id == after:
        client = waiting_client(is_seated=True)
        on_beat = partial(players.bots.note_waiting, calling_player())
        found = players.inboxes.wait(client, player_id, after, limit, wait, on_beat)
    return found


@routes.operation("GET", "/bots", needs="app")
@routes.query(PageQuerySchema)
def list_bots(players: Players, limit: int, cursor: str | None) -> BotList:
    """List the automated players that are online

    Those of this app that are waiting on their inbox now. Anyone can challenge one.
    """
    return players.bots.page(calling_app(), limit, cursor)


@routes.operation("GET", "/players/<player_id>", needs="viewer")
def get_profile(players: Players, player_id: str) -> Profile:
    """Read a player's profile

    Anyone may. Only the player and the app's key see `external_id`.
    """
    is_own = caller().player_id == player_id or caller().key_app is not None
    return profile_of(players, *find_player(players.store, player_id), is_own=is_own)


@routes.operation("DELETE", "/players/<player_id>", needs="backend")
@routes.reply(204, description="The player is erased.")
def erase_player(players: Players, player_id: str) -> None:
    """Erase a player

    As `DELETE /v1/players/me`, for the app's backend.
    """
    players.erasures.erase(find_player(players.store, player_id)[1].id)
