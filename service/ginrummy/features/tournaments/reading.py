"""Building the replies about a tournament."""

from bisect import bisect_right
from contextlib import suppress

from ginrummy.features.tournaments import replies
from ginrummy.features.tournaments.context import Tournaments
from ginrummy.features.tournaments.entering import game_of_entrant
from ginrummy.features.tournaments.making import is_maker, may_make
from ginrummy.features.tournaments.standings import TIE_BREAKS
from ginrummy.features.tournaments.store import Summary
from ginrummy.features.tournaments.tournament import Status, Tournament
from ginrummy.messages import Message
from ginrummy.platform.apps import App
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.times import moment, moment_or_none

MOST_WINNERS_NAMED = 50


def view_of(
    tournaments: Tournaments, tournament: Tournament, caller: Caller, language: str
) -> replies.TournamentView:
    summary = Summary(tournament, tournaments.store.entrant_count(tournament.id), True)
    return _view_of(tournaments, summary, caller, language)


def _view_of(
    tournaments: Tournaments, summary: Summary, caller: Caller, language: str
) -> replies.TournamentView:
    tournament, note, own = summary.tournament, summary.tournament.note, None
    if caller.player and summary.may_have_entered:
        with suppress(Refused, IndexError):
            own = standings_of(tournaments, tournament, 1, None, caller.player.id).standings[0]
    winners = _winners(tournaments, tournament)
    return replies.TournamentView(
        id=tournament.id,
        name=tournament.name,
        format=tournament.format,
        status=tournament.status,
        round=tournament.round,
        winner_id=winners[0] if len(winners) == 1 else None,
        rules=tournament.rules,
        clock=tournament.clock,
        rated=tournament.rated,
        signed_in_only=tournament.signed_in_only,
        max_players=tournament.max_players,
        entrants=summary.entrants,
        starts_at=moment_or_none(tournament.starts_at),
        ends_at=moment_or_none(tournament.ends_at),
        rounds=tournament.rounds,
        hands=tournament.hands,
        bot=tournament.bot,
        daily=tournament.is_daily,
        note=Message(note.code, **note.params).worded(language) if note else None,
        you=own,
        is_maker=is_maker(tournament, caller),
        winner_ids=winners,
        automated=tournament.automated,
        unlisted=tournament.is_unlisted,
        date=f"{moment(tournament.created_at):%Y-%m-%d}" if tournament.is_daily else None,
    )


def _winners(tournaments: Tournaments, tournament: Tournament) -> list[str]:
    """If the winner has been erased or has lost their place, the next place is now the first."""
    store, is_contest = tournaments.store, tournament.format == "same_deals"
    has_winners = tournament.winner or tournament.is_win_shared or is_contest
    if tournament.status != "finished" or not has_winners:
        return []
    lines, _ = store.standings(tournament, 0, MOST_WINNERS_NAMED, None) or ([], 0)
    placed = [line for line in lines if line.has_a_place and not line.has_withdrawn]
    winner = [line for line in placed if line.number == tournament.winner]
    return [line.player_id for line in winner or placed if winner or line.rank == 1]


def list_of(
    tournaments: Tournaments,
    app: App,
    caller: Caller,
    language: str,
    status: Status | None,
    limit: int,
    cursor: str | None,
    *,
    mine: bool,
) -> replies.TournamentList:
    store = tournaments.store
    if mine:
        first = int(position_of(cursor) or 0)
        found = store.entries_of(caller.required_player().id, first, first + limit)
        following: str | int = first + limit
    else:
        before = position_of(cursor, "[0-9]{13}:[a-z2-7]{20}")
        found = store.listed(app.id, status, before, limit + 1)
        following = found[:limit][-1] if found else ""

    ids = [position.rpartition(":")[2] for position in found[:limit]]
    summaries = [
        s for s in store.summaries(ids, caller.player_id) if status in (None, s.tournament.status)
    ]

    def view(summary: Summary) -> replies.TournamentView:
        return _view_of(tournaments, summary, caller, language)

    # Only these need Redis again, so only they get a greenlet.
    more = [s for s in summaries if s.may_have_entered or s.tournament.status == "finished"]
    read = {each.id: each for each in parallel_map(view, more)}
    views = [read.get(each.tournament.id) or view(each) for each in summaries]
    next_cursor = cursor_of(following) if len(found) > limit else None
    return replies.TournamentList(views, next_cursor, may_make(app, caller))


def standings_of(
    tournaments: Tournaments,
    tournament: Tournament,
    limit: int,
    cursor: str | None,
    around: str | None,
) -> replies.StandingList:
    found = tournaments.store.standings(tournament, int(position_of(cursor) or 0), limit, around)
    if found is None:
        raise Refused("player_not_found", Message("player_not_ranked"))
    lines, size = found
    known = tournaments.players.find_all(line.player_id for line in lines)
    standings = [
        replies.Standing(
            rank=line.rank,
            player_id=player.id,
            name=player.name,
            points=line.row.points,
            played=line.row.played,
            wins=line.row.wins,
            byes=line.row.byes,
            opponents_points=line.row.opponents_points,
            margin=line.row.margin,
            out=line.row.is_out,
            withdrawn=line.has_withdrawn,
            game_id=game_of_entrant(tournament, line.number, line.row),
            avatar=player.avatar,
            place=line.rank if line.has_a_place else None,
            no_shows=line.row.no_shows,
            paused=line.is_paused,
            automated=player.automated,
        )
        for line in lines
        if (player := known.get(line.player_id))
    ]
    following = cursor_of(lines[-1].position) if lines and lines[-1].position < size else None
    return replies.StandingList(standings, following, TIE_BREAKS[tournament.format])


def games_of(
    tournaments: Tournaments,
    tournament: Tournament,
    round: int | None,
    limit: int,
    cursor: str | None,
) -> replies.TournamentGames:
    store, id, is_contest = tournaments.store, tournament.id, tournament.format == "same_deals"
    ends = [store.game_count(id)] if is_contest else list(tournament.round_ends)
    if tournament.stage == "dealing":
        ends[-1] = tournament.cursor  # the rest cannot be read yet
    bounds = [0, *ends]
    first, end = 0, bounds[-1]
    if round:
        first, end = bounds[min(round - 1, len(ends))], bounds[min(round, len(ends))]
    first = max(first, int(position_of(cursor) or 0))
    matches = store.games(id, first, min(limit, end - first))
    game_ids = [tournament.game_of(match) for match in matches]
    outcomes = store.outcomes(id, game_ids)
    ids = store.player_ids(id, [each for match in matches for each in (match.first, match.second)])
    known = tournaments.players.find_all(ids)

    games = []
    for index, game_id in enumerate(game_ids):
        seats = [known.get(each) for each in ids[2 * index : 2 * index + 2]]
        outcome = outcomes.get(game_id)
        winner = seats[outcome.winner] if outcome and outcome.winner is not None else None
        people = seats[:1] if is_contest else seats
        games.append(
            replies.TournamentGame(
                id=game_id,
                round=bisect_right(bounds, first + index),
                player_ids=[player.id if player else None for player in people],
                player_names=[player.name if player else None for player in people],
                status="finished" if outcome else "playing",
                winner_id=winner.id if winner else None,
                player_avatars=[player.avatar if player else None for player in people],
            )
        )
    return replies.TournamentGames(games, cursor_of(first + limit) if first + limit < end else None)
