"""A table: a game, plus the people, clock and bookkeeping around it. Times are epoch ms."""

from operator import attrgetter
from typing import Literal

from msgspec import UNSET, Struct, UnsetType, field

from ginrummy.bots.backstory import Backstory
from ginrummy.engine.events import Fact
from ginrummy.engine.state import Game
from ginrummy.features.news import CreatedBy, Tally
from ginrummy.platform.times import DAY, MINUTE, SECOND

OfferStatus = Literal["offered", "started", "declined", "lapsed"]
# Who brought these opponents together. "queue" is a quick match that is open to everyone.
ChosenBy = Literal["app", "queue", "players"]

# The app's key put this seat in a quick match. If "closed", it meets only others that the key did.
Queued = Literal["open", "closed"]

STAND_IN = "medium"
BOT_PATIENCE_MS = 15 * SECOND  # and then the bot's job is made again
RATED_PATIENCE_MS = 7 * DAY  # for a move in a rated game with no clock
OFFER_LOOK_MS = 10 * SECOND  # how often the maker of a live rematch offer is looked for
OPENING_PATIENCE_MS = 5 * MINUTE  # for everyone to open a rematch that has a fast clock
SHOWDOWN_SECONDS = 10
FAST_TURN_SECONDS = 600  # with a slower clock, people come and go between their turns

_bot_of, _player_of = attrgetter("bot"), attrgetter("player_id")  # quicker than a generator


class SentEmote(Struct, frozen=True, omit_defaults=True):
    """A seat's latest."""

    id: str
    at: int
    count: int  # of that seat's, in this game
    hidden_from: tuple[int, ...] = ()  # the seats across a block
    key_hash: str | None = None  # of its idempotency key


class Seat(Struct, frozen=True, omit_defaults=True):
    name: str
    bot: str | None = None
    joined_at: int | None = None  # None while the seat is open
    token_hash: str | None = None
    join_code_hash: str | None = None
    entropy: str = ""
    timeouts_in_a_row: int = 0
    player_id: str | None = None
    avatar: str | None = None
    automated: bool = False
    metadata: dict[str, str] = {}  # from a quick match; only the app's backend sees it
    tally: Tally | None = None
    out_at_event: int | None = None  # for a player: when they resigned or were eliminated
    attendance: Literal["opened", "moved"] | None = None  # see `Table.takes_attendance`
    rating_change: float | None = None
    issued_at: int | None = None  # when the app's key was given this seat's token
    reference: str | None = None  # the backend's own, such as an escrow's id
    queued: Queued | None = None
    emote: SentEmote | None = None

    @property
    def holder(self) -> str:
        """What tells its person from all others."""
        return self.player_id or self.token_hash or ""


class Clock(Struct, frozen=True):
    """`turn_seconds` covers a whole turn.

    With `when_opened`, the clock starts once every person has opened the game or moved. For
    `showdown_seconds` after a hand ends, nobody's first turn of the next hand is counted.
    """

    turn_seconds: int
    on_timeout: Literal["auto_play", "forfeit"] = "auto_play"
    when_opened: bool | UnsetType = UNSET
    showdown_seconds: int = SHOWDOWN_SECONDS


class Showdown(Struct, frozen=True):
    """The time for looking at the last hand, and the people who have had no turn since."""

    ends_at: int
    seats: tuple[int, ...]


class QuickMatch(Struct, frozen=True):
    queue: str
    bots_at: int | None = None  # when bots take the seats still open
    rating: int | None = None  # of whoever opened a rated game
    moving_to: str | None = None  # while its player tries for a seat in that game
    bot: str = STAND_IN  # the level of those bots
    hints: bool = True  # for one person among them


class Offer(Struct, frozen=True, omit_defaults=True):
    """What a finished game shows of its rematch. It is copied from the rematch's own table."""

    id: str
    status: OfferStatus
    accepted: tuple[int, ...]
    expires_at: int | None = None
    declined_by: int | None = None
    request_hash: str | None = None  # of the idempotency key that made it


class Table(Struct, frozen=True, omit_defaults=True):
    id: str
    game: Game
    seats: tuple[Seat, ...] = field(name="players")
    created_at: int
    # Random for each commit, and "" before the first. Commits compare this, not `version`:
    # after a failover that lost writes, two different states can carry the same version.
    revision: str = ""
    version: int = 0
    last_event_id: int = 0
    deal_event_id: int = 0  # where the current hand starts in the log
    expires_at: int | None = None
    clock: Clock | None = None
    turn_began_at: int = 0
    turn_deadline: int | None = None
    showdown: Showdown | None = None
    hints: bool = False
    metadata: dict[str, str] = {}
    owner: str | None = None  # the app's id, or None if the service had no keys
    quick_match: QuickMatch | None = None
    rematch_id: str | None = None

    offer: Offer | None = None
    rematch_of: str | None = None
    outages_counted_to: int | None = None
    same_since_version: int | None = None  # later versions changed nothing that a move depends on
    idle_at: int | None = None  # see `idle_limit`. While it is set, the game cannot expire.
    bots_alone_from: int | None = None  # the event after which no person was left

    call_off_at: int | None = None  # if the game is still waiting then
    private: bool = False
    rated: bool = False
    tournament_id: str | None = None
    sealed_until: int | None = None  # others play the same deals until then
    moved_to: str | None = None  # the quick match that took over this one's player
    bot_deadline: int | None = None  # when the expert moves for a master that has not
    packed: bool = False
    archived: bool = False  # this copy came from the archive; it is never stored as true
    voided: bool = False
    chosen_by: ChosenBy | None = None  # a contest's game has none, nor has an old one
    line: str | None = None  # where it waits for a compute worker, once only bots are left
    by_app: bool = False  # the app's key made it, where `chosen_by` does not say so
    player_rematch: bool = True
    unseated_references: tuple[str, ...] = ()  # of seats that were freed before the deal
    backstory: Backstory | None = None  # of a hand that is tried again

    @property
    def format(self) -> int:
        """The earliest stored format whose readers would play this game as it is meant."""
        if self.clock and self.clock.showdown_seconds != SHOWDOWN_SECONDS:
            return 3
        return self.game.rules.format

    @property
    def oldest_valid_version(self) -> int:
        """The least `expected_version` that a move may have."""
        return self.same_since_version or self.version

    @property
    def created_by(self) -> CreatedBy:
        if self.quick_match:
            by_app = all(seat.queued for seat in self.seats if seat.joined_at and not seat.bot)
        else:
            by_app = self.by_app or self.chosen_by == "app"
        return "app" if by_app else "player"

    @property
    def due_at(self) -> int | None:
        """When a clock runs out, or the wait for players ends."""
        if self.game.hand or self.game.ending:
            return self.turn_deadline or self.bot_deadline
        return (self.quick_match.bots_at if self.quick_match else None) or self.call_off_at

    @property
    def timer_at(self) -> int | None:
        """When the game's timer fires. A game with a running clock is never idle."""
        if self.game.hand:
            return self.turn_deadline or self.bot_deadline or self.idle_at
        return min(filter(None, (self.due_at, self.idle_at)), default=None)

    @property
    def bot_on_turn(self) -> str | None:
        """Quick bots answer people before a commit, so this one is a compute worker's to play."""
        return None if (seat := self.game.turn) is None else self.seats[seat].bot

    @property
    def is_changing_tables(self) -> bool:
        terms = self.quick_match
        return bool(terms and terms.moving_to and self.game.status == "waiting")

    @property
    def has_only_bots_left(self) -> bool:
        return all(self.seats[seat].bot for seat in self.game.active_seats)

    @property
    def has_bots(self) -> bool:
        return any(map(_bot_of, self.seats))

    @property
    def has_players(self) -> bool:
        return any(map(_player_of, self.seats))

    @property
    def has_history(self) -> bool:
        """Whether it belongs in an archive."""
        return bool(self.game.ending and self.game.hand)

    @property
    def takes_attendance(self) -> bool:
        """Whether anything depends on who has come to the table."""
        is_for_stakes = self.chosen_by is not None and (self.rated or bool(self.tournament_id))
        return is_for_stakes or bool(self.clock and self.clock.when_opened)

    @property
    def has_a_fast_clock(self) -> bool:
        return self.clock is not None and self.clock.turn_seconds <= FAST_TURN_SECONDS

    @property
    def offers_can_lapse(self) -> bool:
        """Whether a rematch needs the one who offered it to be there still."""
        return self.rated or self.has_a_fast_clock

    @property
    def is_live_offer(self) -> bool:
        return bool(self.rematch_of) and self.offers_can_lapse and self.game.status == "waiting"

    @property
    def is_stray_rematch(self) -> bool:
        """Nobody has sat down, so it is in no player's list. Its request may have failed."""
        is_waiting = bool(self.rematch_of) and self.game.status == "waiting"
        return is_waiting and not any(seat.joined_at and not seat.bot for seat in self.seats)

    def idle_limit(self, moved_at: int) -> int | None:
        """When the service must step in, if nothing happens after `moved_at`."""
        if self.game.ending:
            return None
        if self.bot_on_turn and not self.bot_deadline:
            return moved_at + BOT_PATIENCE_MS
        limits = [self.expires_at] if self.expires_at and (self.owner or self.has_players) else []
        if self.is_live_offer or self.is_stray_rematch:
            limits.append(moved_at + OFFER_LOOK_MS)
        if self.game.hand and not clock_runs(self.clock, self.seats):
            if self.rated:
                limits.append(moved_at + RATED_PATIENCE_MS)
            if self.rematch_of and self.has_a_fast_clock:
                limits.append(moved_at + OPENING_PATIENCE_MS)
        return min(limits, default=None)

    def is_sealed(self, now: int) -> bool:
        return self.sealed_until is not None and now < self.sealed_until


class Logged(Struct, frozen=True):
    """A fact with its event id and time."""

    id: int
    fact: Fact
    at: int


class TableWithSecrets(Struct, frozen=True):
    """A table and some of its log, with every secret. `seat` is the viewer; None is the public."""

    table: Table
    seat: int | None
    log: tuple[Logged, ...] | list[Logged] = ()
    replayed: bool = False
    is_for_its_maker: bool = False  # the game's app, or the request that made it


class MoveKey(Struct, frozen=True):
    """A move's idempotency key: `name` hashes who sent which key, and `fingerprint` the move."""

    name: bytes
    fingerprint: bytes


class Receipt(Struct, frozen=True):
    """The ids of the events that one request caused, kept under its idempotency key."""

    after: int
    count: int
    fingerprint: bytes


def clock_runs(clock: Clock | None, seats: tuple[Seat, ...]) -> bool:
    if clock is None or not clock.when_opened:
        return clock is not None
    return all(seat.bot or seat.attendance for seat in seats)


def erased_seat(number: int, seat: Seat) -> Seat:
    """The seat without all that says whose it was."""
    kept = "joined_at", "entropy", "out_at_event", "attendance", "automated", "reference", "queued"
    return Seat(default_name(number), **{name: getattr(seat, name) for name in kept})


def default_name(seat: int, bot: str | None = None) -> str:
    return f"{bot.capitalize()} bot" if bot else f"Player {seat + 1}"
