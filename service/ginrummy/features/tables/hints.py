"""Hints. With two seats they need the evaluator, so a compute worker works them out."""

import time
from weakref import WeakValueDictionary

import msgspec
from gevent.event import Event
from gevent.lock import Semaphore
from msgspec import Struct

from ginrummy import bots
from ginrummy.engine import game as engine
from ginrummy.engine.errors import IllegalMove
from ginrummy.engine.moves import Move
from ginrummy.features.tables.access import seat_of
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.table import Table
from ginrummy.messages import Message, Params
from ginrummy.platform import parties
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.times import SECOND

LONGEST_WAIT_SECONDS = 10
KEPT_MS = 30 * SECOND
AT_ONCE, AT_ONCE_FOR_AN_APP = 1, 8  # so that parties take turns at the compute workers

_places = WeakValueDictionary[parties.Party | None, Semaphore]()


class _Ready(Struct, frozen=True):
    revision: str  # of the table that it is for
    move: Move
    reasons: list[tuple[str, Params]]


@retry_on_conflict
def read_hint(tables: Tables, game_id: str, caller: Caller) -> bots.Advice:
    table = _on_turn(tables, game_id, caller)
    if len(table.seats) > 2:
        return _advice(tables, table)
    if advice := _if_ready(tables, table):
        return advice
    party, give_up_at = parties.current.get(), time.monotonic() + LONGEST_WAIT_SECONDS
    at_once = AT_ONCE_FOR_AN_APP if party and party.is_app else AT_ONCE
    places = _places.setdefault(party, Semaphore(at_once))
    if places.acquire(timeout=LONGEST_WAIT_SECONDS):
        try:
            advice = _ask_and_wait(tables, game_id, caller, give_up_at)
        finally:
            places.release()
    if advice is None:
        raise Refused("hint_not_ready", retry_after=1)
    return advice


def work_out_hint(tables: Tables, table: Table) -> None:
    key = keys.of_game(table.id).hint
    with tables.service.redis.transaction(losable=True, even_if_full=True) as change:
        if table.game.turn is not None and not _if_ready(tables, table):
            move, reasons = _advice(tables, table)
            ready = _Ready(table.revision, move, [(why.code, why.params) for why in reasons])
            change.write("SET", key, msgspec.msgpack.encode(ready), "PX", KEPT_MS)
        change.publish(key)


def _ask_and_wait(
    tables: Tables, game_id: str, caller: Caller, give_up_at: float
) -> bots.Advice | None:
    """The game may move on meanwhile, so each wake-up looks at it again."""
    service, woken, asked_for = tables.service, Event(), None
    with service.subscriber.listening(keys.of_game(game_id).hint, lambda _: woken.set()):
        while not (advice := _if_ready(tables, table := _on_turn(tables, game_id, caller))):
            if asked_for != table.revision:
                service.redis.enqueue(
                    keys.HINT_JOBS, game_id, tables.now(), losable=True, even_if_full=True
                )
                asked_for = table.revision
            if not woken.wait(max(give_up_at - time.monotonic(), 0)):
                return None
            woken.clear()
    return advice


def _on_turn(tables: Tables, game_id: str, caller: Caller) -> Table:
    table = tables.store.find(game_id)
    seat = seat_of(table, caller)
    if not table.hints:
        raise Refused("hints_disabled")
    engine.check_open(table.game)
    if table.game.turn != seat:
        raise IllegalMove("not_your_turn", Message("hint_out_of_turn"))
    tables.store.confirm(table)
    return table


def _if_ready(tables: Tables, table: Table) -> bots.Advice | None:
    stored = tables.service.redis.read("GET", keys.of_game(table.id).hint)
    ready = stored and msgspec.msgpack.decode(stored, type=_Ready)
    if not ready or ready.revision != table.revision:
        return None
    return bots.Advice(ready.move, [Message(code, **params) for code, params in ready.reasons])


def _advice(tables: Tables, table: Table) -> bots.Advice:
    seat, story = table.game.turn or 0, table.backstory
    bot = bots.ROSTER["master" if len(table.seats) == 2 else "expert"]
    view, events = TableChange(tables, table).bot_input(seat, bot)
    if story is None or story.seat != seat:
        return bots.advise(view, events)
    is_the_decision = table.last_event_id == story.after_event
    return bots.advise(view, events, story, story.played if is_the_decision else None)
