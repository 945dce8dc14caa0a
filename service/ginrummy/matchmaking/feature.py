"""Wiring."""

from functools import partial

from ginrummy.api.feature import Feature
from ginrummy.api.service import Service
from ginrummy.matchmaking.queues import Queues
from ginrummy.matchmaking.routes import routes
from ginrummy.matchmaking.search import WIDEN_EVERY_MS, Matchmaking
from ginrummy.matchmaking.widening import widen
from ginrummy.players.context import Players
from ginrummy.store.schedule import Schedule
from ginrummy.tables.context import Tables
from ginrummy.tables.table import Table
from ginrummy.times import SECOND


def install(service: Service) -> None:
    tables, queues = service.get(Tables), Queues(service.backend)
    widening = Schedule(service.backend, service.now, "widening")
    matchmaking = service.provide(
        Matchmaking(tables, queues, widening, service.get(Players).rating_in)
    )

    def keep_listed(table: Table, seat: int) -> None:
        queues.relist(table)
        holder = table.seats[seat].player_id or table.seats[seat].token_hash
        if table.quick_match and holder:
            queues.renew(queues.ticket(table.quick_match.queue, holder))
        if table.rated:
            widening.set_unless_sooner(widening.entry(table.id), service.now() + WIDEN_EVERY_MS)

    tables.waiting_followers.append(keep_listed)
    work = widening.work(partial(widen, matchmaking))
    work.sweep_ms = 10 * SECOND
    service.web_work.append(work)


FEATURE = Feature(install, [routes])
