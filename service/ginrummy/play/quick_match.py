"""Quick match: a seat in the oldest waiting game with the same rules, else in a new one.

The queue only says which game to try; taking a seat is that game's compare-and-set. A listed
id may have no game yet, and then whoever gets there first creates it.
"""

from threading import Lock

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ginrummy.engine.events import PlayerLeft
from ginrummy.engine.rules import Rules
from ginrummy.play.context import Context, now_ms, until_settled
from ginrummy.play.credentials import Caller, Mint, digest, new_game_id
from ginrummy.play.draft import Draft
from ginrummy.play.seating import default_name, replay, seeded_game
from ginrummy.play.seen import Seen
from ginrummy.store.errors import GameNotFound, StoreUnavailable
from ginrummy.store.queues import PRESENCE_MS
from ginrummy.store.table import Clock, Player, QuickMatch, Table

STAND_IN = "medium"

# Only an economy: requests of one worker would otherwise all lose the same race, over and over.
_TURNSTILES = [Lock() for _ in range(64)]


class MatchRequest(Struct, frozen=True):
    rules: Rules
    seats: int = 2
    name: str | None = None
    entropy: str = ""
    clock: Clock | None = None
    bot_after_seconds: int | None = None


def find_match(context: Context, caller: Caller, request: MatchRequest) -> tuple[Seen, str]:
    terms = msgspec.json.encode((caller.owner, request.rules, request.seats, request.clock))
    queue = digest(terms.decode())
    mint = Mint.for_request(context.claims, caller, "match", request)
    turnstile = _TURNSTILES[hash(queue) % len(_TURNSTILES)]
    if not turnstile.acquire(timeout=5):
        raise StoreUnavailable("The quick-match queue is busy.")
    try:
        return _Search(context, caller, request, queue, mint).run(), mint.token()
    finally:
        turnstile.release()


class _Search:
    def __init__(
        self, context: Context, caller: Caller, request: MatchRequest, queue: str, mint: Mint
    ) -> None:
        self.context, self.caller, self.request, self.queue = context, caller, request, queue
        self.claim = mint.claim
        self.token_hash = digest(mint.token())
        self.game_id = mint.claim.game_id if mint.claim else ""
        self.may_create = False

    def run(self) -> Seen:
        queues = self.context.queues
        while True:
            if self.game_id:
                if seen := until_settled(self._try_game):
                    return seen
                queues.unlist(self.queue, self.game_id)
            oldest, listed_at = queues.oldest(self.queue, new_game_id(), now_ms())
            # An old id without a game has expired, and must not come back to life.
            self.may_create = now_ms() - listed_at < PRESENCE_MS
            # Repeats of one request move from game to game together, so they take one seat.
            if self.claim:
                oldest = self.context.claims.steer(self.claim, self.game_id, oldest)
            self.game_id = oldest

    def _try_game(self) -> Seen | None:
        try:
            table = self.context.games.read(self.game_id).table
        except GameNotFound:
            is_repeat = self.claim is not None and self.claim.game_id == self.game_id
            if not (self.may_create or is_repeat):
                return None
            return self._sit(Draft(self.context, self._new_table()))
        for seat, player in enumerate(table.players):
            if player.token_hash == self.token_hash:
                return replay(self.context, table.id, seat)
        if table.game.status != "waiting":
            return None

        seated = [seat for seat, player in enumerate(table.players) if player.joined_at]
        absent = [seat for seat in seated if not self._is_present(table, seat)]
        if absent == seated:
            return None  # listed again as soon as someone in it is heard from
        draft = Draft(self.context, table)
        for seat in absent:
            vacate(draft, seat)
        return self._sit(draft)

    def _sit(self, draft: Draft) -> Seen:
        request = self.request
        seat = next(seat for seat, player in enumerate(draft.players) if not player.joined_at)
        name = request.name or default_name(seat)
        draft.seat(seat, Player(name, token_hash=self.token_hash, entropy=request.entropy))
        terms = draft.before.quick_match or QuickMatch(self.queue)
        if request.bot_after_seconds is not None:
            bots_at = draft.now + request.bot_after_seconds * 1000
            terms = replace(terms, bots_at=min(bots_at, terms.bots_at or bots_at))
        return Seen(draft.commit(quick_match=terms)[0], seat)

    def _is_present(self, table: Table, seat: int) -> bool:
        just_came = now_ms() - (table.players[seat].joined_at or 0) < PRESENCE_MS
        return just_came or self.context.queues.is_present(table.id, seat)

    def _new_table(self) -> Table:
        request = self.request
        return Table(
            id=self.game_id,
            game=seeded_game(request.rules, request.seats),
            players=tuple(Player(default_name(seat)) for seat in range(request.seats)),
            created_at=now_ms(),
            clock=request.clock,
            owner=self.caller.owner,
        )


def note_presence(context: Context, table: Table, seat: int | None) -> None:
    if table.quick_match and seat is not None and table.game.status == "waiting":
        context.queues.mark_present(table.id, seat)
        context.queues.relist(table.quick_match.queue, table.id, table.created_at)


def others_are_waiting(table: Table, seat: int) -> bool:
    """If so, this seat's resignation frees it instead of calling the game off."""
    if table.quick_match is None or table.game.status != "waiting":
        return False
    return any(player.joined_at for other, player in enumerate(table.players) if other != seat)


def vacate(draft: Draft, seat: int) -> None:
    draft.set_player(seat, Player(default_name(seat)))
    draft.facts.append(PlayerLeft(seat))


def seat_bots(draft: Draft) -> None:
    for seat, player in enumerate(draft.players):
        if not player.joined_at:
            draft.seat(seat, Player(default_name(seat, STAND_IN), STAND_IN))
