"""The things that the expert weighs about a hand it might keep."""

from math import sqrt
from typing import NamedTuple

from ginrummy.bots.odds import VALUE, Odds, positions
from ginrummy.engine.solver import highest_points, meld_makers, solve, unmelded


class Prospects(NamedTuple):
    """Counts of draws are weighted by how likely each card is to come."""

    deadwood: float
    loose_cards: float
    highest_loose: float
    deadwood_near_a_knock: float  # capped, as low deadwood is what undercuts
    promise: float  # of melds that need two more cards
    layoff_points: float
    points_from_draws: float
    melding_draws: float
    new_meld_draws: float
    gin_draws: float
    knock_draws: float
    any_new_meld: float  # the first such draw is worth more than the fifth
    danger: float  # that the rival melds the discard
    danger_points: float


def prospects(kept: int, discard: int | None, odds: Odds, knock_limit: int) -> Prospects:
    deadwood, sets = solve(kept)
    loose = unmelded(kept, sets)
    loose_cards = loose.bit_count()
    promise = layoff_points = 0.0
    for card in positions(loose):
        promise += odds.promise[card]
        layoff_points += odds.fit[card] * VALUE[card]

    points = melding = new_meld = gin = knock = 0.0
    for card in positions(meld_makers(kept) & odds.unseen):
        drawn = 1 << card
        with_draw, sets = solve(kept | drawn)
        still_loose = unmelded(kept | drawn, sets)
        after_discard = with_draw - highest_points(still_loose)
        if still_loose & drawn or after_discard >= deadwood:
            continue
        chance, count = odds.coming[card], still_loose.bit_count()
        points += chance * (deadwood - with_draw)
        melding += chance
        if loose_cards - count >= 2:
            new_meld += chance
        if count <= 1:
            gin += chance
        if after_discard <= knock_limit:
            knock += chance

    danger = 0.0 if discard is None else odds.fit[discard]
    return Prospects(
        deadwood,
        loose_cards,
        highest_points(loose),
        min(deadwood, 12),
        promise,
        layoff_points,
        points,
        melding,
        new_meld,
        gin,
        knock,
        sqrt(new_meld),
        danger,
        0.0 if discard is None else danger * VALUE[discard],
    )
