"""What this feature's use cases are handed."""

from dataclasses import dataclass

from ginrummy.api.service import Service
from ginrummy.players.context import Players
from ginrummy.tables.context import Tables
from ginrummy.tournaments.store import TournamentStore


@dataclass
class Tournaments:
    service: Service
    tables: Tables
    players: Players
    store: TournamentStore
