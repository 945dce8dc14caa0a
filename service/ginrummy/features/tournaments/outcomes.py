"""Learning how a tournament's games ended: from the news, or else from the games themselves."""

import random
from collections.abc import Sequence

from ginrummy.features.news import News
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play.news import last_news_of
from ginrummy.features.tournaments.context import Tournaments
from ginrummy.features.tournaments.tournament import Outcome, Row, Tournament
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.problems import Refused

MOST_LISTED_A_LOOK = 2048  # a whole round
MOST_READ_A_LOOK = 100


def follow(tournaments: Tournaments, news: News) -> None:
    store, end = tournaments.store, news.end
    if not (end and (tournament := _tournament_of(tournaments, news))):
        return
    margin, line = end.totals[0] - end.totals[1], None
    outcome = Outcome(end.winner, margin if end.was_played else 0, absent=end.absent)
    if tournament.ends_at is not None:
        # Stopping while ahead must not keep the lead, and after the close the deals are public.
        is_complete = end.reason in ("max_hands", "target_score") and news.at < tournament.ends_at
        outcome = Outcome(end.winner, margin, is_complete)
        if number := store.number_of(tournament.id, news.seats[0].player_id or ""):
            points, wins = margin if is_complete else None, int(end.winner == 0)
            line = number, Row(points, played=1, wins=wins, margin=margin, is_out=not is_complete)
    store.record(tournament.id, news.game_id, outcome, line)


def take_back(tournaments: Tournaments, news: News) -> None:
    """A Swiss or knockout keeps the result, since later rounds were paired by it."""
    contest = _tournament_of(tournaments, news)
    if contest and contest.format == "same_deals":
        follow(tournaments, news)  # the game may have ended a moment ago
        if number := tournaments.store.number_of(contest.id, news.seats[0].player_id or ""):
            tournaments.store.void(contest.id, number)


def lacks(tournaments: Tournaments, news: News) -> bool:
    tournament = _tournament_of(tournaments, news)
    if tournament is None or tournament.stage == "done":
        return False
    return not tournaments.store.outcomes(tournament.id, [news.game_id])


def look_for_lost_news(tournaments: Tournaments, tournament: Tournament) -> None:
    """Read some of the games that have no outcome. They are drawn afresh, so all get a turn."""
    store, count = tournaments.store, tournaments.store.game_count(tournament.id)
    first = max(count - MOST_LISTED_A_LOOK, 0)
    first = random.randint(0, first) if tournament.format == "same_deals" else first
    matches = store.games(tournament.id, first, MOST_LISTED_A_LOOK)
    game_ids = unsettled(tournaments, tournament, [tournament.game_of(each) for each in matches])
    some = random.sample(game_ids, min(len(game_ids), MOST_READ_A_LOOK))
    parallel_map(lambda game_id: read_outcome(tournaments, tournament, game_id), some)
    store.note_look(tournament.id)


def unsettled(
    tournaments: Tournaments, tournament: Tournament, game_ids: Sequence[str]
) -> list[str]:
    known = tournaments.store.outcomes(tournament.id, game_ids)
    return [game_id for game_id in game_ids if game_id not in known]


def read_outcome(tournaments: Tournaments, tournament: Tournament, game_id: str) -> None:
    games = tournaments.tables.store
    try:
        if (table := games.find(game_id)).game.ending:
            games.confirm(table)
            follow(tournaments, last_news_of(table, games.last_event_time(table)))
    except GameNotFound:
        if not tournament.takes_entries:  # else its entrant may be about to open it
            tournaments.store.record(tournament.id, game_id, Outcome(None, 0, is_complete=False))


def _tournament_of(tournaments: Tournaments, news: News) -> Tournament | None:
    try:
        return tournaments.store.read(news.tournament_id or "").tournament
    except Refused:
        return None
