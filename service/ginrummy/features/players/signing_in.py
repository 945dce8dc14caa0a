"""Making a guest, and signing in by the app's backend, a provider or a recovery code."""

from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ginrummy.features.players.accounts import Subject
from ginrummy.features.players.context import Players
from ginrummy.features.players.sessions import new_token
from ginrummy.features.players.store import DEFAULT_NAME, Player
from ginrummy.messages import Message
from ginrummy.platform.apps import App
from ginrummy.platform.config.apps import DEFAULT_PROVIDER
from ginrummy.platform.http import gate
from ginrummy.platform.http.callers import Caller, Identity, banned
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.http.requests.idempotency import request_secrets
from ginrummy.platform.http.requests.names import check_names
from ginrummy.platform.redis.claims import CLAIM_SECONDS
from ginrummy.platform.tokens import RequestSecrets, new_id

BYTES_A_GUEST = 1024


class SignInRequest(Struct, frozen=True):
    name: str | None = None
    avatar: str | None = None
    expires_in: int | None = None
    app: str | None = None
    external_id: str | None = None
    id_token: str | None = None
    recovery_code: str | None = None
    automated: bool = False


class Session(NamedTuple):
    app: App
    player: Player
    token: str
    is_new: bool


def sign_in(players: Players, caller: Caller, request: SignInRequest, key: str | None) -> Session:
    if request.recovery_code:
        return _recover(players, caller, request.recovery_code, key)
    if request.external_id and caller.key_app is None:
        raise Refused("invalid_api_key", Message("external_id_needs_key"))
    if request.expires_in:
        caller.require_key_for("expires_in")
    app, service = _app_of(players, caller, request), players.service
    subject = Subject(DEFAULT_PROVIDER, request.external_id) if request.external_id else None
    if request.id_token:
        caller.refuse_a_page_token()  # it would link the page's guest to this identity
        subject = _subject_of(players, app, request.id_token)
    if subject:
        players.bans.refuse_if_banned(app, subject.provider, subject.id)
    is_new = subject is None or players.accounts.holder_of(app, subject) is None
    is_new_guest = is_new and (subject is None or subject.is_anonymous)
    if is_new_guest and not app.settings.guests:
        raise Refused("guests_not_allowed")
    if is_new:
        check_names(app, caller, {"name": request.name})
    if is_new_guest and caller.key_app is None:
        gate.count_against(service.settings.guest_limit, f"guests:{gate.network()}")
    terms = "player", app.id, subject and subject.id, replace(request, id_token=None)
    seconds = min(request.expires_in or CLAIM_SECONDS, CLAIM_SECONDS)
    with request_secrets(service.claims, caller, key, *terms, seconds=seconds) as secrets:
        if is_new_guest:
            service.headroom.reserve(secrets.id(), BYTES_A_GUEST)
        service.apps.note_in_use(app)
        signing_in = _SigningIn(players, app, caller, request, secrets)
        return signing_in.as_user(subject) if subject else signing_in.as_guest()


@dataclass
class _SigningIn:
    players: Players
    app: App
    caller: Caller
    request: SignInRequest
    secrets: RequestSecrets

    def as_guest(self) -> Session:
        if not self._add(self.secrets.id(), None):
            raise Refused("player_not_found")  # a repeat, after the guest was erased
        return self._session(self.secrets.id(), is_new=True)

    def as_user(self, subject: Subject) -> Session:
        """The identity is claimed first. Whoever then gets to its player's keys makes them."""
        accounts, asking = self.players.accounts, self.caller.player
        guest_id = asking.id if asking and asking.is_guest else None
        candidate = guest_id or self.secrets.id()

        while not self._add(player_id := accounts.link(self.app, subject, candidate), subject):
            accounts.unlink(self.app, subject, player_id)
            candidate = new_id()
        if player_id != candidate or guest_id:  # they may have been a guest until now
            self.players.sessions.announce_change(player_id)
        return self._session(player_id, is_new=player_id == candidate != guest_id)

    def _add(self, player_id: str, subject: Subject | None) -> bool:
        request = self.request
        return self.players.accounts.add(
            self.app,
            player_id,
            request.name or DEFAULT_NAME,
            subject,
            None if request.expires_in else new_token(player_id, self.secrets),
            is_for_key=bool(self.caller.key_app),
            is_automated=request.automated,
        )

    def _session(self, player_id: str, *, is_new: bool) -> Session:
        players, request = self.players, self.request
        if self.caller.key_app:
            players.names.follow_backend(self.app, player_id, request.name, request.avatar)
        elif is_new and request.avatar:
            players.store.set_once(player_id, "avatar", request.avatar)
        if is_new:
            players.names.update(self.app, player_id)
        if (player := players.store.find(player_id)) is None:
            raise Refused("player_not_found")
        token = new_token(player_id, self.secrets)
        if request.expires_in:
            token = players.accounts.page_tokens.add(player, token, request.expires_in)
        return Session(self.app, player, token, is_new)


def add_identity(players: Players, player: Identity, id_token: str) -> None:
    app, accounts = player.app, players.accounts
    subject = _subject_of(players, app, id_token)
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


def _recover(players: Players, caller: Caller, code: str, key: str | None) -> Session:
    with gate.guessing():
        player = players.store.find(players.accounts.holder_of_recovery_code(code) or "")
        app = players.service.apps.by_id(player.app) if player else None
        if player is None or app is None or (caller.app and caller.app.id != app.id):
            raise Refused("invalid_recovery_code")
        issued_at = player.recovery_issued_at
        if issued_at and players.sessions.has_leaked(app.id, issued_at):
            raise Refused("invalid_recovery_code")
        if until := player.ban_in_force(players.service.now()):
            raise banned(until)
        with request_secrets(players.service.claims, caller, key, "recover", code) as secrets:
            token = new_token(player.id, secrets)
            if not players.accounts.recover(player.id, code, token):
                raise Refused("invalid_recovery_code")
    return Session(app, player, token, is_new=False)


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
    named = apps.named().values()
    able = [
        each for each in named if (each.settings.providers if by_token else each.settings.guests)
    ]
    if len(able) > 1:
        raise invalid_field("app", "several_apps")
    if by_token and not able:
        raise invalid_field("id_token", "app_has_no_provider")
    if not able:
        raise Refused("guests_not_allowed")
    return able[0]
