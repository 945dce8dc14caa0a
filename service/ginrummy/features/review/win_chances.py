"""The score before each hand, and each seat's chance of winning the game after it."""

from collections.abc import Sequence
from itertools import accumulate

from ginrummy.bots.chances import Score
from ginrummy.engine.rules import Rules
from ginrummy.engine.scoring import Scores, blank_sheet, enter
from ginrummy.engine.state import ScoreSheet


def sheets_of(rules: Rules, scores: Scores) -> list[ScoreSheet]:
    """The blank sheet, and then the sheet after each hand."""
    blank = blank_sheet(rules, 2)
    return list(accumulate(scores.hands, lambda s, hand: enter(s, rules, hand), initial=blank))


def win_chances(
    rules: Rules, sheets: Sequence[ScoreSheet], winner: int | None
) -> list[Sequence[float]]:
    """The last entry is for a hand that the game's end cut short, and is the game's result."""
    result = [float(seat == winner) for seat in (0, 1)]
    found = list[Sequence[float]]()
    for number, sheet in enumerate(sheets[1:], 1):
        score = Score(rules, tuple(column.totals for column in sheet.columns))
        hands_left = rules.max_hands - number
        found.append(score.chances(hands_left) if hands_left else result)
    return [*found, result]
