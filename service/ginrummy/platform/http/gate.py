"""The gate that every request passes: it says who is asking, and whether they may."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, cast
from wsgiref.types import WSGIEnvironment

from flask import current_app, request

from ginrummy.messages import Message
from ginrummy.platform import parties
from ginrummy.platform.apps import App, Staff
from ginrummy.platform.config import RateLimit
from ginrummy.platform.http.callers import PLAYER_TOKEN_PREFIX, Caller, Identities, Identity
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.http.waiting import WaitingClient, WaitingRoom
from ginrummy.platform.service import Service
from ginrummy.platform.tokens import digest

WRONG_GUESSES, GUESSES_IN_EARNEST = RateLimit(30, 60), RateLimit(600, 60)  # share one count
OWN_WRONG_GUESSES = RateLimit(3, 86400)
TO_A_CROWDED_PLAYER = RateLimit(5, 86400)
Needs = Literal[
    "nothing",
    "viewer",  # a seat's or player's token if there is one, and the app's key if there is one
    "anyone",  # as "viewer", and the key may be a staff key
    "seat",  # a seat's or player's token
    "player",  # a player's token
    "account",  # a player's token, even if they are banned
    "app",  # the app's key or a player's token, unless the service has no keys
    "organiser",  # as "app", or a staff key
    "staff",  # a staff key or the app's key
    "backend",  # the app's key; on a service without keys the route does not exist
    "any_key",  # also as a Bearer token, unless only this machine can reach the service
]


class Gate:
    def __init__(self, service: Service, identities: Identities) -> None:
        self.service, self._identities = service, identities
        self.waiting_room = WaitingRoom(service.settings.max_streams, identities)

    def admit(self, token: str | None, key: str | None, needs: Needs) -> Caller:
        """The one guard. A move passes it whether it comes singly, in a batch or through Flask."""
        apps, player = self.service.apps, None
        key_app = apps.by_key(digest(key)) if key else None
        takes_staff = needs in ("staff", "organiser", "anyone")
        staff = apps.staff_by_key(digest(key)) if key and takes_staff else None
        if token and token.startswith(PLAYER_TOKEN_PREFIX):
            player = self._identities.identify(token)
            if (own := staff.app if staff else key_app) and own.id != player.app.id:
                raise Refused("invalid_token", Message("token_of_another_app"))
            if needs not in ("account", "nothing"):
                player.refuse_if_banned()
        asking = Caller(token, player, key_app, staff, self._identities)
        if needs == "seat" and token is None:
            raise Refused("token_required")
        if needs in ("player", "account"):
            asking.required_player()
        if needs == "staff" and staff is None:
            cause = "no_keys" if apps.is_open else "staff_key_needed"
            raise Refused("invalid_api_key", Message(cause))
        if needs == "backend" and not key_app:
            raise Refused("invalid_api_key")
        if needs in ("app", "organiser") and not (asking.app or apps.is_open):
            raise Refused("invalid_api_key")
        return asking

    def admit_request(self, environ: WSGIEnvironment, needs: Needs) -> Caller:
        token, key = _bearer_token(environ.get("HTTP_AUTHORIZATION")), environ.get("HTTP_X_API_KEY")
        if needs == "any_key" and self.service.settings.is_exposed:
            raise Refused("invalid_api_key", Message("no_keys"))
        if needs == "any_key" and not self.service.apps.is_open:
            if not any(self.service.apps.is_key(digest(each or "")) for each in (key, token)):
                raise Refused("invalid_api_key")
            return Caller()
        return self.admit(token, key, needs)

    def party_of(self, environ: WSGIEnvironment) -> parties.Party:
        key = environ.get("HTTP_X_API_KEY")
        if key and (name := self.service.apps.name_by_key(digest(key))):
            return parties.of_app(name)
        return parties.of_address(environ.get("REMOTE_ADDR", ""))

    def count_request(self, environ: WSGIEnvironment) -> None:
        """A caller who proves nothing is counted by address, so wrong keys and tokens count too."""
        asking = Caller()
        try:
            asking = self.admit_request(environ, "nothing")
        finally:
            if asking.key_app is None:  # a backend speaks for all its users
                count_against(self.service.settings.rate_limit, name_of(asking))


def gate() -> Gate:
    return cast("Gate", current_app.extensions["gate"])


def caller() -> Caller:
    return cast("Caller", request.environ["ginrummy.caller"])


def calling_app() -> App:
    """The app of the key or player token. A service without keys has just one."""
    if app := caller().app or gate().service.apps.if_open():
        return app
    raise Refused("invalid_api_key")


def calling_player() -> Identity:
    return caller().required_player()


def account_holder() -> Identity:
    """The calling player, for a change that a token for one page may not make."""
    caller().refuse_a_page_token()
    return calling_player()


def calling_staff() -> Staff:
    if (staff := caller().staff) is None:
        raise Refused("invalid_api_key")
    return staff


def waiting_client(*, is_seated: bool) -> WaitingClient:
    """A place for this request to wait in. Those who are seated keep theirs the longest."""
    return gate().waiting_room.admit(caller(), request.environ, is_seated=is_seated)


def name_of(asking: Caller) -> str:
    """Whom a limit counts this caller as."""
    return asking.player_id or asking.app_id or network()


def count_against(limit: RateLimit | None, who: str) -> None:
    if limit and (wait := gate().service.rates.seconds_to_wait(who, limit.requests, limit.seconds)):
        raise _over(limit, wait)


def count_for_crowded(what: str, player_id: str, *, is_crowded: bool) -> None:
    """Count a stranger's request to a player. Once they have many, each address gets only a few."""
    if party := parties.current.get():
        who = f"{what}:{digest(party.name + player_id)}"
        wait = gate().service.rates.seconds_to_wait(who, *TO_A_CROWDED_PLAYER)
        if wait and is_crowded:
            raise Refused("rate_limited", Message("player_is_crowded"), retry_after=wait)


@contextmanager
def guessing() -> Iterator[None]:
    """Within the block a code is looked up, and a refusal counts as a wrong guess.

    Guesses count by address, since new guests cost nothing. A right code gets through, unless the
    address is guessing in earnest and the caller is not a player with a clean record.
    """
    rates, asking = gate().service.rates, caller()
    who = f"guesses:{asking.key_app.id if asking.key_app else network()}"
    own = asking.player and f"guesses:{digest(asking.player.id)}"
    wait = rates.seconds_until_room(who, GUESSES_IN_EARNEST.requests)
    if wait and (not own or rates.seconds_until_room(own, OWN_WRONG_GUESSES.requests)):
        raise _over(GUESSES_IN_EARNEST, wait)
    try:
        yield
    except Refused:
        if own:
            rates.seconds_to_wait(own, *OWN_WRONG_GUESSES)
        count_against(WRONG_GUESSES, who)
        raise


def _over(limit: RateLimit, wait: int) -> Refused:
    message = Message("rate_limited", limit=limit.requests, seconds=limit.seconds, wait=wait)
    return Refused("rate_limited", message, retry_after=wait)


def network() -> str:
    """A hash of the caller's address."""
    return parties.of_address(request.remote_addr or "").name


def _bearer_token(header: str | None) -> str | None:
    if header is None:
        return None
    scheme, _, token = header.strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
