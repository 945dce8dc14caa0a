"""What this feature's use cases are handed."""

from collections.abc import Callable
from typing import NamedTuple

from ginrummy.features.players.inbox import Inboxes
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.tables.context import Tables
from ginrummy.features.tournaments.store import TournamentStore
from ginrummy.platform.apps import App
from ginrummy.platform.service import Service


class Tournaments(NamedTuple):
    service: Service
    tables: Tables
    store: TournamentStore
    players: PlayerStore
    inboxes: Inboxes
    rating_in: Callable[[App, str, str, bool], int]
