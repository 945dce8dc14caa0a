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
from ginrummy.features.ratings import model
from ginrummy.features.ratings.rules import after_fair_game
from ginrummy.platform.config.apps import CHEAP_WIN_CEILING

LEVELS = ("expert", "medium", "easy")
PLAYERS, GAMES_EACH = 150, 100
Rates = Mapping[tuple[str, str], float]


def play(dice: random.Random, rates: Rates) -> list[int]:
    """The winner and the loser of a game between two players who are drawn at random."""
    pair = sorted(dice.sample(range(PLAYERS), 2), key=lambda player: player % len(LEVELS))
    first, second = (LEVELS[player % len(LEVELS)] for player in pair)
    return pair if dice.random() < rates.get((first, second), 0.5) else pair[::-1]


def simulate(rates: Rates, rater: ThurstoneMostellerFull) -> tuple[float, dict[str, list]]:
    """The log loss of the forecasts made before each game, and the final ratings by level."""
    dice, losses = random.Random(1), []
    ratings = [rater.rating() for _ in range(PLAYERS)]
    for _ in range(PLAYERS * GAMES_EACH // 2):
        winner, loser = play(dice, rates)
        teams = [[ratings[winner]], [ratings[loser]]]
        losses.append(-log(rater.predict_win(teams)[0]))
        [ratings[winner]], [ratings[loser]] = rater.rate(teams)
    return fmean(losses), {level: ratings[n :: len(LEVELS)] for n, level in enumerate(LEVELS)}


def loss_with_the_rules(rates: Rates, cheap_share: float) -> float:
    """The same games, rated as the service rates them, when this share of them is cheap."""
    dice, cheap, losses = random.Random(1), random.Random(2), []
    skills = [model.Skill()] * PLAYERS
    for _ in range(PLAYERS * GAMES_EACH // 2):
        winner, loser = play(dice, rates)
        teams = [[model.MODEL.rating(*skills[each][:2])] for each in (winner, loser)]
        losses.append(-log(model.MODEL.predict_win(teams)[0]))
        ceiling = CHEAP_WIN_CEILING * (cheap.random() < cheap_share)
        skills[winner], skills[loser] = after_fair_game(
            [skills[winner], skills[loser]], [0, 1], ceiling
        )
    return fmean(losses)


def run(rates: Rates) -> None:
    report.heading("Ratings")
    for deviation, drift in product((75, 100, 150, 200, 300, 500), (1, 4, 12)):
        rater = ThurstoneMostellerFull(mu=model.START, sigma=deviation, beta=model.LUCK, tau=drift)
        report.figure(
            f"Log loss with deviation {deviation} and drift {drift}",
            f"{simulate(rates, rater)[0]:.4f}",
        )
    plain, ratings = simulate(rates, model.MODEL)
    for share in (0, 0.25, 0.5, 1):
        loss = loss_with_the_rules(rates, share)
        report.figure(
            f"Log loss when {share:.0%} of wins are cheap", f"{loss:.4f} ({loss - plain:+.4f})"
        )
    for level in LEVELS:
        report.figure(
            f"The mean rating of {level}", f"{fmean(each.mu for each in ratings[level]):.0f}"
        )
    for first, second in combinations(LEVELS, 2):
        pairs = product(ratings[first], ratings[second])
        forecast = fmean(model.MODEL.predict_win([[a], [b]])[0] for a, b in pairs)
        label = f"{first} against {second}: forecast {forecast:.1%}, off by"
        report.against(label, 100 * abs(forecast - rates[first, second]), at_most=5)
