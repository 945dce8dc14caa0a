"""Creating a game, joining one by its code, asking for a rematch, and deleting."""

import secrets
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ginrummy.engine.game import new_game
from ginrummy.engine.rules import Rules
from ginrummy.engine.state import Deal, Game
from ginrummy.play.context import Context, now_ms, until_settled
from ginrummy.play.credentials import Caller, Mint, digest, new_game_id, seat_of
from ginrummy.play.draft import Draft
from ginrummy.play.refusal import Refused
from ginrummy.play.seen import Seen
from ginrummy.store.errors import Conflict
from ginrummy.store.table import Clock, Player, Table


class SeatRequest(Struct, frozen=True):
    name: str | None = None
    bot: str | None = None
    open: bool = False
    entropy: str = ""


class GameRequest(Struct, frozen=True):
    players: tuple[SeatRequest, ...]
    rules: Rules
    first_dealer: int | None = None
    deals: tuple[Deal, ...] = ()
    metadata: dict[str, str] = {}
    clock: Clock | None = None
    hints: bool | None = None


class JoinRequest(Struct, frozen=True):
    join_code: str
    name: str | None = None
    entropy: str = ""


class Created(NamedTuple):
    seen: Seen
    credentials: list[dict[str, object]]


def default_name(seat: int, bot: str | None = None) -> str:
    return f"{bot.capitalize()} bot" if bot else f"Player {seat + 1}"


def seeded_game(
    rules: Rules, seats: int, first_dealer: int | None = None, deals: tuple[Deal, ...] = ()
) -> Game:
    return new_game(rules, seats, secrets.token_hex(32), first_dealer, deals)


def create_game(context: Context, caller: Caller, request: GameRequest) -> Created:
    game = seeded_game(request.rules, len(request.players), request.first_dealer, request.deals)
    mint, now = Mint.for_request(context.claims, caller, "create", request), now_ms()
    players: list[Player] = []
    credentials: list[dict[str, object]] = []
    for seat, wanted in enumerate(request.players):
        player = Player(wanted.name or default_name(seat, wanted.bot), wanted.bot, now)
        if wanted.open:
            code = mint.join_code(seat)
            credentials.append({"seat": seat, "join_code": code})
            player = replace(player, joined_at=None, join_code_hash=digest(code))
        elif not wanted.bot:
            token = mint.token(seat)
            credentials.append({"seat": seat, "token": token})
            player = replace(player, token_hash=digest(token), entropy=wanted.entropy)
        players.append(player)

    table = Table(
        id=mint.game_id(),
        game=game,
        players=tuple(players),
        created_at=now,
        clock=request.clock,
        hints=len(credentials) == 1 if request.hints is None else request.hints,
        metadata=request.metadata,
        owner=caller.owner,
    )
    draft = Draft(context, table)
    draft.start_if_full()
    try:
        return Created(Seen(draft.commit()[0], None), credentials)
    except Conflict:  # the id is taken, so this request has been here before
        return Created(until_settled(lambda: replay(context, table.id, None)), credentials)


def replay(context: Context, game_id: str, seat: int | None) -> Seen:
    table = context.games.read(game_id).table
    context.games.confirm(table)
    return Seen(table, seat, replayed=True)


def join_game(
    context: Context, caller: Caller, game_id: str, request: JoinRequest
) -> tuple[Seen, str]:
    codes = [player.join_code_hash for player in context.games.read(game_id).table.players]
    code_hash = digest(request.join_code.strip().lower())
    if code_hash not in codes:
        raise Refused("invalid_join_code", "This join code is not for a seat in this game.")
    seat = codes.index(code_hash)
    token = Mint.for_request(context.claims, caller, "join", game_id, request).token()

    def attempt() -> Seen:
        table = context.games.read(game_id).table
        player = table.players[seat]
        if player.token_hash == digest(token):
            return replay(context, game_id, seat)
        if player.joined_at:
            raise Refused("seat_taken", "This join code has been used. Ask for a new invitation.")
        name = request.name or player.name
        player = replace(player, name=name, token_hash=digest(token), entropy=request.entropy)
        return _sit_down(context, table, seat, player)

    return until_settled(attempt), token


def rematch(context: Context, game_id: str, token: str, entropy: str) -> Seen:
    def link() -> str:
        table = context.games.read(game_id).table
        seat_of(table, digest(token))
        if table.game.ending is None:
            raise Refused("game_not_finished", "A rematch can be asked for once the game is over.")
        if table.game.hand is None:
            raise Refused("game_not_started", "This game was never dealt. Create a new one.")
        if table.rematch_id:
            return table.rematch_id
        # Stored before it is named, so that `rematch_id` never points at nothing.
        new = Draft(context, _rematch_of(table)).commit()[0]
        try:
            Draft(context, table).commit(rematch_id=new.id)
        except Conflict:
            context.games.delete(new.id)
            raise
        return new.id

    def sit() -> Seen:
        table = context.games.read(rematch_id).table
        seat = seat_of(table, digest(token))
        if table.players[seat].joined_at:
            return replay(context, rematch_id, seat)
        return _sit_down(context, table, seat, replace(table.players[seat], entropy=entropy))

    rematch_id = until_settled(link)
    return until_settled(sit)


def delete_game(context: Context, owner: str, game_id: str) -> None:
    table = context.games.read(game_id).table
    if table.owner != owner:
        raise Refused("invalid_api_key", "Only the API key that made this game can delete it.")
    if table.quick_match:
        context.queues.unlist(table.quick_match.queue, game_id)
    context.games.delete(game_id)


def _sit_down(context: Context, table: Table, seat: int, player: Player) -> Seen:
    if table.game.ending:
        raise Refused("game_finished", "This game was called off before it started.")
    draft = Draft(context, table)
    draft.seat(seat, player)
    return Seen(draft.commit()[0], seat)


def _rematch_of(table: Table) -> Table:
    now = now_ms()
    players = tuple(
        Player(player.name, player.bot, now if player.bot else None, player.token_hash)
        for player in table.players
    )
    return Table(
        id=new_game_id(),
        game=seeded_game(table.game.rules, len(players)),
        players=players,
        created_at=now,
        clock=table.clock,
        hints=table.hints,
        metadata=table.metadata,
        owner=table.owner,
    )
