"""A player at the service."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import Any
from urllib.parse import quote

from msgspec import ValidationError, convert

from ginrummy.bots import LEVELS
from ginrummy.features.players.replies import (
    BotList,
    GameList,
    ListedGame,
    Notice,
    OnlineBot,
    Profile,
)
from ginrummy.features.tables.http.replies import Created, Seated
from ginrummy.toolkit.client.session import Session
from ginrummy.toolkit.client.table import POLL_SECONDS, Table


class Client(Session):
    """Keyword arguments are the fields of the route's body. Threads may share a client."""

    def sign_in(self, **request: Any) -> Profile:
        """With a token and no other way to sign in, it is that token's player."""
        is_another = bool(request.keys() & {"external_id", "id_token", "recovery_code"})
        if self.token and not is_another:
            return self.profile()
        reply = self.post_durably("signing-in", "players", request, replacing=is_another)
        self.token = self.store["token"] = reply["token"]
        return convert(reply["player"], Profile)

    def sign_out(self) -> None:
        """Forget the token here. It stays valid elsewhere."""
        self.token = None
        self.store.pop("token", None)

    def profile(self, player_id: str = "me") -> Profile:
        return convert(self.call(f"players/{quote(player_id, safe='')}"), Profile)

    def table(self, game_id: str, token: str | None = None) -> Table:
        """`token` is a seat's. A move that was cut off by a crash is finished first."""
        return Table(self, game_id, token)

    def create_game(self, **request: Any) -> Table:
        """You sit in your player's seat, or else in the first. `credentials` has the others."""
        created = convert(self.call("games", body=request), Created)
        tokens = (each.token for each in created.credentials if each.token)
        table = self.table(created.game.id, None if created.game.you else next(tokens, None))
        table.credentials = created.credentials
        return table

    def challenge(self, opponent: str, **request: Any) -> Table:
        """`opponent` is a bot's level or a player's id."""
        other = {"bot": opponent} if opponent in LEVELS else {"player_id": opponent}
        own = {"player_id": "me", "entropy": secrets.token_hex(16)}
        return self.create_game(players=[own, other], **request)

    def sit_at(self, game: ListedGame) -> Table:
        """Open one of `games()`. A challenge, or the offer of a rematch, is accepted."""
        if game.players[game.seat].joined:
            return self.table(game.id)
        return self.table(game.rematch_of).rematch() if game.rematch_of else self.join(game.id)

    def quick_match(self, **request: Any) -> Table:
        return self._sit("matchmaking", request)

    def join(self, game_id: str, **request: Any) -> Table:
        """Accept a challenge, or with `join_code` take an open seat."""
        return self._sit(f"games/{game_id}/join", request)

    def games(self, status: str | None = None) -> Iterator[ListedGame]:
        for page in self._pages("players/me/games", status=status):
            yield from convert(page, GameList).games

    def bots(self) -> Iterator[OnlineBot]:
        for page in self._pages("bots"):
            yield from convert(page, BotList).players

    def notices(self, after: int = 0) -> Iterator[Notice]:
        """Each notice after number `after`, once and in order, without end."""
        while True:
            query = {"after": after}
            page = self.call("players/me/inbox", query=query, wait=POLL_SECONDS, patience=inf)
            after = page["last_notice_id"]
            for each in page["notices"]:
                with suppress(ValidationError):  # a kind that a later service has added
                    yield convert(each, Notice)

    def _sit(self, path: str, request: dict[str, Any]) -> Table:
        body = {"entropy": secrets.token_hex(16), **request}
        seated = convert(self.call(path, body=body), Seated)
        return Table(self, seated.game.id, seated.token, follows_moves=True)

    def _pages(self, path: str, **query: Any) -> Iterator[Any]:
        yield (page := self.call(path, query=query))
        while cursor := page["next_cursor"]:
            yield (page := self.call(path, query=query | {"cursor": cursor}))
