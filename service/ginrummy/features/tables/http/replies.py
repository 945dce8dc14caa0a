"""This feature's replies. What they say of a game comes from `view_for` and `event_for`."""

from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, get_args, get_type_hints

from msgspec import Meta, Struct, defstruct
from msgspec.structs import astuple

from ginrummy.bots import ROSTER, Advice
from ginrummy.engine import events
from ginrummy.engine.cards import Cards
from ginrummy.engine.moves import Move
from ginrummy.engine.omitted import Omitted
from ginrummy.engine.records.record import RecordedPlayer
from ginrummy.engine.rules import MIN_SEATS, OPTIONS, Option, RuleBook, Rules
from ginrummy.engine.shuffle import commitment
from ginrummy.engine.state import (
    Column,
    Deal,
    EndReason,
    HandResult,
    Knock,
    Phase,
    Standing,
    Status,
)
from ginrummy.engine.view import OwnHand, event_for, view_for
from ginrummy.features.tables.table import Clock, Offer, OfferStatus, SentEmote, TableWithSecrets
from ginrummy.messages import Worded, word
from ginrummy.platform.http.problems import Problem
from ginrummy.platform.http.spec.schemas import describe
from ginrummy.platform.times import Moment, moment


def _about(text: str) -> Meta:
    return Meta(description=text)


class Emote(Struct):
    id: str
    at: Moment


class SeatView(Struct):
    seat: int
    name: Annotated[str, _about("Chosen by a user: show it as text.")]
    kind: Literal["human", "bot"]
    bot: str | None
    joined: Annotated[bool, _about("False until the seat is taken, or its player accepts.")]
    status: Standing
    score: int
    card_count: int
    player_id: str | None
    timeouts_in_a_row: Annotated[int, _about("The third forfeits the game.")]
    avatar: str | None
    rating_change: Annotated[float | None, _about("It follows a rated game's end by a moment.")]
    automated: Annotated[
        bool, _about("Its player is a program. The service's own bots have `bot`.")
    ]
    emote: Annotated[Emote | None, _about("The latest that this seat sent.")]


class SeatPresence(Struct):
    seat: int
    connected: bool


class PresenceList(Struct):
    seats: list[SeatPresence]


class Contest(Struct):
    """A game that is not finished by `closes_at` is stopped, and gets no place."""

    hands: int
    closes_at: Moment


class RematchOffer(Struct):
    """`id` is the new game. `declined_by` is the seat that declined, or withdrew its own offer."""

    id: str
    status: OfferStatus
    accepted: tuple[int, ...]
    expires_at: Moment | None
    declined_by: int | None


class GameView(Struct):
    """A game as one seat, or the public, sees it."""

    id: str
    version: Annotated[int, _about("Rises with every change.")]
    status: Status
    rules: Rules
    players: list[SeatView]
    hand_number: Annotated[int, _about("0 before the first deal.")]
    dealer: int | None
    turn: Annotated[int | None, _about("Null unless playing.")]
    phase: Annotated[Phase | None, _about("Null unless playing.")]
    knock_limit: Annotated[int, _about("This hand's limit.")]
    doubled: Annotated[bool, _about("This hand's points count twice.")]
    stock_count: int
    discard_pile: Annotated[Cards, _about("The top card is last.")]
    you: Annotated[OwnHand | None, _about("Null in the public view.")]
    legal_moves: Annotated[tuple[Move, ...], _about("What this viewer may post, besides `resign`.")]
    last_hand: HandResult | None
    winner: int | None
    last_event_id: int
    preset_deals: Annotated[bool, _about("Whoever created the game chose some deals.")]
    shuffle_commitment: Annotated[str, _about("SHA-256 of the seed, to check the record against.")]
    hints: bool
    clock: Clock | None
    turn_deadline: Moment | None
    rematch_id: str | None
    metadata: Annotated[dict[str, str], _about("Empty in the public view.")]
    expires_at: Annotated[Moment | None, _about("Null if the game is kept until it is deleted.")]
    end_reason: EndReason | None
    rematch: RematchOffer | None
    waits_until: Annotated[Moment | None, _about("When bots fill, or the wait is called off.")]
    private: bool
    rated: bool
    tournament_id: str | None
    moved_to: Annotated[str | None, _about("The quick match that took over your seat.")]
    contest: Annotated[Contest | None, _about("Null unless others play the same deals.")]
    voided: Annotated[bool, _about("Staff have taken back its ratings and statistics.")]
    player_rematch: Annotated[bool, _about("Players may offer a rematch without the app's key.")]
    knock: Annotated[Knock | None, _about("Null, except in the layoff phase.")]
    columns: Annotated[tuple[Column, ...], _about("Empty, except with Hollywood scoring.")]
    rematch_of: Annotated[str | None, _about("The game that this one is a rematch of.")]


def _with_id_and_time(kind: Any) -> type[Struct]:
    """The reply's form of one of the engine's events."""
    own = get_type_hints(kind, include_extras=True)
    required = len(own) - len(kind.__struct_defaults__)
    fields: list[Any] = [("id", Annotated[int, _about("1, 2, 3… without gaps.")]), ("at", Moment)]
    fields += [(*field, None) if n >= required else field for n, field in enumerate(own.items())]
    return defstruct(
        f"{kind.__name__}Event",
        fields,
        namespace={"__doc__": kind.__doc__} if kind.__doc__ else None,
        tag_field="type",
        tag=kind.__struct_config__.tag,
        omit_defaults=True,
    )


_EVENT_REPLIES = {kind: _with_id_and_time(kind) for kind in get_args(events.Event)}

if TYPE_CHECKING:
    Event = Struct
else:
    Event = Annotated[Union[*_EVENT_REPLIES.values()], Meta(title="Event")]


class Credential(Struct, omit_defaults=True):
    """A taken seat's `token`, or an open seat's `join_code`. Neither is shown again."""

    seat: int
    token: Omitted[str] = None
    join_code: Omitted[str] = None
    short_code: Omitted[str] = None


class ShortCode(Struct):
    short_code: str


class Invitation(Struct):
    """`invited_by` is the first person who is seated. `free` says whether the seat can be taken."""

    game_id: str
    seat: int
    free: bool
    invited_by: SeatView | None
    rules: Rules
    clock: Clock | None
    rated: bool


class Created(Struct):
    game: GameView
    credentials: list[Credential]


class Seated(Struct):
    game: GameView
    seat: int
    token: Annotated[str, _about("Shown only here. A player gets their own token back.")]


class Rematch(Struct):
    game: GameView


class Aborted(Struct):
    game: GameView


class SeatToken(Struct):
    seat: int
    token: str


class MoveReply(Struct):
    game: GameView
    events: Annotated[list[Event], _about("What this move caused, quick bots' answers included.")]


class MoveResult(Struct, omit_defaults=True):
    """With status 200 it has `game`, `events` and `replayed`. Otherwise it has `problem`."""

    status: int
    game: Omitted[GameView] = None
    events: Omitted[list[Event]] = None
    replayed: Omitted[bool] = None
    problem: Omitted[Problem] = None


class BatchReply(Struct):
    results: list[MoveResult]


class EventPage(Struct):
    events: list[Event]
    last_event_id: Annotated[int, _about("The game's latest, which may be beyond this page.")]


class Hint(Struct):
    move: Move
    reason: Annotated[str, _about("The texts of `reasons`, joined.")]
    reasons: list[Worded]


class Preset(Struct):
    name: str
    description: str
    seats: Annotated[list[int], _about("The seat counts that it allows.")]
    options: Annotated[Rules, _about("As they are with two seats.")]
    based_on: Annotated[
        str | None, _about("For an app's own rule set: the preset that it changes.")
    ]


class PresetList(Struct):
    presets: list[Preset]
    default: Annotated[str, _about("For a game of two seats that names none.")]


def option_schema(option: Option) -> dict[str, Any]:
    allowed = option.allowed
    about = {"description": option.meaning + " Two seats only." * option.two_seats_only}
    if isinstance(allowed, range):
        return about | {"minimum": allowed[0], "maximum": allowed[-1]}
    return about if isinstance(allowed[0], bool) else about | {"enum": list(allowed)}


describe(GameView, "Game")
describe(SeatView, "Player", bot={"enum": list(ROSTER)})
describe(RecordedPlayer, bot={"enum": list(ROSTER)})
describe(Deal, "PresetDeal")
describe(
    Rules,
    preset={"description": "A preset, or a rule set of the game's app."},
    **{name: option_schema(option) for name, option in OPTIONS.items()},
)

_commitment = lru_cache(maxsize=4096)(commitment)


def game_of(state: TableWithSecrets) -> GameView:
    table, game = state.table, state.table.game
    view = view_for(game, state.seat)
    closes = table.sealed_until
    waits_until = table.due_at if view.status == "waiting" else None
    # By position, because Python passes a long list of keywords slowly.
    return GameView(
        table.id,
        table.version,
        view.status,
        view.rules,
        [
            SeatView(
                number,
                seat.name,
                "bot" if seat.bot else "human",
                seat.bot,
                seat.joined_at is not None,
                view.standings[number],
                view.totals[number],
                view.card_counts[number],
                seat.player_id,
                seat.timeouts_in_a_row,
                seat.avatar,
                seat.rating_change,
                seat.automated,
                _emote_of(seat.emote, state.seat) if seat.emote else None,
            )
            for number, seat in enumerate(table.seats)
        ],
        view.hand_number,
        view.dealer,
        view.turn,
        view.phase,
        view.knock_limit,
        view.doubled,
        view.stock_count,
        view.discard_pile,
        view.you,
        view.legal_moves,
        view.last_hand,
        view.winner,
        table.last_event_id,
        bool(game.deals),
        _commitment(game.seed),
        table.hints,
        table.clock,
        _moment(table.turn_deadline),
        table.rematch_id,
        table.metadata if state.seat is not None or state.is_for_its_maker else {},
        _moment(table.expires_at),
        game.ending.reason if game.ending else None,
        _offer_of(table.offer) if table.offer else None,
        _moment(waits_until),
        table.private,
        table.rated,
        table.tournament_id,
        table.moved_to,
        Contest(game.rules.max_hands, moment(closes)) if closes else None,
        table.voided,
        table.player_rematch,
        view.knock,
        view.columns,
        table.rematch_of,
    )


def events_of(state: TableWithSecrets) -> list[Event]:
    replies = []
    for logged in state.log:
        event = event_for(logged.fact, state.seat)
        replies.append(_EVENT_REPLIES[type(event)](logged.id, _moment(logged.at), *astuple(event)))
    return replies


def hint_of(advice: Advice, language: str) -> Hint:
    reasons = [reason.worded(language) for reason in advice.reasons]
    return Hint(advice.move, " ".join(reason.text for reason in reasons), reasons)


def presets_of(book: RuleBook, language: str) -> PresetList:
    presets = []
    for name, row in book.presets.items():
        code = "own_rule_set" if row.based_on else f"preset.{name}"
        about = word(code, {"preset": row.based_on or name}, language)
        seats = list(range(MIN_SEATS, row.max_seats + 1))
        presets.append(Preset(name, about, seats, book.rules(name), row.based_on))
    return PresetList(presets, book.default)


@lru_cache(maxsize=256)
def _moment(ms: int | None) -> datetime | None:
    """The moves of one millisecond share their times."""
    return None if ms is None else moment(ms)


def _offer_of(offer: Offer) -> RematchOffer:
    expires_at = _moment(offer.expires_at)
    return RematchOffer(offer.id, offer.status, offer.accepted, expires_at, offer.declined_by)


def _emote_of(sent: SentEmote, viewer: int | None) -> Emote | None:
    return None if viewer in sent.hidden_from else Emote(sent.id, moment(sent.at))
