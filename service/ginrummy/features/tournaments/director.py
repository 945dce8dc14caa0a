"""Running a tournament, one small step at a time, on the compute workers.

Each step ends in a compare-and-set, and what it did before that can be done again without harm.
So a worker may die at any moment, and two may take the same step.
"""

from contextlib import suppress

from msgspec.structs import replace

from ginrummy.features.players.limits import seat_of_player
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play import managing
from ginrummy.features.tables.seating.opening import TAKEN, open_table
from ginrummy.features.tables.table import Seat
from ginrummy.features.tournaments import outcomes, rounds
from ginrummy.features.tournaments.context import Tournaments
from ginrummy.features.tournaments.store import Saved
from ginrummy.features.tournaments.tournament import OPEN_FOR_MS, Match, Outcome, Tournament
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.jobs.queue import Queue
from ginrummy.platform.redis.errors import Conflict, StoreUnavailable
from ginrummy.platform.times import MINUTE, SECOND

GAMES_A_STEP = 100
# How often the director reads the games themselves, in case their news was lost.
ROUND_LOOK_MS, CONTEST_LOOK_MS = 15 * SECOND, MINUTE


def take_a_step(tournaments: Tournaments, job: Job) -> int | None:
    """A step that saves has asked for the next one."""
    store = tournaments.store
    try:
        saved = store.read(job.subject)
    except Refused:
        return None
    store.index(saved.tournament)
    match saved.tournament.stage:
        case "entries":
            return _start_when_due(tournaments, saved)
        case "pairing":
            rounds.pair(tournaments, saved)
        case "dealing":
            _deal(tournaments, saved)
        case "playing" if (ends_at := saved.tournament.ends_at) is not None:
            if tournaments.service.now() < ends_at:
                return min(ends_at, _look(tournaments, saved, CONTEST_LOOK_MS))
            store.save(saved, replace(saved.tournament, stage="closing", cursor=0))
        case "playing" if saved.tournament.ranked_changes == saved.changes:
            return _look(tournaments, saved, ROUND_LOOK_MS)
        case "playing":
            rounds.rank(tournaments, saved)
        case "closing":
            _close(tournaments, saved)

    return None


def started(tournament: Tournament) -> Tournament:
    stage = "playing" if tournament.format == "same_deals" else "pairing"
    return replace(tournament, status="running", stage=stage, round=1)


def reconcile(tournaments: Tournaments, director: Queue, key: str, id: str) -> None:
    """See that a tournament which is not over has its director's job."""
    with suppress(Refused):
        if tournaments.store.read(id).tournament.stage != "done":
            director.add(id, tournaments.service.now())


def _look(tournaments: Tournaments, saved: Saved, every_ms: int) -> int:
    """Look for lost news if it is time, and return when it next will be."""
    if (now := tournaments.service.now()) < saved.looked_at + every_ms:
        return saved.looked_at + every_ms
    outcomes.look_for_lost_news(tournaments, saved.tournament)
    return now + every_ms


def _start_when_due(tournaments: Tournaments, saved: Saved) -> int | None:
    tournament = saved.tournament
    due_at = tournament.starts_at or tournament.created_at + OPEN_FOR_MS
    if tournaments.service.now() < due_at:
        return due_at
    if tournament.starts_at:
        tournaments.store.save(saved, started(tournament))
    else:
        tournaments.store.save(saved, tournament.cancelled("tournament.never_started"))
    return None


def _is_archived(
    tournaments: Tournaments, tournament: Tournament, match: Match, seats: list[Seat]
) -> bool:
    """After a restore, a round is dealt again although its games have been played."""
    service, archive = tournaments.service, tournaments.tables.store.archive
    if service.now() >= tournament.created_at + service.settings.archive_after * SECOND:
        with suppress(StoreUnavailable, Refused):
            if archive.is_set and (game := archive.find(tournament.game_of(match))):
                return [each.player_id for each in game.table.seats] == [s.player_id for s in seats]
    return False


def _deal(tournaments: Tournaments, saved: Saved) -> None:
    tournament, store = saved.tournament, tournaments.store
    if tournament.cursor == 0 and tournament.round == 1:
        entrants, at = store.entrants(tournament.id).values(), tournament.starts_at or 0
        tournaments.inboxes.add(entrants, "tournament_started", at, tournament.id)
    matches = store.games(tournament.id, tournament.cursor, GAMES_A_STEP)
    numbers = [number for match in matches for number in (match.first, match.second)]
    player_of = dict(zip(numbers, store.player_ids(tournament.id, numbers), strict=True))
    known = tournaments.players.find_all(player_of.values())

    def open_game(match: Match) -> None:
        players = [known.get(player_of[number]) for number in (match.first, match.second)]
        seats = [replace(seat_of_player(each), joined_at=TAKEN) for each in players if each]
        if len(seats) < 2:  # erased since the pairing, so the other wins without playing
            winner = next((seat for seat, player in enumerate(players) if player), None)
            return store.record(tournament.id, tournament.game_of(match), Outcome(winner, 0))
        if _is_archived(tournaments, tournament, match, seats):
            return None
        with suppress(Conflict, GameNotFound):  # it has been dealt
            open_table(
                tournaments.tables,
                tournament.game_of(match),
                tournament.rules,
                seats,
                may_be_repeated=True,
                needs_headroom=False,
                clock=tournament.clock,
                owner=tournament.owner,
                rated=tournament.rated,
                tournament_id=tournament.id,
                chosen_by="players" if tournament.maker_hash else "app",
            )
        return None

    parallel_map(open_game, matches)
    withdrawn = store.withdrawn(tournament.id)  # read last, as a withdrawal may have come too early
    for match in matches:
        for number in withdrawn.intersection((match.first, match.second)):
            game_id = tournament.game_of(match)
            managing.resign_player(tournaments.tables, game_id, player_of[number] or "")
    cursor = tournament.cursor + len(matches)
    stage = "playing" if cursor >= tournament.round_ends[-1] else "dealing"
    try:
        store.save(saved, replace(tournament, cursor=cursor, stage=stage))
    except Conflict:
        if store.read(tournament.id).tournament.status == "cancelled":
            _abort_all(tournaments, tournament, matches)


def _close(tournaments: Tournaments, saved: Saved) -> None:
    """Abort the games that still go on, and note how each ended."""
    tournament, store = saved.tournament, tournaments.store
    if matches := store.games(tournament.id, tournament.cursor, GAMES_A_STEP):
        _abort_all(tournaments, tournament, matches)
        store.save(saved, replace(tournament, cursor=tournament.cursor + len(matches)))
    elif store.outcome_count(tournament.id) < store.game_count(tournament.id):
        store.save(saved, replace(tournament, cursor=0), pause=True)
    elif tournament.status == "cancelled":
        store.save(saved, replace(tournament, stage="done"))
    else:
        store.save(saved, tournament.finished(()))  # its standings say who won a contest


def _abort_all(tournaments: Tournaments, tournament: Tournament, matches: list[Match]) -> None:
    def abort(game_id: str) -> None:
        with suppress(Refused):  # it has ended, or has gone
            managing.abort_game(tournaments.tables, game_id)
        outcomes.read_outcome(tournaments, tournament, game_id)

    game_ids = [tournament.game_of(match) for match in matches]
    parallel_map(abort, outcomes.unsettled(tournaments, tournament, game_ids))
