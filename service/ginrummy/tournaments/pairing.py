"""Who plays whom. These are pure functions."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

Pair = tuple[int, int | None]  # with None, a bye
Opponents = Mapping[int, Collection[int | None]]  # None among them stands for a bye


def most_swiss_rounds(entrants: int) -> int:
    """Everyone has then met everyone, and with an odd count has had a bye."""
    return entrants - 1 + entrants % 2


def swiss_pairs(ranked: Sequence[int], met: Opponents) -> list[Pair] | None:
    """Pair neighbours in the standings, so that no pair repeats and nobody has a second bye.

    Return None if that cannot be done.
    """
    waiting: list[int | None] = list(reversed(ranked))
    pairs: list[Pair] = []
    if len(ranked) % 2:
        lowest = next((each for each in reversed(ranked) if None not in met[each]), None)
        if lowest is None:
            return None
        waiting.remove(lowest)
    stuck: list[int | None] = []
    while waiting:
        top = waiting.pop()
        assert top is not None
        places = (n for n in range(len(waiting) - 1, -1, -1) if waiting[n] not in met[top])
        if (place := next(places, None)) is None:
            stuck.append(top)
        else:
            pairs.append((top, waiting.pop(place)))
    if len(ranked) % 2:
        assert lowest is not None
        pairs.append((lowest, None))

    # Those who are stuck have met everyone below them. Pair ever more of the bottom afresh.
    redone = 1
    while stuck:
        kept, bottom = pairs[:-redone], [each for pair in pairs[-redone:] for each in pair]
        if mended := _any_pairs([*stuck, *bottom], met, ranked):
            return kept + mended
        if not kept:
            return None
        redone *= 2
    return pairs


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
