"""Seeing that a long Swiss can be played to its end. These are pure functions.

While at most half as many rounds are played as there are entrants, another can always be paired
(Dirac's theorem). Beyond that, one round's pairs can leave no way to pair a later one. So such a
Swiss keeps a plan for all its remaining rounds. The usual pairs are used whenever a new plan can
be found for what follows them, and otherwise a round of the old plan is played.
"""

import random
from collections.abc import Sequence

from ginrummy.features.tournaments.pairing import Opponents, Pair, swiss_pairs

Plan = list[list[Pair]]
_TRIES = 12
_STEPS_A_ROUND = 200


def next_round(
    groups: Sequence[Sequence[int]], met: Opponents, plan: Plan, played: int, rounds: int
) -> tuple[list[Pair], Plan] | None:
    """This round's pairs, and the plan for the rest. None if nobody can be paired."""
    ranked = [each for group in groups for each in group]
    if (pairs := swiss_pairs(groups, met)) is None:
        return None
    if rounds <= (len(ranked) + 1) // 2 or played + 1 == rounds:
        return pairs, []
    if not any(met[each] for each in ranked):
        return pairs, _round_robin_after(pairs)[: rounds - played - 1]
    if rest := _plan_after(pairs, met, rounds - played - 1):
        return pairs, rest
    if not plan or {each for pair in plan[0] for each in pair} - {None} != set(ranked):
        return pairs, []  # someone has left, so no plan is promised
    score = {each: n for n, group in enumerate(groups) for each in group}
    nearest = min(
        plan, key=lambda r: sum((score[a] - score.get(b or 0, len(groups))) ** 2 for a, b in r)
    )
    return sorted(nearest, key=lambda pair: score[pair[0]]), [r for r in plan if r is not nearest]


def _round_robin_after(pairs: list[Pair]) -> Plan:
    """The circle method: opposite places meet, and all but the first then move on by one."""
    circle = [*(first for first, _ in pairs), *(second for _, second in reversed(pairs))]
    plan = []
    for _ in range(len(circle) - 2):
        circle.insert(1, circle.pop())
        plan.append([_pair(circle[n], circle[-1 - n]) for n in range(len(pairs))])
    return plan


def _plan_after(pairs: list[Pair], met: Opponents, rounds: int) -> Plan | None:
    """A search that gives up early. Each place has a bit for each place that it can still meet."""
    places = [each for pair in pairs for each in pair]

    def can_meet(a: int, b: int) -> bool:
        first, second = _pair(places[a], places[b]) if a // 2 != b // 2 else (None, None)
        return first is not None and second not in met[first]

    numbers = range(len(places))
    open_pairs = [sum(1 << b for b in numbers if can_meet(a, b)) for a in numbers]
    if min(each.bit_count() for each in open_pairs) < rounds:
        return None
    dice = random.Random(rounds)
    for _ in range(_TRIES):
        left, plan = open_pairs.copy(), list[list[Pair]]()
        while len(plan) < rounds and (found := _one_round(left, dice)):
            for a, b in found:
                left[a] ^= 1 << b
                left[b] ^= 1 << a
            plan.append([_pair(places[a], places[b]) for a, b in found])
        if len(plan) == rounds:
            return plan
    return None


def _one_round(open_pairs: list[int], dice: random.Random) -> list[tuple[int, int]] | None:
    steps = iter(range(_STEPS_A_ROUND))

    def pair_up(free: int) -> list[tuple[int, int]] | None:
        if not free:
            return []
        if next(steps, None) is None:
            return None
        places = [n for n in range(len(open_pairs)) if free >> n & 1]
        a = min(places, key=lambda n: (open_pairs[n] & free).bit_count())
        partners = [n for n in places if open_pairs[a] >> n & 1]
        for b in dice.sample(partners, len(partners)):
            if (rest := pair_up(free ^ 1 << a ^ 1 << b)) is not None:
                return [(a, b), *rest]
        return None

    return pair_up((1 << len(open_pairs)) - 1)


def _pair(first: int | None, second: int | None) -> Pair:
    return (second or 0, None) if first is None else (first, second)
