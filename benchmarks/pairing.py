"""Pairing the largest Swiss, against one of a quarter its size."""

import random
from collections import Counter, defaultdict
from functools import partial
from timeit import repeat

from benchmarks import report
from ginrummy.features.tournaments.planning import next_round
from ginrummy.features.tournaments.tournament import MOST_PAIRED_ENTRANTS

ROUNDS = 12


def seconds_a_round(count: int) -> float:
    entrants, dice = range(1, count + 1), random.Random(1)
    met, points, seconds = defaultdict(list), Counter(), 0.0
    for played in range(ROUNDS):
        scores = sorted({points[each] for each in entrants}, reverse=True)
        groups = [[each for each in entrants if points[each] == score] for score in scores]
        pair = partial(next_round, groups, met, [], played, ROUNDS)
        seconds += min(repeat(pair, number=1))
        for first, second in pair()[0]:
            met[first].append(second)
            met[second].append(first)
            points[dice.choice((first, second))] += 1
    return seconds / ROUNDS


def run() -> None:
    report.heading("Pairing")
    few, most = seconds_a_round(MOST_PAIRED_ENTRANTS // 4), seconds_a_round(MOST_PAIRED_ENTRANTS)
    report.figure("Milliseconds to pair 4,096 players", f"{1000 * most:.1f}")
    report.against("  / 1,024 players", most / few, at_most=6)
