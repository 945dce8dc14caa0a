"""The routes for keeping an account: identities, the recovery code and the export."""

from flask import Response

from ginrummy.features.players import signing_in
from ginrummy.features.players.context import Players
from ginrummy.features.players.profiles import export_pieces, find_player, profile_of
from ginrummy.features.players.replies import Export, Profile, RecoveryCode
from ginrummy.platform.config import RateLimit
from ginrummy.platform.http.gate import account_holder, calling_player, count_against
from ginrummy.platform.http.replies import long_reply
from ginrummy.platform.http.requests.fields import Request, Text
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.tokens import digest

EXPORTS = RateLimit(20, 3600)
routes = Routes[Players]("accounts", "Ways to sign in again, and the export of a player's data.")


class IdentityRequestSchema(Request):
    id_token = Text(16_000, required=True, about="A JWT from one of the app's providers.")


@routes.operation("POST", "/players/me/identities", needs="player")
@routes.errors(
    "invalid_id_token", "identity_taken", "provider_unavailable", "player_not_found", "not_allowed"
)
@routes.body(IdentityRequestSchema, {"id_token": "eyJ…"})
def add_identity(players: Players, wanted: dict[str, str]) -> Profile:
    """Add a way to sign in

    A player can have one identity at each provider. Adding one that you have is harmless.
    """
    signing_in.add_identity(players, account_holder(), wanted["id_token"])
    return profile_of(players, *find_player(players.store, "me"), is_own=True)


@routes.operation("DELETE", "/players/me/identities/<provider>", needs="player")
@routes.errors("last_identity", "not_allowed")
@routes.reply(204, description="You have no identity at that provider.")
def remove_identity(players: Players, provider: str) -> None:
    """Remove a way to sign in

    `provider` is one of your profile's `identities`. The last one cannot be removed.
    """
    signing_in.remove_identity(players, account_holder(), provider)


@routes.operation("POST", "/players/me/recovery-code", needs="player")
@routes.errors("not_allowed")
def make_recovery_code(players: Players) -> RecoveryCode:
    """Make a recovery code

    With it, `POST /v1/players` signs you in on another phone, once. It replaces any earlier code.
    """
    player = account_holder()
    return RecoveryCode(players.accounts.new_recovery_code(player.id, player.issued_at))


@routes.operation("GET", "/players/me/export", needs="account", rate_limited=True)
@routes.errors("player_not_found")
@routes.reply(200, Export)
def export_own_data(players: Players) -> Response:
    """Export your data

    All that is kept about you, as one document. Each game's moves are in its record.
    """
    count_against(EXPORTS, f"exports:{digest(calling_player().id)}")
    return long_reply(export_pieces(players, *find_player(players.store, "me")))
