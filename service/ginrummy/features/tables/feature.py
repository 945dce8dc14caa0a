"""What this feature declares."""

from functools import partial

from ginrummy.features.feature import Feature
from ginrummy.features.news import Follower
from ginrummy.features.tables import hints
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.http import advice, backend, emotes, events, games, lessons, seats
from ginrummy.features.tables.http.examples import reply_examples
from ginrummy.features.tables.http.shortcut import shortcut
from ginrummy.features.tables.play import jobs, lines, timers
from ginrummy.features.tables.play.outages import Outages
from ginrummy.features.tables.seating.offers import follow_rematch
from ginrummy.features.tables.storage import keys
from ginrummy.platform.http.gate import Gate
from ginrummy.platform.jobs.queue import Queue
from ginrummy.platform.times import DAY, SECOND


def tables_feature(tables: Tables, gate: Gate) -> Feature:
    service, play_bots = tables.service, tables.job(partial(jobs.play_bots, tables))
    work_out_hint = tables.job(partial(hints.work_out_hint, tables))
    queue, outages = partial(Queue, service.redis, service.now), Outages(service.redis, service.now)
    timer = queue(keys.TIMERS, {"game": tables.job(partial(timers.fire, tables, outages))})
    with_routes = games, seats, events, emotes, advice, lessons, backend
    return Feature(
        routes=[each.routes.bind(tables) for each in with_routes],
        followers=[Follower("rematches", partial(follow_rematch, tables))],
        # A player is erased from these through their lists of games, and exported from those.
        other_keys=f"{keys.GAME}(:log|:receipts|:hint|:present:.|:watching:.)?|opened|pulse|outages|(invitation|listening):.+"
        f"|{lines.KEYS}|{keys.DELETED_GAMES}",
        rules=[tables.rule(partial(timers.reconcile, tables))],
        web_jobs=[timer],
        compute_jobs=[
            queue(keys.MASTER_JOBS, {"master": play_bots}, 1, delay_ms=-DAY),  # a person waits
            queue(keys.HINT_JOBS, {"hints": work_out_hint}, 1, delay_ms=-2 * SECOND),
            queue(keys.BOT_JOBS, {"bots": play_bots}, 1, delay_ms=30 * SECOND),
            service.queue(keys.UNPACKED, tables.job(tables.store.pack), delay_ms=5 * SECOND),
        ],
        loops=[partial(outages.keep_pulsing, timer)],
        shortcuts=[partial(shortcut, tables, gate)],
        examples=reply_examples,
    )
