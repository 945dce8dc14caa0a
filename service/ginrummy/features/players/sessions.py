"""Knowing a player by their token, and hearing when their tokens are revoked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from ginrummy.features.players.accounts import Accounts
from ginrummy.features.players.figures import Figures
from ginrummy.features.players.page_tokens import expiry_in
from ginrummy.features.players.revoking import Leaks
from ginrummy.features.players.store import PlayerStore
from ginrummy.messages import Message
from ginrummy.platform.http.callers import PLAYER_TOKEN_PREFIX, Identity, banned
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis import keys
from ginrummy.platform.service import Service
from ginrummy.platform.times import SECOND
from ginrummy.platform.tokens import ID, RequestSecrets

T = TypeVar("T")
TRUSTED_MS = 4 * SECOND  # so a token stops within 5 s, even if no worker hears the announcement
MOST_REMEMBERED = 20_000

_CHANNEL = keys.of_every_shard("signed-out")[0]


def new_token(player_id: str, secrets: RequestSecrets) -> str:
    """It holds the player's id, so checking it takes one trip, to the player's own slot."""
    return f"{PLAYER_TOKEN_PREFIX}{player_id}_{secrets.token()}"


def _id_in(token: str) -> str:
    return token.removeprefix(PLAYER_TOKEN_PREFIX).partition("_")[0]


class Sessions:
    def __init__(
        self, service: Service, players: PlayerStore, accounts: Accounts, figures: Figures
    ) -> None:
        self._service, self._players, self._accounts = service, players, accounts
        self._figures, self.leaks = figures, Leaks(service.redis)
        # What was read lately, with when to read it again: by player or app, and then by token.
        self._checked: dict[str, dict[str, tuple[Any, int]]] = {}
        self._listeners: dict[str, list[Callable[[], None]]] = {}
        self._announcements = 0

    def listen(self) -> None:
        self._service.subscriber.add(_CHANNEL, self._hear)

    def identify(self, token: str) -> Identity:
        identity = self._remembered(_id_in(token), token, self._read_identity)
        self._refuse_if_expired(identity.expires_at)
        return identity

    def _refuse_if_expired(self, expires_at: int | None) -> None:
        if expires_at is not None and expires_at <= self._service.now():
            raise Refused("token_expired")

    def check_seat(self, owner: str | None, player_id: str | None, issued_at: int | None) -> None:
        if owner and issued_at and self.has_leaked(owner, issued_at):
            raise Refused("invalid_token", Message("token_revoked"))
        if owner and player_id and (until := self._remembered(player_id, "", self._read_ban)):
            raise banned(until)

    def has_leaked(self, owner: str, issued_at: int) -> bool:
        return any(issued_at in span for span in self._remembered(owner, "", self._read_leaks))

    def _remembered(self, subject: str, token: str, read: Callable[[str, str], T]) -> T:
        now = self._service.now()
        if (checked := self._checked.get(subject, {}).get(token)) and now < checked[1]:
            return cast("T", checked[0])
        announcements, found = self._announcements, read(subject, token)
        if len(self._checked) >= MOST_REMEMBERED:
            self._checked.clear()
        if announcements == self._announcements:  # else the answer may already be old
            self._checked.setdefault(subject, {})[token] = found, now + TRUSTED_MS
        return found

    def _read_identity(self, player_id: str, token: str) -> Identity:
        self._refuse_if_expired(expires_at := expiry_in(token))
        is_id, now = ID.fullmatch(player_id), self._service.now()
        player, issued_at = self._accounts.check_token(player_id, token) if is_id else (None, None)
        if player is None or (app := self._service.apps.by_id(player.app)) is None:
            raise Refused("invalid_token", Message("not_a_player_token"))
        # Read afresh, since the age of what is remembered would be added to this answer's.
        if issued_at and any(issued_at in span for span in self.leaks.spans(app.id)):
            raise Refused("invalid_token", Message("token_revoked"))
        self._figures.note_active(app, player)
        return Identity(
            player_id,
            app,
            player.is_guest,
            issued_at,
            player.ban_in_force(now),
            player.name_locked_until > now,
            player.automated,
            expires_at,
        )

    def _read_ban(self, player_id: str, _: str) -> int:
        player = self._players.find(player_id)
        return player.ban_in_force(self._service.now()) if player else 0

    def _read_leaks(self, owner: str, _: str) -> list[range]:
        app = self._service.apps.by_id(owner)
        return self.leaks.spans(app.id if app else owner)

    @contextmanager
    def on_sign_out(self, player_id: str, tell: Callable[[], None]) -> Iterator[None]:
        self._listeners.setdefault(player_id, []).append(tell)
        tell()  # the announcement may have come since the request was let in
        try:
            yield
        finally:
            self._listeners[player_id].remove(tell)
            if not self._listeners[player_id]:
                del self._listeners[player_id]

    def sign_out(self, player_id: str) -> None:
        self._accounts.sign_out(player_id)
        self.announce_change(player_id)

    def announce_change(self, player_id: str) -> None:
        """Have every worker check this player's tokens again. With "", everyone's."""
        self._hear(player_id.encode())
        self._service.redis.publish(_CHANNEL, player_id)

    def _hear(self, message: bytes | None) -> None:
        self._announcements += 1
        for player_id in [message.decode()] if message else [*self._checked, *self._listeners]:
            self._checked.pop(player_id, None)
            for tell in self._listeners.get(player_id, ()):
                tell()
