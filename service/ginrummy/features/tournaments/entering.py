"""Entering and leaving a tournament."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

from msgspec.structs import asdict, replace

from ginrummy.features.players.store import Player
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play import managing
from ginrummy.features.tables.seating.opening import TAKEN, open_table, replay
from ginrummy.features.tables.table import Seat, TableWithSecrets, default_name
from ginrummy.features.tournaments.context import Tournaments
from ginrummy.features.tournaments.tournament import Row, Tournament
from ginrummy.messages import Message
from ginrummy.platform.apps import App
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.callers import Identity
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis.errors import Conflict
from ginrummy.platform.tokens import digest

_CLOSED, _FULL, _ATTEMPTED = -1, -2, -3


def enter(
    tournaments: Tournaments, tournament: Tournament, player: Identity
) -> TableWithSecrets | None:
    """In a contest, return the player's game. In a Swiss, entering again ends a pause."""
    store, now = tournaments.store, tournaments.service.now()
    if (number := store.number_of(tournament.id, player.id)) is None:
        if tournament.automated != player.is_automated:
            code = "only_for_programs" if tournament.automated else "only_for_people"
            raise Refused("not_allowed", Message(code))
        if tournament.signed_in_only and player.is_guest:
            raise Refused("not_allowed", Message("signed_in_only"))
        if tournament.rated:
            tournaments.tables.players.check_may_be_rated(player.app, player.id)
        if (stored := tournaments.players.find(player.id)) is None:
            raise Refused("player_not_found")
        if tournament.format == "same_deals":
            tournaments.service.headroom.reserve(player.id, 512)
        store.note_entry(player.id, tournament.id)
        is_over = now >= (tournament.ends_at or now + 1)
        number = _CLOSED if is_over else store.enter(tournament, stored)
        if number < 0 and tournament.maker_hash != digest(player.id):
            store.forget_entry(player.id, tournament.id)
    elif tournament.format == "swiss" and tournament.status == "running":
        store.come_back(tournament, number)
    if number == _ATTEMPTED:
        raise Refused("already_attempted")
    if number == _CLOSED:
        is_early = tournament.format == "same_deals" and tournament.status == "open"
        cause = "contest_not_started" if is_early else "entries_closed"
        raise Refused("entries_closed", Message(cause))
    if number == _FULL:
        raise Refused("tournament_full", Message("tournament_full", limit=tournament.max_players))
    if (seat := tournaments.tables.players.own_seat(player)) is None:
        store.leave(tournament, player.id, erase=True)  # erased while this request was under way
        raise Refused("player_not_found")
    if tournament.format != "same_deals":
        return None
    return _own_game(tournaments, tournament, number, replace(seat, joined_at=TAKEN))


def _own_game(
    tournaments: Tournaments, contest: Tournament, number: int, seat: Seat
) -> TableWithSecrets:
    tables, game_id = tournaments.tables, contest.game_id(1, number)
    with suppress(GameNotFound):
        return replay(tables, game_id, 0, anywhere=not contest.takes_entries)
    if not contest.takes_entries or tournaments.store.outcomes(contest.id, [game_id]):
        raise GameNotFound  # a deleted game is no second chance
    try:
        table = open_table(
            tables,
            game_id,
            contest.rules,
            [seat, Seat(default_name(1, contest.bot), contest.bot, TAKEN)],
            seed=sha256(f"{contest.secret} deals".encode()).hexdigest(),
            first_dealer=1,
            may_be_repeated=True,
            clock=contest.clock,
            owner=contest.owner,
            tournament_id=contest.id,
            sealed_until=contest.ends_at,
            by_app=not (contest.is_daily or contest.maker_hash),
        )
    except Conflict:
        return replay(tables, game_id, 0)
    return TableWithSecrets(table, 0)


def game_of_entrant(tournament: Tournament, number: int, row: Row) -> str | None:
    return tournament.game_id(1, number) if tournament.format == "same_deals" else row.game_id


def withdraw(tournaments: Tournaments, tournament: Tournament, player_id: str) -> None:
    """After the start, the player resigns their game, and is not paired again."""
    if tournament.is_over:
        raise Refused("tournament_over")
    store = tournaments.store
    number = store.leave(tournament, player_id, erase=False)
    line = store.line_of(tournament, player_id)
    if number and line and (game_id := game_of_entrant(tournament, number, line.row)):
        managing.resign_player(tournaments.tables, game_id, player_id)


def follow_sanctions(tournaments: Tournaments, player: Player) -> None:
    """One who is banned leaves. While they are banned or unranked, they hold no place anywhere."""
    store, now = tournaments.store, tournaments.service.now()

    def follow(id: str) -> None:
        with suppress(Refused):  # it has expired, or is over
            tournament = store.read(id).tournament
            store.set_barred(tournament, player.id, is_barred=not player.is_ranked(now))
            if player.banned_until > now:
                withdraw(tournaments, tournament, player.id)

    parallel_map(follow, store.entries_of(player.id))


def erase_entries(tournaments: Tournaments, app: App, player_id: str) -> None:
    for id in tournaments.store.entries_of(player_id):
        with suppress(Refused):  # it has expired
            tournaments.store.leave(tournaments.store.read(id).tournament, player_id, erase=True)
        tournaments.store.forget_entry(player_id, id)


def export_entries(tournaments: Tournaments, app: App, player_id: str) -> Iterator[object]:
    for id in tournaments.store.entries_of(player_id):
        with suppress(Refused):  # it has expired
            tournament = tournaments.store.read(id).tournament
            entry: dict[str, object] = {"id": id, "name": tournament.name}
            if line := tournaments.store.line_of(tournament, player_id):
                entry |= asdict(line.row) | {"rank": line.rank, "withdrawn": line.has_withdrawn}
            yield entry
