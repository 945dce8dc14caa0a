"""Why one move is better than another, with the evidence. Hints and reviews both use this.

Each sentence states facts of the position. Whoever chose the move decides which facts matter most:
the evaluator by its `Opinion`, and the expert by its weights.
"""

from collections.abc import Sequence

from ginrummy.bots import policy
from ginrummy.bots.expert import Position
from ginrummy.bots.reasons import discards, draws, knocks, layoffs
from ginrummy.bots.reasons.opinion import Opinion
from ginrummy.engine.events import Event
from ginrummy.engine.moves import Move
from ginrummy.engine.view import View
from ginrummy.messages import Message


def explain(
    view: View,
    events: Sequence[Event],
    move: Move,
    other: Move | None,
    opinion: Opinion | None = None,
) -> list[Message]:
    """The first sentence names both moves, and the rest say what decides between them."""
    if view.phase == "layoff":
        return layoffs.compare(policy.own_hand(view).cards, move, other)
    if other is None and view.phase != "discard":
        return [Message("reason.only_the_stock")]
    position = Position(view, policy.since_the_deal(events))
    if view.phase != "discard":
        is_taking = move.type == "draw_discard"
        return draws.take(position, opinion) if is_taking else draws.decline(position)
    if move.card is None:
        return [Message("reason.big_gin", bonus=view.rules.big_gin_bonus or 0)]
    if move.type == "knock":
        return knocks.knock(position, move.card, other, opinion)
    if other is None or other.card is None or other.type == "knock":
        left = policy.discard_choices(view)
        knock_card = other.card if other and other.card else min(left, key=left.__getitem__)
        return knocks.wait(position, move.card, knock_card, opinion)
    return discards.compare(position, move.card, other.card, opinion)
