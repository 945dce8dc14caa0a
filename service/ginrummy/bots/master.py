"""The master: it plays the move that the judge finds best for winning the game."""

from collections.abc import Sequence

from ginrummy.bots import policy
from ginrummy.bots.expert import expert
from ginrummy.engine.events import Event
from ginrummy.engine.moves import Move
from ginrummy.engine.view import View


def master(view: View, events: Sequence[Event]) -> Move:
    """Given the whole game's events, it adapts to its opponent. With more seats, expert plays."""
    if len(view.standings) > 2:
        return expert(view, policy.since_the_deal(events))
    # Imported here, so that only a process in which a master plays loads numpy and the weights.
    from ginrummy.bots.evaluator.judge import Judge

    return Judge.of(view, events).best


master.whole_game = True  # type: ignore[attr-defined]
