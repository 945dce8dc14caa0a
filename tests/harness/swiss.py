"""A Swiss with random results, through the pure functions alone."""

from collections import Counter, defaultdict

from ginrummy.features.tournaments.planning import next_round


def play_a_swiss(count, rounds, dice):
    entrants, met, points, plan = list(range(1, count + 1)), defaultdict(list), Counter(), []
    for played in range(rounds):
        scores = sorted({points[each] for each in entrants}, reverse=True)
        groups = [[each for each in entrants if points[each] == score] for score in scores]
        found = next_round(groups, met, plan, played, rounds)
        assert found, f"{count} players have no round {played + 1} of {rounds}"
        pairs, plan = found
        assert sorted(each for pair in pairs for each in pair if each) == entrants
        for first, second in pairs:
            assert second not in met[first]
            met[first].append(second)
            met[second].append(first)
            points[dice.choice((first, second)) if second else first] += 1
