"""The director's steps for a Swiss or knockout: pairing a round, and ranking its results."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from ginrummy.features.tournaments import pairing, planning, standings
from ginrummy.features.tournaments.context import Tournaments
from ginrummy.features.tournaments.store import Saved
from ginrummy.features.tournaments.tournament import Match, Note, Outcome, Row, Tournament
from ginrummy.messages import Params
from ginrummy.platform.greenlets import parallel_map


class _Field(NamedTuple):
    """Everything that has happened among the entrants."""

    seeds: list[int]
    rounds: list[list[Match]]
    outcomes: dict[str, Outcome]
    gone: set[int]  # withdrawn or erased

    def ranked(self, tournament: Tournament) -> dict[int, Row]:
        if tournament.format == "swiss":
            return standings.swiss_standings(self.seeds, self.rounds, self.outcomes, self.gone)
        return standings.knockout_standings(self.seeds, self.rounds, self.outcomes, self.gone)

    def survivors(self) -> list[int | None]:
        """The places of a knockout's next round."""
        if not self.rounds:
            return pairing.bracket(self.seeds)
        seed_of = {each: place for place, each in enumerate(self.seeds)}
        return [standings.advancing(match, self.outcomes, seed_of) for match in self.rounds[-1]]


def pair(tournaments: Tournaments, saved: Saved) -> None:
    tournament, store = saved.tournament, tournaments.store
    field = _read_field(tournaments, tournament, tournament.round - 1)
    if tournament.round == 1:
        if len(field.seeds) < 2:
            cancelled = tournament.cancelled("too_few_entrants", count=len(field.seeds))
            return store.save(saved, replace(cancelled, round=0))
        tournament = _with_round_count(tournament, len(field.seeds))

    if (found := _pairs(tournaments, tournament, field)) is None:
        played = tournament.round - 1
        note = Note("tournament.no_more_pairs", {"count": played})
        shortened = replace(tournament, round=played, rounds=played, note=note)
        return _finish(tournaments, saved, shortened, field)
    pairs, plan = found
    game_id = partial(tournament.game_id, tournament.round)
    matches = [Match(*pair, game_id(n) if all(pair) else None) for n, pair in enumerate(pairs)]
    games, dealt = [match for match in matches if match.game_id], store.game_count(tournament.id)
    field.rounds.append(matches)
    ends = *tournament.round_ends, dealt + len(games)
    after = replace(tournament, stage="dealing", round_ends=ends, cursor=dealt, ranked_changes=-1)
    fields = {"seeds": field.seeds, "plan": plan, f"round:{tournament.round}": matches}
    return store.save(saved, after, fields=fields, games=games, standings=field.ranked(tournament))


def rank(tournaments: Tournaments, saved: Saved) -> None:
    """Bring the standings up to date. When the round is over, go on to the next or finish."""
    tournament, store = saved.tournament, tournaments.store
    field = _read_field(tournaments, tournament, tournament.round)
    if len(field.outcomes) < tournament.round_ends[-1]:
        ranked = replace(tournament, ranked_changes=saved.changes)
        return store.save(saved, ranked, standings=field.ranked(tournament), pause=True)
    if tournament.round == tournament.rounds:
        return _finish(tournaments, saved, tournament, field)
    return store.save(saved, replace(tournament, stage="pairing", round=tournament.round + 1))


def _read_field(tournaments: Tournaments, tournament: Tournament, round_count: int) -> _Field:
    store, id = tournaments.store, tournament.id
    entrants = store.entrants(id)
    if round_count:
        seeds = store.seeds(id)
    else:
        app, pool = tournaments.service.apps.by_id(tournament.owner), tournament.rules.preset

        def rating(player_id: str) -> int:
            return tournaments.rating_in(app, pool, player_id, tournament.automated) if app else 0

        ratings = dict(zip(entrants, parallel_map(rating, entrants.values()), strict=True))
        seeds = sorted(entrants, key=lambda number: (-ratings[number], number))
    gone = store.withdrawn(id) | (set(seeds) - entrants.keys())
    return _Field(seeds, store.rounds(id, round_count), store.outcomes(id), gone)


def _with_round_count(tournament: Tournament, entrants: int) -> Tournament:
    enough_for_a_winner, most = (entrants - 1).bit_length(), pairing.most_swiss_rounds(entrants)
    if tournament.rounds is None:
        return replace(tournament, rounds=enough_for_a_winner)
    if tournament.rounds <= most:
        return tournament
    params: Params = {"asked": tournament.rounds, "entrants": entrants, "count": most}
    return replace(tournament, rounds=most, note=Note("tournament.shortened", params))


def _pairs(
    tournaments: Tournaments, tournament: Tournament, field: _Field
) -> tuple[Sequence[tuple[int | None, int | None]], planning.Plan] | None:
    if tournament.format == "knockout":
        places = [None if each in field.gone else each for each in field.survivors()]
        return list(zip(places[::2], places[1::2], strict=True)), []
    store, rows = tournaments.store, field.ranked(tournament)
    away = field.gone | store.paused(tournament.id, rows)
    by_points: dict[float, list[int]] = defaultdict(list)
    for entrant in field.seeds:
        if entrant not in away:
            by_points[rows[entrant].points or 0].append(entrant)
    groups = [by_points[points] for points in sorted(by_points, reverse=True)]
    if sum(map(len, groups)) < 2:
        return None
    met, plan = standings.opponents_of(field.rounds), store.plan(tournament.id)
    return planning.next_round(groups, met, plan, tournament.round - 1, tournament.rounds or 0)


def _finish(tournaments: Tournaments, saved: Saved, tournament: Tournament, field: _Field) -> None:
    ranked = field.ranked(tournament)
    best = [each for each, row in ranked.items() if row.rank == 1 and row.points]
    contenders = field.survivors() if tournament.format == "knockout" else best
    winners = [each for each in contenders if each and each not in field.gone]
    tournaments.store.save(saved, tournament.finished(winners), standings=ranked)
