"""Who is asking: the request's API key, seat token or player token."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

from msgspec import Struct

from ginrummy.messages import Message
from ginrummy.platform.apps import App, Staff
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.times import FOREVER, as_text
from ginrummy.platform.tokens import digest

PLAYER_TOKEN_PREFIX = "p_"  # a seat's token has no underscore


def banned(until: int) -> Refused:
    if until == FOREVER:
        return Refused("player_banned")
    return Refused("player_banned", Message("player_banned_until", until=as_text(until)))


class Identity(Struct, frozen=True):
    """The player that a token stands for."""

    id: str
    app: App
    is_guest: bool
    issued_at: int | None = None  # when the app's key was given this token
    banned_until: int = 0  # 0 unless a ban is in force
    is_name_locked: bool = False
    is_automated: bool = False
    expires_at: int | None = None  # only a token for one page does

    def refuse_if_banned(self) -> None:
        if self.banned_until:
            raise banned(self.banned_until)


class Identities(Protocol):
    def identify(self, token: str) -> Identity:
        """Raise Refused if the token is not, or no longer, a player's."""

    def check_seat(self, owner: str | None, player_id: str | None, issued_at: int | None) -> None:
        """Raise Refused if a seat's token is revoked, or its player is banned."""

    def on_sign_out(self, player_id: str, tell: Callable[[], None]) -> AbstractContextManager[None]:
        """Within the block, call `tell` whenever this player's tokens may have been revoked."""


class Caller(Struct, frozen=True):
    token: str | None = None  # "" for an Authorization header that holds no Bearer token
    player: Identity | None = None
    key_app: App | None = None  # the app whose key was sent
    staff: Staff | None = None  # only on the routes that take a staff key
    identities: Identities | None = None  # with a seat's token, for once its seat is known

    @property
    def seat_token_hash(self) -> str | None:
        return digest(self.token) if self.token and not self.player else None

    @property
    def app(self) -> App | None:
        if self.staff:
            return self.staff.app
        return self.key_app or (self.player.app if self.player else None)

    @property
    def app_id(self) -> str | None:
        return app.id if (app := self.app) else None

    @property
    def player_id(self) -> str | None:
        return self.player.id if self.player else None

    @property
    def is_only_a_player(self) -> bool:
        return self.player is not None and self.key_app is None

    def seat_name(self, asked: str | None) -> str | None:
        """One who may not rename themselves sits down under the name that they have."""
        is_locked = self.player and self.player.is_name_locked
        return None if is_locked or self._is_only_a_page else asked

    def refuse_a_page_token(self) -> None:
        if self._is_only_a_page:
            raise Refused("not_allowed", Message("not_with_a_page_token"))

    def require_key_for(self, field: str) -> None:
        if self.key_app is None:
            raise Refused("not_allowed", Message("field_needs_key", field=field))

    @property
    def _is_only_a_page(self) -> bool:
        return bool(self.player and self.player.expires_at and not self.key_app)

    def required_player(self) -> Identity:
        if self.player is None:
            code = "token_required" if self.token is None else "invalid_token"
            raise Refused(code, Message("player_token_required"))
        return self.player
