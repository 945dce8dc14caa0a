"""The expert's move, and why it is better than the runner-up."""

from collections.abc import Sequence
from typing import NamedTuple

from ginrummy.bots import policy
from ginrummy.bots.expert import Decision, decide
from ginrummy.bots.reasons import explain
from ginrummy.engine.events import Event
from ginrummy.engine.moves import DISCARD, KNOCK, Move
from ginrummy.engine.view import View
from ginrummy.messages import Message


class Advice(NamedTuple):
    move: Move
    reasons: list[Message]


def advise(view: View, events: Sequence[Event]) -> Advice:
    decision = decide(view, events)
    return Advice(decision.move, explain(view, events, decision.move, _runner_up(view, decision)))


def _runner_up(view: View, decision: Decision) -> Move | None:
    others = [move for move in view.legal_moves if move != decision.move]
    if not others or view.phase != "discard":
        return next(iter(others), None)
    left = policy.discard_choices(view)
    by_deadwood = sorted(left, key=left.__getitem__)
    by_worth = [DISCARD[plan.discard] for plan in decision.plans]
    # A knock that is passed up is the choice most worth explaining.
    first = [KNOCK[by_deadwood[0]]] if decision.move.type != "knock" else []
    ranked = [*first, *by_worth, *(DISCARD[card] for card in by_deadwood), *others]
    return next(move for move in ranked if move in others)
