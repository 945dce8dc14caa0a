"""Asking the evaluator why it prefers one move to another."""

import numpy as np

from ginrummy.bots.evaluator import inputs, odds, reader, value_network
from ginrummy.bots.evaluator.knowledge import POSITION
from ginrummy.bots.evaluator.network import Rows, run, shipped
from ginrummy.bots.evaluator.values import Evaluation
from ginrummy.bots.reasons.evidence import melding_cards
from ginrummy.bots.reasons.opinion import Opinion, Topic
from ginrummy.engine.cards import DECK
from ginrummy.engine.moves import DRAW_DISCARD, Move
from ginrummy.engine.solver import cards_of, mask_of, solve

_NAMES = (*inputs.Hand._fields, *inputs.LooseCards._fields, *inputs.Draws._fields)
# An input belongs to the first topic that has a part of its name. The rest is deadwood.
_PARTS: dict[Topic, tuple[str, ...]] = {
    "safety": ("discard_fits", "discard_gives_gin"),
    "safety_later": ("risk_of", "risky_", "safest_", "least_gin_risk"),
    "promise": ("promise", "junk_cards", "no_junk", "_in_two", "two_outs", "baits"),
    "outs": ("out", "new_meld", "gin", "chance", "helped_cards", "points_shed", "open_ends"),
    "deadwood": ("",),
}
_TOPIC_OF = [next(t for t, parts in _PARTS.items() if any(p in n for p in parts)) for n in _NAMES]
_IS_OF = np.array(
    [[False] * value_network.HAND + [t == topic for t in _TOPIC_OF] for topic in _PARTS]
)


def opinion_of(evaluation: Evaluation, best: Move, other: Move, *, is_close: bool) -> Opinion:
    known, chances, moves = evaluation.known, evaluation.odds, (best, other)
    gains, out_chances, undercut = {}, (0, 0), 0.0
    if best.type == other.type == "discard":
        hands = [evaluation.rows_for(move)[0][:2] for move in moves]
        gains = _gains(evaluation.rows(hands))
        out_chances = _out_chance(evaluation, hands[0][0]), _out_chance(evaluation, hands[1][0])
    if knock := next((move.card for move in moves if move.type == "knock"), None):
        deadwood = solve(known.held ^ 1 << POSITION[knock])[0]
        undercut = odds.deadwood_within(chances, deadwood + 1) if deadwood else 0
    values = evaluation.values(moves)
    return Opinion(
        points=(values[best].points, values[other].points),
        is_close=is_close,
        gains=gains,
        fits={card: _percent(chances[odds.FITS][POSITION[card]]) for card in cards_of(known.held)},
        out_chances=out_chances,
        undercut=_percent(undercut),
        they_end_next=_percent(chances[odds.WHOLE_HAND][reader.ENDS]),
        after_taking=DECK[_after_taking(evaluation)] if best == DRAW_DISCARD else None,
    )


def _percent(chance: float) -> int:
    return min(max(round(100 * chance), 1), 99)


def _gains(rows: Rows) -> dict[Topic, float]:
    """Each topic's inputs are swapped between the two moves, one way and then the other."""
    better, worse = rows
    mixed = np.vstack([rows, np.where(_IS_OF, better, worse), np.where(_IS_OF, worse, better)])
    values = run(shipped().value, mixed)[:, value_network.DISCARDING + value_network.FOR_THE_GAME]
    given, taken = values[2:].reshape(2, -1)
    gains = (given - values[1] + values[0] - taken) / 2 * value_network.POINTS_A_UNIT
    return dict(zip(_PARTS, gains.tolist(), strict=True))


def _out_chance(evaluation: Evaluation, kept: int) -> int:
    outs = mask_of(melding_cards(kept, reader.unseen_cards(evaluation.known)))
    drawn, offered = (odds.total(evaluation.odds, way, outs) for way in (odds.DRAWN, odds.OFFERED))
    return _percent(offered + max(1 - offered, 0) * drawn)


def _after_taking(evaluation: Evaluation) -> int:
    choices = evaluation.rows_for(DRAW_DISCARD)
    values = run(shipped().value, evaluation.rows([each[:2] for each in choices]))
    return choices[int(values[:, choices[0][2] + value_network.FOR_THE_GAME].argmax())][1]
