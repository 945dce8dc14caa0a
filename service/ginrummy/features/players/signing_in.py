"""Making a guest, and signing in by the app's backend, a provider or a recovery code."""

from typing import NamedTuple

from msgspec import Struct

from ginrummy.features.players.accounts import Subject
from ginrummy.features.players.context import Players
from ginrummy.features.players.sessions import new_token
from ginrummy.messages import Message
from ginrummy.platform.apps import App
from ginrummy.platform.config.apps import DEFAULT_PROVIDER
from ginrummy.platform.http import gate
from ginrummy.platform.http.callers import Caller, Identity
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.http.requests.idempotency import request_secrets
from ginrummy.platform.http.requests.names import check_names
from ginrummy.platform.tokens import RequestSecrets, new_id

DEFAULT_NAME = "Player"
BYTES_A_GUEST = 1024


class SignInRequest(Struct, frozen=True):
    name: str = DEFAULT_NAME
    app: str | None = None
    external_id: str | None = None
    id_token: str | None = None
    recovery_code: str | None = None
    automated: bool = False


class Session(NamedTuple):
    app: App
    player_id: str
    token: str
    is_new: bool


def sign_in(players: Players, caller: Caller, request: SignInRequest, key: str | None) -> Session:
    if request.recovery_code:
        return _recover(players, caller, request.recovery_code, key)
    if request.external_id and caller.key_app is None:
        raise Refused("invalid_api_key", Message("external_id_needs_key"))
    app, service = _app_of(players, caller, request), players.service
    subject = Subject(DEFAULT_PROVIDER, request.external_id) if request.external_id else None
    if request.id_token:
        subject = _subject_of(players, app, request.id_token)
    elif not (subject or app.settings.guests):
        raise Refused("guests_not_allowed")

    if subject:
        players.bans.refuse_if_banned(app, subject.provider, subject.id)
    is_new = subject is None or players.accounts.holder_of(app, subject) is None
    if is_new and request.name != DEFAULT_NAME:
        check_names(app, caller, {"name": request.name})
    is_new_guest = is_new and (subject is None or subject.is_anonymous)
    if is_new_guest and caller.key_app is None:
        gate.count_against(service.settings.guest_limit, f"guests:{gate.network()}")
    terms = "player", app.id, request.name, subject and subject.id, request.automated
    with request_secrets(service.claims, caller, key, *terms) as secrets:
        if is_new_guest:
            service.headroom.reserve(secrets.id(), BYTES_A_GUEST)
        service.apps.note_in_use(app)
        if subject:
            return _sign_in_user(players, app, caller, request, subject, secrets)
        token = new_token(secrets.id(), secrets)
        if not players.accounts.add(
            app,
            secrets.id(),
            request.name,
            None,
            token,
            is_for_key=bool(caller.key_app),
            is_automated=request.automated,
        ):
            raise Refused("player_not_found")  # a repeat, after the guest was erased
        return Session(app, secrets.id(), token, is_new=True)


def add_identity(players: Players, player: Identity, id_token: str) -> None:
    app, accounts, subject = (
        player.app,
        players.accounts,
        _subject_of(players, player.app, id_token),
    )
    players.bans.refuse_if_banned(app, subject.provider, subject.id)
    if (holder := accounts.link(app, subject, player.id)) != player.id:
        if not players.erasures.write_tombstone(holder):
            raise Refused("identity_taken")
        accounts.unlink(app, subject, holder)
        return add_identity(players, player, id_token)
    if not accounts.add(app, player.id, None, subject, None):
        accounts.unlink(app, subject, player.id)
        raise Refused("identity_taken", Message("provider_is_linked", provider=subject.provider))
    return players.sessions.announce_change(player.id)


def remove_identity(players: Players, player: Identity, provider: str) -> None:
    if provider == DEFAULT_PROVIDER and provider not in player.app.settings.providers:
        raise Refused("not_allowed", Message("external_id_is_the_apps"))
    if not players.accounts.remove_identity(player.app, player.id, provider):
        raise Refused("last_identity")
    players.sessions.announce_change(player.id)


def _subject_of(players: Players, app: App, id_token: str) -> Subject:
    if (subject_of := players.subject_of.get(app.settings.name)) is None:
        raise invalid_field("id_token", "app_has_no_provider")
    subject = subject_of(id_token)
    players.service.apps.note_in_use(app, subject.provider)
    return subject


def _sign_in_user(
    players: Players,
    app: App,
    caller: Caller,
    request: SignInRequest,
    subject: Subject,
    secrets: RequestSecrets,
) -> Session:
    """The identity is claimed first. Whoever then gets to its player's keys first makes them."""
    guest_id = caller.player_id if caller.player and caller.player.is_guest else None
    candidate = guest_id or secrets.id()
    while True:
        player_id = players.accounts.link(app, subject, candidate)
        token = new_token(player_id, secrets)
        if players.accounts.add(
            app,
            player_id,
            request.name,
            subject,
            token,
            is_for_key=bool(caller.key_app),
            is_automated=request.automated,
        ):
            break
        players.accounts.unlink(app, subject, player_id)
        candidate = new_id()
    if player_id != candidate or guest_id:  # they may have been a guest until now
        players.sessions.announce_change(player_id)
    return Session(app, player_id, token, is_new=player_id == candidate != guest_id)


def _recover(players: Players, caller: Caller, code: str, key: str | None) -> Session:
    with gate.guessing():
        player = players.store.find(players.accounts.holder_of_recovery_code(code) or "")
        app = players.service.apps.by_id(player.app) if player else None
        if player is None or app is None or (caller.app and caller.app.id != app.id):
            raise Refused("invalid_recovery_code")
        issued_at = player.recovery_issued_at
        if issued_at and players.sessions.has_leaked(app.id, issued_at):
            raise Refused("invalid_recovery_code")
        if player.banned_until > players.service.now():
            raise Refused("player_banned")
        with request_secrets(players.service.claims, caller, key, "recover", code) as secrets:
            if not players.accounts.recover(
                player.id, code, token := new_token(player.id, secrets)
            ):
                raise Refused("invalid_recovery_code")
    return Session(app, player.id, token, is_new=False)


def _app_of(players: Players, caller: Caller, request: SignInRequest) -> App:
    apps = players.service.apps
    if app := apps.if_open():
        return app
    if caller.app and request.app in (None, caller.app.settings.name):
        return caller.app
    if request.app:
        if caller.app or request.app not in apps.named():
            raise invalid_field("app", "not_your_app" if caller.app else "no_such_app")
        return apps.named()[request.app]
    by_token = request.id_token is not None
    able = [
        a
        for a in apps.named().values()
        if (a.settings.providers if by_token else a.settings.guests)
    ]
    if len(able) > 1:
        raise invalid_field("app", "several_apps")
    if by_token and not able:
        raise invalid_field("id_token", "app_has_no_provider")
    if not able:
        raise Refused("guests_not_allowed")
    return able[0]
