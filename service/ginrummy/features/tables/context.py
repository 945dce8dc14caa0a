"""What this feature's use cases are handed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol, TypeVar

from ginrummy.features.news import News
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.live.feeds import Feeds
from ginrummy.features.tables.live.presence import Presence
from ginrummy.features.tables.storage.keys import GAME
from ginrummy.features.tables.storage.store import TableStore
from ginrummy.features.tables.table import Seat, Table
from ginrummy.platform.apps import App
from ginrummy.platform.http.callers import Identity
from ginrummy.platform.jobs.queue import Handler
from ginrummy.platform.jobs.reconciler import Fault, Rule
from ginrummy.platform.service import Service

T = TypeVar("T")


class PlayerDirectory(Protocol):
    def seat_for(self, app: App, player_id: str) -> Seat | None:
        """A seat with the player's name and avatar, not yet joined, if they are this app's."""

    def own_seat(self, player: Identity) -> Seat | None:
        """The same for the caller."""

    def check_may_meet(self, player_id: str, seats: Sequence[Seat]) -> None:
        """Raise Refused if there is a block between the player and anyone in these seats."""

    def check_may_be_rated(self, app: App, player_id: str) -> None:
        """Raise Refused for a guest, where the app rates only players who have signed in."""

    def check_room(self, player_id: str) -> None:
        """Raise Refused if one more game is too many for the player."""

    def challenge(
        self, player_id: str, invited: Sequence[str], game_id: str, *, is_rematch: bool = False
    ) -> None:
        """Count a new game, or raise Refused if it is too many for anyone in it."""


class Tables:
    def __init__(
        self,
        service: Service,
        store: TableStore,
        presence: Presence,
        players: PlayerDirectory,
        *,
        before_reply: Sequence[Callable[["Tables", News], None]],
        has_webhook: Callable[[str | None], bool],
        on_waiting: Callable[[Table, int], None],
    ) -> None:
        """`before_reply` get a milestone's news at once, so that the client's next request sees it.

        `on_waiting` is called when someone who waits in a quick match is heard from.
        """
        self.service, self.settings, self.now = service, service.settings, service.now
        self.store, self.presence, self.players = store, presence, players
        self.before_reply, self.on_waiting = before_reply, on_waiting
        self.has_webhook = has_webhook
        self.feeds = Feeds(store, service)

    def visit(self, game_id: str, work: Callable[[Table], T]) -> T | None:
        """Work on a game in Redis. There is nothing to do if it has gone, or goes meanwhile."""
        with suppress(GameNotFound):
            return work(self.store.table(game_id))
        return None

    def job(self, work: Callable[[Table], int | None]) -> Handler:
        return lambda job: self.visit(job.subject, work)

    def rule(self, work: Callable[[Table], Fault | None], *, only_reads: bool = False) -> Rule:
        return Rule(GAME, lambda key, game_id: self.visit(game_id, work), only_reads)
