"""Pairing the largest Swiss, against the previous release's code on the same standings."""

import random
import subprocess
from collections import Counter, defaultdict
from functools import partial
from timeit import repeat
from types import ModuleType

from benchmarks import report
from ginrummy.features.tournaments.planning import next_round
from ginrummy.features.tournaments.tournament import MOST_PAIRED_ENTRANTS
from tests.harness.released import SECOND

ROUNDS = 12


def run() -> None:
    report.heading("Pairing")
    earlier, source = (
        ModuleType("earlier"),
        f"{SECOND}:service/ginrummy/features/tournaments/pairing.py",
    )
    exec(subprocess.check_output(["git", "show", source]), vars(earlier))
    entrants, dice = range(1, MOST_PAIRED_ENTRANTS + 1), random.Random(1)
    met, points, seconds = defaultdict(list), Counter(), Counter()
    for played in range(ROUNDS):
        scores = sorted({points[each] for each in entrants}, reverse=True)
        groups = [[each for each in entrants if points[each] == score] for score in scores]
        now = partial(next_round, groups, met, [], played, ROUNDS)
        then = partial(earlier.swiss_pairs, [each for group in groups for each in group], met)
        seconds.update(
            {f: min(repeat(call, number=1)) for f, call in (("now", now), ("then", then))}
        )
        for first, second in now()[0]:
            met[first].append(second)
            met[second].append(first)
            points[dice.choice((first, second))] += 1
    report.figure("Milliseconds to pair 4,096 players", f"{1000 * seconds['now'] / ROUNDS:.1f}")
    report.against("  / the previous release", seconds["now"] / seconds["then"], at_most=1.5)
