"""Who plays whom. These are pure functions."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

Pair = tuple[int, int | None]  # with None, a bye
Opponents = Mapping[int, Collection[int | None]]  # None among them stands for a bye


def most_swiss_rounds(entrants: int) -> int:
    """Everyone has then met everyone, and with an odd count has had a bye."""
    return entrants - 1 + entrants % 2


def swiss_pairs(groups: Sequence[Sequence[int]], met: Opponents) -> list[Pair] | None:
    """Pair each score's top half against its bottom half, with no pair twice and no second bye.

    `groups` has the entrants of each score, the best score first and then the best seed. Return
    None if they cannot be paired.
    """
    ranked, bye = [each for group in groups for each in group], 0  # entrants count from 1
    if len(ranked) % 2:
        bye = next((each for each in reversed(ranked) if None not in met[each]), 0)
        if not bye:
            return None
    pairs: list[Pair] = []
    stuck: list[int] = []
    for group in groups:
        # Those whom a higher score has left over go first, and meet the best of this one.
        rest = [each for each in reversed(group) if each != bye]
        stuck = _pair_off(stuck, rest, met, pairs)
        half = len(rest) - len(rest) // 2
        top, bottom = rest[half:][::-1], rest[:half]
        left = (stuck + _pair_off(top, bottom, met, pairs) + bottom[::-1])[::-1]
        stuck = []
        while left:
            stuck += _pair_off([left.pop()], left, met, pairs)
    if bye:
        pairs.append((bye, None))

    # Those who are stuck have met everyone below them. Pair ever more of the bottom afresh.
    redone = 1
    while stuck:
        kept, lowest = pairs[:-redone], [each for pair in pairs[-redone:] for each in pair]
        if mended := _any_pairs([*stuck, *lowest], met, ranked):
            return kept + mended
        if not kept:
            return None
        redone *= 2
    return pairs


def _pair_off(
    seekers: list[int], others: list[int], met: Opponents, pairs: list[Pair]
) -> list[int]:
    """Give each seeker the last of the others whom they have not met. Return those left over."""
    left = []
    for seeker in seekers:
        known, place = met[seeker], len(others) - 1
        while place >= 0 and others[place] in known:
            place -= 1
        if place < 0:
            left.append(seeker)
        else:
            pairs.append((seeker, others.pop(place)))
    return left


def _any_pairs(group: list[int | None], met: Opponents, ranked: Sequence[int]) -> list[Pair] | None:
    import networkx  # slow to import, and only compute workers get here

    place = {entrant: index for index, entrant in enumerate(ranked)}
    places = sorted(len(ranked) if each is None else place[each] for each in group)
    entrants = [*ranked, None]
    graph: networkx.Graph[int] = networkx.Graph()
    for higher, lower in combinations(places, 2):
        if entrants[lower] not in met[ranked[higher]]:
            graph.add_edge(higher, lower, weight=len(entrants) ** 2 - (lower - higher) ** 2)
    found = sorted(map(sorted, networkx.max_weight_matching(graph, maxcardinality=True)))
    pairs = [(ranked[higher], entrants[lower]) for higher, lower in found]
    return pairs if len(pairs) * 2 == len(group) else None


def bracket(seeds: Sequence[int]) -> list[int | None]:
    """The first round's places, where neighbours meet. Top seeds get the byes, and meet last."""
    order = [0]
    while len(order) < len(seeds):
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    return [seeds[seed] if seed < len(seeds) else None for seed in order]
