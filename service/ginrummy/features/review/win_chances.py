"""Each seat's chance of winning the game, after each hand."""

from collections.abc import Sequence

from ginrummy.bots.chances import Score
from ginrummy.engine.rules import Rules
from ginrummy.engine.scoring import Scores


def win_chances(rules: Rules, scores: Scores) -> list[Sequence[float]]:
    """The last entry is for a hand that the game's end cut short, and is the game's result."""
    score, found = Score(rules, ((0, 0),) * rules.columns), list[Sequence[float]]()
    for hand in scores.hands:
        score = score.after([shown.points for shown in hand.players] or (0, 0))
        hands_left = rules.max_hands - hand.number
        found.append(score.chances(hands_left) if hands_left else _result_of(scores))
    return [*found, _result_of(scores)]


def _result_of(scores: Scores) -> list[float]:
    return [float(seat == scores.winner) for seat in (0, 1)]
