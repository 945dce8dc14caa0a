"""Working out the standings of a Swiss or knockout from its matches. This is pure."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from ginrummy.tournaments.tournament import Match, Outcome, Row

Rounds = Sequence[Sequence[Match]]
Outcomes = Mapping[str, Outcome]


def opponents_of(rounds: Rounds) -> dict[int, list[int | None]]:
    met: dict[int, list[int | None]] = defaultdict(list)
    for match in (match for matches in rounds for match in matches):
        for own, other in ((match.first, match.second), (match.second, match.first)):
            if own is not None:
                met[own].append(other)
    return met


def swiss_standings(seeds: Sequence[int], rounds: Rounds, outcomes: Outcomes) -> dict[int, Row]:
    """Best first: by points, then opponents' points, then margin, then seed."""
    rows, met = _rows(seeds, rounds, outcomes), opponents_of(rounds)
    for entrant in seeds:
        total = sum(rows[other].points or 0 for other in met[entrant] if other is not None)
        rows[entrant] = replace(rows[entrant], opponents_points=total)

    def strength(entrant: int) -> tuple[float, float, int]:
        row = rows[entrant]
        return -(row.points or 0), -row.opponents_points, -row.margin

    return {entrant: rows[entrant] for entrant in sorted(seeds, key=strength)}


def advancing(match: Match, outcomes: Outcomes, seed_of: Mapping[int, int]) -> int | None:
    """Who goes through in a knockout. With no winner it is the better seed."""
    if match.first is None or match.second is None:
        return match.second if match.first is None else match.first
    if match.game_id not in outcomes:
        return None
    winner, pair = outcomes[match.game_id or ""].winner, (match.first, match.second)
    return min(pair, key=seed_of.__getitem__) if winner is None else pair[winner]


def knockout_standings(
    seeds: Sequence[int], rounds: Rounds, outcomes: Outcomes, withdrawn: Collection[int]
) -> dict[int, Row]:
    """Best first. `points` is the rounds survived, and those who went out together share a rank."""
    rows, seed_of = _rows(seeds, rounds, outcomes), {each: n for n, each in enumerate(seeds)}
    survived, out = Counter[int](), set(withdrawn)
    for match in (match for matches in rounds for match in matches):
        if (winner := advancing(match, outcomes, seed_of)) is not None:
            survived[winner] += 1
            out |= {each for each in (match.first, match.second) if each not in (None, winner)}
    ranked, ranks = sorted(seeds, key=lambda each: -survived[each]), dict[int, int]()
    for place, entrant in enumerate(ranked, 1):
        rank = ranks.setdefault(survived[entrant], place)
        rows[entrant] = replace(
            rows[entrant], points=survived[entrant], rank=rank, is_out=entrant in out
        )
    return {entrant: rows[entrant] for entrant in ranked}


def _rows(seeds: Sequence[int], rounds: Rounds, outcomes: Outcomes) -> dict[int, Row]:
    """A win or a bye is one point, and a game with no winner half a point."""
    rows = dict.fromkeys(seeds, Row())
    for match in (match for matches in rounds for match in matches):
        outcome = outcomes.get(match.game_id or "")
        for seat, entrant in enumerate((match.first, match.second)):
            if entrant is None:
                continue
            row = rows[entrant]
            if match.game_id is None:
                row = replace(row, points=(row.points or 0) + 1, byes=row.byes + 1)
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
