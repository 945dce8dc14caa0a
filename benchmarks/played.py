"""Games between bots under `tournament` rules, with their records and true states."""

from collections.abc import Callable, Sequence
from time import process_time
from typing import NamedTuple

from ginrummy.bots.policy import since_the_deal
from ginrummy.engine import game as engine
from ginrummy.engine.events import Event
from ginrummy.engine.moves import Move
from ginrummy.engine.records.record import Record, RecordedPlayer, make_record
from ginrummy.engine.rules import make_rules
from ginrummy.engine.state import Game
from ginrummy.engine.view import View, event_for, view_for
from ginrummy.toolkit.arena import load_policy


class Played(NamedTuple):
    record: Record
    turn_seconds: tuple[list[float], list[float]]
    before: dict[int, tuple[Game, list[list[Event]]]]  # by a move's event id; the events by seat


def play(
    names: Sequence[str], seed: str, tamper: Callable[[View, int], Move | None] | None = None
) -> Played:
    """`tamper` is given each view and event id, and may give a move in place of the bot's."""
    game, facts = engine.start(engine.new_game(make_rules("tournament"), 2, seed), ",")
    log, events, seconds, before = [], [[], []], ([], []), {}
    while True:
        log += facts
        events = [seen + [event_for(fact, n) for fact in facts] for n, seen in enumerate(events)]
        if (seat := game.turn) is None:
            players = [RecordedPlayer(name) for name in names]
            return Played(make_record("bench", game, players, log), seconds, before)
        before[len(log) + 1] = game, events
        view, seen = view_for(game, seat), events[seat]
        seen = seen if names[seat] == "master" else since_the_deal(seen)
        started = process_time()
        move = (tamper and tamper(view, len(log) + 1)) or load_policy(names[seat])(view, seen)
        seconds[seat].append(
            process_time() - started + (seconds[seat].pop() if view.phase == "discard" else 0)
        )
        game, facts = engine.apply(game, seat, move)
