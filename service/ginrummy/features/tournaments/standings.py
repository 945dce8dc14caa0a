"""Working out the standings of a Swiss or knockout from its matches. This is pure."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec.structs import replace

from ginrummy.features.tournaments.tournament import Match, Outcome, Row

Rounds = Sequence[Sequence[Match]]
Outcomes = Mapping[str, Outcome]

TIE_BREAKS = {
    "swiss": ("no_shows", "opponents_points", "margin"),
    "knockout": ("no_shows",),
    "same_deals": (),
}


def opponents_of(rounds: Rounds) -> dict[int, list[int | None]]:
    met: dict[int, list[int | None]] = defaultdict(list)
    for match in (match for matches in rounds for match in matches):
        for own, other in ((match.first, match.second), (match.second, match.first)):
            if own is not None:
                met[own].append(other)
    return met


def swiss_standings(
    seeds: Sequence[int], rounds: Rounds, outcomes: Outcomes, withdrawn: Collection[int] = ()
) -> dict[int, Row]:
    """Best first. Those who have withdrawn come last, so that first place is the winner."""
    rows, met = _rows(seeds, rounds, outcomes), opponents_of(rounds)
    for entrant in seeds:
        total = sum(rows[other].points or 0 for other in met[entrant] if other is not None)
        rows[entrant] = replace(rows[entrant], opponents_points=total)

    def order(entrant: int, row: Row) -> tuple[float, ...]:
        tie_breaks = row.no_shows, -row.opponents_points, -row.margin
        return entrant in withdrawn, -(row.points or 0), *tie_breaks

    return _ranked(rows, order)


def advancing(match: Match, outcomes: Outcomes, seed_of: Mapping[int, int]) -> int | None:
    """Who goes through in a knockout. With no winner it is the better seed, if either came."""
    if match.first is None or match.second is None:
        return match.second if match.first is None else match.first
    outcome, pair = outcomes.get(match.game_id or ""), (match.first, match.second)
    if outcome is None or len(outcome.absent) == len(pair):
        return None
    return min(pair, key=seed_of.__getitem__) if outcome.winner is None else pair[outcome.winner]


def knockout_standings(
    seeds: Sequence[int], rounds: Rounds, outcomes: Outcomes, withdrawn: Collection[int]
) -> dict[int, Row]:
    """Best first. `points` is the rounds survived."""
    rows, seed_of = _rows(seeds, rounds, outcomes), {each: n for n, each in enumerate(seeds)}
    survived, out = Counter[int | None](), set[int | None](withdrawn)
    for match in (match for matches in rounds for match in matches):
        if match.game_id is None or match.game_id in outcomes:
            survived[winner := advancing(match, outcomes, seed_of)] += 1
            out |= {match.first, match.second} - {winner}
    rows = {n: replace(row, points=survived[n], is_out=n in out) for n, row in rows.items()}
    return _ranked(rows, lambda each, row: (-survived[each], row.no_shows))


def _ranked(rows: dict[int, Row], key: Callable[[int, Row], tuple[float, ...]]) -> dict[int, Row]:
    """The lowest key first. Equal keys share a rank, and stand in the order of their seeds."""
    keys = {entrant: key(entrant, row) for entrant, row in rows.items()}
    ranks: dict[tuple[float, ...], int] = {}
    return {
        entrant: replace(rows[entrant], rank=ranks.setdefault(keys[entrant], place))
        for place, entrant in enumerate(sorted(keys, key=keys.__getitem__), 1)
    }


def _rows(seeds: Sequence[int], rounds: Rounds, outcomes: Outcomes) -> dict[int, Row]:
    """A win or a bye is one point, and a game with no winner half a point for each who came."""
    rows = dict.fromkeys(seeds, Row())
    for number, match in ((n, match) for n, each in enumerate(rounds, 1) for match in each):
        outcome = outcomes.get(match.game_id or "")
        for seat, entrant in enumerate((match.first, match.second)):
            if entrant is None:
                continue
            row = rows[entrant]
            if match.game_id is None:
                row = replace(row, points=(row.points or 0) + 1, byes=row.byes + 1)
            elif outcome and seat in outcome.absent:
                no_shows = row.no_shows + 1
                row = replace(row, played=row.played + 1, no_shows=no_shows, missed_round=number)
            elif outcome:
                won = outcome.winner == seat
                row = replace(
                    row,
                    points=(row.points or 0) + (0.5 if outcome.winner is None else won),
                    played=row.played + 1,
                    wins=row.wins + won,
                    margin=row.margin + (-outcome.margin if seat else outcome.margin),
                )
            rows[entrant] = replace(row, game_id=match.game_id or row.game_id)
    return rows
