"""Choosing the numbers of the rating model, on a simulated ladder of bots.

Each player is one of the bots. A game's winner is drawn with the rate that those two bots showed
in real games.
"""

import random
from collections.abc import Mapping
from itertools import combinations, product
from math import log
from statistics import fmean

from openskill.models import ThurstoneMostellerFull

from benchmarks import report
from ginrummy.ratings import model

LEVELS = ("expert", "medium", "easy")
PLAYERS, GAMES_EACH = 150, 100
Rates = Mapping[tuple[str, str], float]


def simulate(rates: Rates, rater: ThurstoneMostellerFull) -> tuple[float, dict[str, list]]:
    """The log loss of the forecasts made before each game, and the final ratings by level."""
    dice, losses = random.Random(1), []
    ratings = [rater.rating() for _ in range(PLAYERS)]
    for _ in range(PLAYERS * GAMES_EACH // 2):
        pair = sorted(dice.sample(range(PLAYERS), 2), key=lambda player: player % len(LEVELS))
        first, second = (LEVELS[player % len(LEVELS)] for player in pair)
        winner, loser = pair if dice.random() < rates.get((first, second), 0.5) else pair[::-1]
        teams = [[ratings[winner]], [ratings[loser]]]
        losses.append(-log(rater.predict_win(teams)[0]))
        [ratings[winner]], [ratings[loser]] = rater.rate(teams)
    return fmean(losses), {level: ratings[n :: len(LEVELS)] for n, level in enumerate(LEVELS)}


def run(rates: Rates) -> None:
    report.heading("Ratings")
    for deviation, drift in product((75, 100, 150, 200, 300, 500), (1, 4, 12)):
        rater = ThurstoneMostellerFull(mu=model.START, sigma=deviation, beta=model.LUCK, tau=drift)
        report.figure(
            f"Log loss with deviation {deviation} and drift {drift}",
            f"{simulate(rates, rater)[0]:.4f}",
        )
    ratings = simulate(rates, model.MODEL)[1]
    for level in LEVELS:
        report.figure(
            f"The mean rating of {level}", f"{fmean(each.mu for each in ratings[level]):.0f}"
        )
    for first, second in combinations(LEVELS, 2):
        pairs = product(ratings[first], ratings[second])
        forecast = fmean(model.MODEL.predict_win([[a], [b]])[0] for a, b in pairs)
        label = f"{first} against {second}: forecast {forecast:.1%}, off by"
        report.against(label, 100 * abs(forecast - rates[first, second]), at_most=5)
