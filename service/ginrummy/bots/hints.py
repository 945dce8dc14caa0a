"""The best move, and why it is better than the runner-up."""

from collections.abc import Sequence
from typing import NamedTuple

from ginrummy.bots import policy
from ginrummy.bots.backstory import Backstory
from ginrummy.bots.expert import decide
from ginrummy.bots.reasons import explain
from ginrummy.engine.events import Event
from ginrummy.engine.moves import DISCARD, KNOCK, Move
from ginrummy.engine.view import View
from ginrummy.messages import Message


class Advice(NamedTuple):
    move: Move
    reasons: list[Message]


def advise(
    view: View,
    events: Sequence[Event],
    backstory: Backstory | None = None,
    rather_than: Move | None = None,
) -> Advice:
    """With two seats it is the master's move, and with more the expert's."""
    if len(view.standings) > 2:
        move, plans = decide(view, events := policy.since_the_deal(events))
        other = _runner_up(view, move, [DISCARD[plan.discard] for plan in plans])
        return Advice(move, explain(view, events, move, other))
    from ginrummy.bots.evaluator.judge import Judge  # it loads numpy

    judge = Judge.of(view, events, backstory)
    if rather_than in (None, judge.best):
        rather_than = _runner_up(view, judge.best, judge.ranked)
    return Advice(judge.best, judge.reasons(rather_than))


def _runner_up(view: View, best: Move, ranked: Sequence[Move]) -> Move | None:
    others = [move for move in view.legal_moves if move != best]
    if not others or view.phase != "discard":
        return next(iter(others), None)
    left = policy.discard_choices(view)
    by_deadwood = sorted(left, key=left.__getitem__)
    # A knock that is passed up is the choice most worth explaining.
    first = [KNOCK[by_deadwood[0]]] if best.type != "knock" else []
    candidates = [*first, *ranked, *(DISCARD[card] for card in by_deadwood), *others]
    return next(move for move in candidates if move in others)
