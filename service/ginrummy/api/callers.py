"""Who is asking: the request's API key, seat token or player token."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from ipaddress import IPv6Address, ip_address
from typing import Protocol
from wsgiref.types import WSGIEnvironment

from flask import request
from msgspec import Struct

from ginrummy.api.apps import OPEN_APP, App
from ginrummy.api.problems import Refused
from ginrummy.api.service import Service, service
from ginrummy.api.tokens import digest
from ginrummy.config import RateLimit
from ginrummy.messages import Message

PLAYER_TOKEN_PREFIX = "p_"  # a seat's token has no underscore


class Identity(Struct, frozen=True):
    """The player that a token stands for."""

    id: str
    app: App
    is_guest: bool


class Identities(Protocol):
    def identify(self, token: str) -> Identity:
        """Raise Refused if the token is not, or no longer, a player's."""

    def on_sign_out(self, player_id: str, tell: Callable[[], None]) -> AbstractContextManager[None]:
        """Within the block, call `tell` whenever this player's tokens may have been revoked."""


class Caller(Struct, frozen=True, dict=True):
    token: str | None = None  # "" for an Authorization header that holds no Bearer token
    player: Identity | None = None
    key_app: App | None = None  # the app whose key was sent

    @cached_property
    def seat_token_hash(self) -> str | None:
        return digest(self.token) if self.token and not self.player else None

    @property
    def app(self) -> App | None:
        return self.key_app or (self.player.app if self.player else None)

    @property
    def app_id(self) -> str | None:
        return app.id if (app := self.app) else None

    @property
    def player_id(self) -> str | None:
        return self.player.id if self.player else None


def identify(parts: Service, token: str | None, key_app: App | None = None) -> Caller:
    if not (token and token.startswith(PLAYER_TOKEN_PREFIX)):
        return Caller(token, None, key_app)
    player = parts.get(Identities).identify(token)
    if key_app and key_app.id != player.app.id:
        raise Refused("invalid_token", Message("token_of_another_app"))
    return Caller(token, player, key_app)


def caller() -> Caller:
    return caller_of(service(), request.environ)


def caller_of(parts: Service, environ: WSGIEnvironment) -> Caller:
    if (known := environ.get("ginrummy.caller")) is None:
        key = environ.get("HTTP_X_API_KEY")
        key_app = parts.apps.by_key(digest(key)) if key else None
        known = identify(parts, bearer_token(environ.get("HTTP_AUTHORIZATION")), key_app)
        environ["ginrummy.caller"] = known
    assert isinstance(known, Caller)
    return known


def bearer_token(header: str | None) -> str | None:
    if header is None:
        return None
    scheme, _, token = header.strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def calling_app() -> App:
    """The app of the key or player token. A service without keys has just one."""
    if app := caller().app:
        return app
    if service().apps.is_open:
        return OPEN_APP
    raise Refused("invalid_api_key")


def calling_player() -> Identity:
    asking = caller()
    if asking.player:
        return asking.player
    code = "token_required" if asking.token is None else "invalid_token"
    raise Refused(code, Message("player_token_required"))


def count_against_rate_limit() -> None:
    """A caller who proves nothing is counted by address, so wrong keys and tokens count too."""
    limit = service().settings.rate_limit
    try:
        asking = caller()
    except Refused:
        count_against(limit, network())
        raise
    count_against(limit, asking.player_id or asking.app_id or network())


def count_against(limit: RateLimit | None, who: str) -> None:
    if limit and (wait := service().rates.seconds_to_wait(who, limit.requests, limit.seconds)):
        message = Message("rate_limited", limit=limit.requests, seconds=limit.seconds, wait=wait)
        raise Refused("rate_limited", message, retry_after=wait)


def network() -> str:
    """A hash of the caller's address. An IPv6 subscriber has a whole /64 to send from."""
    address = request.remote_addr or ""
    # Some load balancers add the port: 192.0.2.1:50123, or [2001:db8::1]:50123.
    if address.startswith("["):
        address = address[1:].partition("]")[0]
    elif address.count(":") == 1:
        address = address.partition(":")[0]
    try:
        parsed = ip_address(address)
    except ValueError:
        return digest(address)
    if isinstance(parsed, IPv6Address):
        return digest(str(parsed.ipv4_mapped or int(parsed) >> 64))
    return digest(address)
