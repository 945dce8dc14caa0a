"""Wiring."""

from functools import partial

from ginrummy.api.feature import Feature
from ginrummy.api.service import Service
from ginrummy.players.context import Players
from ginrummy.store.schedule import Schedule
from ginrummy.tables.context import Tables
from ginrummy.times import SECOND
from ginrummy.tournaments import director, entering
from ginrummy.tournaments.context import Tournaments
from ginrummy.tournaments.routes import routes
from ginrummy.tournaments.store import DIRECTOR, TournamentStore


def install(service: Service) -> None:
    tables, players = service.get(Tables), service.get(Players)
    store = TournamentStore(service.backend, service.now)
    tournaments = service.provide(Tournaments(service, tables, players, store))
    tables.follow("tournaments", partial(entering.follow, tournaments))
    players.erasers.append(partial(entering.erase_entries, tournaments))

    schedule = Schedule(service.backend, service.now, DIRECTOR, lease_ms=5 * SECOND)
    work = schedule.work(partial(director.take_a_step, tournaments, schedule), at_once=1)
    work.yields_ms = SECOND
    service.compute_work.append(work)


FEATURE = Feature(install, [routes])
