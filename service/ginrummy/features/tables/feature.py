"""What this feature declares."""

from functools import partial

from ginrummy.features.feature import Feature
from ginrummy.features.news import Follower
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.http import advice, backend, events, games, lessons, seats, shortcut
from ginrummy.features.tables.http.examples import reply_examples
from ginrummy.features.tables.play import jobs, lines, timers
from ginrummy.features.tables.play.idle import IdleGames
from ginrummy.features.tables.play.outages import Outages
from ginrummy.features.tables.seating.offers import follow_rematch
from ginrummy.features.tables.storage import keys
from ginrummy.platform import metrics
from ginrummy.platform.http.gate import Gate
from ginrummy.platform.redis.patrol import Mender
from ginrummy.platform.redis.schedule import Schedule
from ginrummy.platform.redis.streams import WorkStream
from ginrummy.platform.times import SECOND


def tables_feature(tables: Tables, gate: Gate) -> Feature:
    redis, now, play_bots = tables.service.redis, tables.now, partial(jobs.play_bots, tables)
    outages, clocks = Outages(redis, now), Schedule(redis, now, keys.TIMERS)
    clock_work = clocks.work(partial(timers.fire, tables, clocks, outages), sweep_ms=SECOND)
    idle_timers = Schedule(redis, now, keys.IDLE, lease_ms=2 * SECOND)
    idle = IdleGames(tables, idle_timers)
    master_turns = WorkStream(redis, now, keys.MASTER_JOBS, {"master": play_bots}, lease_ms=SECOND)
    bot_games = WorkStream(redis, now, keys.BOT_JOBS, {"bots": play_bots}, lease_ms=2 * SECOND)
    unpacked = Schedule(redis, now, keys.UNPACKED, lease_ms=5 * SECOND)
    metrics.SET_ASIDE.labels("game")
    return Feature(
        routes=[
            each.routes.bind(tables) for each in (games, seats, events, advice, lessons, backend)
        ],
        followers=[Follower("rematches", partial(follow_rematch, tables))],
        # A player is erased from these through their lists of games, and exported from those.
        other_keys=f"{keys.GAME}(:log|:receipts|:present:.|:watching:.)?|opened|pulse|outages|(invitation|listening):.+"
        f"|{lines.KEYS}|{keys.DELETED_GAMES}",
        menders=[Mender(keys.GAME, idle.mend)],
        web_work=[clock_work, idle_timers.work(idle.attend)],
        compute_work=[
            master_turns.work(priority_delay_ms=None),
            unpacked.work(partial(jobs.pack_game, tables, unpacked), priority_delay_ms=5 * SECOND),
            bot_games.work(priority_delay_ms=30 * SECOND),
        ],
        loops=[partial(outages.keep_pulsing, clock_work)],
        shortcuts=[partial(shortcut.shortcut, tables, gate)],
        examples=reply_examples,
    )
