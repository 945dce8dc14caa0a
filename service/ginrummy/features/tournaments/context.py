"""What this feature's use cases are handed."""

from collections.abc import Callable

from ginrummy.features.players.inbox import Inboxes
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.tables.context import Tables
from ginrummy.features.tournaments.store import TournamentStore
from ginrummy.platform.apps import App


class Tournaments:
    def __init__(
        self,
        tables: Tables,
        store: TournamentStore,
        players: PlayerStore,
        inboxes: Inboxes,
        rating_in: Callable[[App, str, str, bool], int],
    ) -> None:
        self.service, self.tables = tables.service, tables
        self.players, self.rating_in = players, rating_in
        self.store, self.inboxes = store, inboxes
