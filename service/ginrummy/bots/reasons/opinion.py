"""What the evaluator makes of two moves, in the terms that reasons use."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from ginrummy.engine.cards import Card

Topic = Literal["deadwood", "outs", "promise", "safety", "safety_later"]


class Opinion(NamedTuple):
    """Chances are in percent. Each pair has the better move first."""

    points: tuple[float, float]  # that the hand is expected to bring
    is_close: bool  # too close to blame the other move
    gains: Mapping[Topic, float]  # how much of the difference between two discards each carries
    fits: Mapping[Card, int]  # that a card would go into a meld of the opponent's
    out_chances: tuple[int, int]  # that the next card to come makes a meld
    undercut: int  # of the best knock
    they_end_next: int
    after_taking: Card | None  # what to put away after taking the upcard
