"""Request bodies and query strings. Each loads into the value that its use case takes."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
from marshmallow import Schema, ValidationError, fields, post_load, validate

from ginrummy.bots import LEVELS
from ginrummy.engine.cards import Cards
from ginrummy.engine.moves import MOVE_TYPES, Move
from ginrummy.engine.rules import MAX_SEATS, MIN_SEATS, OPTIONS, PRESETS, Option, Rules, make_rules
from ginrummy.engine.state import Deal
from ginrummy.play.moving import MoveRequest
from ginrummy.play.quick_match import MatchRequest
from ginrummy.play.seating import GameRequest, JoinRequest, SeatRequest
from ginrummy.schemas.base import (
    CardInput,
    Listed,
    Request,
    Switch,
    Whole,
    Word,
    about,
    entropy_field,
    given,
    name_field,
)
from ginrummy.store.table import Clock

MAX_DEALS = 50
MAX_METADATA_BYTES = 2048
LARGEST_ID = 2**31 - 1


def option_field(option: Option, **options: Any) -> fields.Field[Any]:
    allowed = option.allowed
    options["metadata"] = about(option.meaning + " Two seats only." * option.two_seats_only)
    if isinstance(allowed, range):
        return Whole(allowed[0], allowed[-1], **options)
    if isinstance(allowed[0], bool):
        return Switch(**options)
    if isinstance(allowed[0], int):
        return fields.Integer(strict=True, validate=validate.OneOf(allowed), **options)
    return Word(map(str, allowed), **options)


RulesRequestSchema = Request.from_dict(
    {
        "preset": Word(PRESETS, metadata=about("Default: classic for two, else championship.")),
        **{name: option_field(option) for name, option in OPTIONS.items()},
    },
    name="RulesRequestSchema",
)


def _rules_of(data: dict[str, Any], seats: int) -> Rules:
    return make_rules(seats=seats, **(data.get("rules") or {}))


class SeatRequestSchema(Request):
    name = name_field()
    bot = Word(LEVELS, metadata=about("The service plays this seat."))
    open = Switch(metadata=about("The seat gets a join code instead of a token."))
    entropy = entropy_field()

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> SeatRequest:
        seat = SeatRequest(**given(data))
        if seat.bot and seat.open:
            raise ValidationError("A seat is a bot's or open, not both.")
        if seat.entropy and (seat.bot or seat.open):
            raise ValidationError("Only a seat that is taken by a person gives it.", "entropy")
        return seat


class DealSchema(Request):
    hands = Listed(Listed(CardInput(), 0, 52), MIN_SEATS, MAX_SEATS, required=True)
    upcard = CardInput(required=True)
    stock = Listed(CardInput(), 0, 52, metadata=about("Top first. The rest is shuffled below."))

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> Deal:
        return Deal(**given(data))


class ClockRequestSchema(Request):
    turn_seconds = Whole(1, 7 * 86400, required=True)
    on_timeout = Word(("auto_play", "forfeit"), metadata=about("Default: auto_play."))

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> Clock:
        return Clock(**given(data))


def _small_enough(metadata: dict[str, str]) -> None:
    if (size := len(msgspec.json.encode(metadata))) > MAX_METADATA_BYTES:
        raise ValidationError(f"Is {size} bytes as JSON; the limit is {MAX_METADATA_BYTES}.")


class GameRequestSchema(Request):
    players = Listed(fields.Nested(SeatRequestSchema), MIN_SEATS, MAX_SEATS)
    rules = fields.Nested(RulesRequestSchema)
    first_dealer = Whole(0, MAX_SEATS - 1, metadata=about("Default: chosen by the shuffle."))
    deals = Listed(fields.Nested(DealSchema), 0, MAX_DEALS, metadata=about("The first hands."))
    metadata = fields.Dict(
        fields.String(),
        fields.String(),
        validate=_small_enough,
        metadata=about("Your own strings, 2 KiB at most. Every viewer sees them."),
    )
    clock = fields.Nested(ClockRequestSchema)
    hints = Switch(metadata=about("Default: on when all seats but one are bots."))

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> GameRequest:
        players = data.get("players") or (SeatRequest(), SeatRequest())
        if all(player.bot for player in players):
            raise ValidationError("One seat at least must not be a bot.", "players")
        rules = _rules_of(data, len(players))
        return GameRequest(**{**given(data), "players": players, "rules": rules})


class MoveRequestSchema(Request):
    type = Word(MOVE_TYPES, required=True)
    card = CardInput(metadata=about("For `discard` and `knock` only."))
    melds = Listed(
        Listed(CardInput(), 0, 13),
        0,
        13,
        metadata=about("For `knock` only. Default: the melds that leave the least deadwood."),
    )
    expected_version = Whole(0, LARGEST_ID, metadata=about("Refuse if the game has moved on."))

    def load(self, data: Any, **options: Any) -> Any:
        """There are only about a hundred plain moves, so each is validated once and remembered."""
        if type(data) is dict and data.keys() <= {"type", "card", "expected_version"}:
            with suppress(ValidationError, TypeError):  # the full load below says what is wrong
                version = self.fields["expected_version"].deserialize(data.get("expected_version"))
                return MoveRequest(_plain_move(data.get("type"), data.get("card")), version)
        return super().load(data, **options)

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> MoveRequest:
        card, melds = data.get("card"), data.get("melds")
        try:
            return MoveRequest(Move(data["type"], card, melds), data.get("expected_version"))
        except ValueError as error:
            raise ValidationError(
                str(error), "melds" if "melds" in str(error) else "card"
            ) from None


@lru_cache(maxsize=256)
def _plain_move(type: object, card: object) -> Move:
    request: MoveRequest = Request.load(_MOVE_SCHEMA, {"type": type, "card": card})
    return request.move


_MOVE_SCHEMA = MoveRequestSchema()


class JoinRequestSchema(Request):
    join_code = fields.String(required=True, validate=validate.Length(1, 200))
    name = name_field()
    entropy = entropy_field()

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> JoinRequest:
        return JoinRequest(**given(data))


class MatchRequestSchema(Request):
    name = name_field()
    rules = fields.Nested(RulesRequestSchema)
    seats = Whole(MIN_SEATS, MAX_SEATS, metadata=about("Default: 2."))
    clock = fields.Nested(ClockRequestSchema)
    bot_after_seconds = Whole(0, 86400, metadata=about("Medium bots then take the open seats."))
    entropy = entropy_field()

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> MatchRequest:
        return MatchRequest(**{**given(data), "rules": _rules_of(data, data.get("seats") or 2)})


class RematchRequestSchema(Request):
    entropy = entropy_field()

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> str:
        return data.get("entropy") or ""


class AnalysisRequestSchema(Request):
    # The engine refuses more than a hand, since it can name the cards that are too many.
    cards = Listed(CardInput(), 1, 104, required=True, metadata=about("1 to 11.", maxItems=11))
    rules = fields.Nested(RulesRequestSchema)

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> tuple[Cards, Rules]:
        return data["cards"], _rules_of(data, 2)


class Digits(fields.Integer):
    """A number in a query string or header."""

    def __init__(self, low: int, high: int, **options: Any) -> None:
        super().__init__(validate=validate.Range(low, high), **options)

    def _deserialize(self, value: Any, *args: Any, **options: Any) -> int:
        if not (value.isascii() and value.isdigit() and len(value) < 20):
            raise ValidationError("Must be a whole number, 0 or more.")
        return int(value)


class StreamQuerySchema(Schema):
    after = Digits(0, LARGEST_ID, load_default=0, metadata=about("The last event you have."))


class EventsQuerySchema(StreamQuerySchema):
    limit = Digits(1, 1000, load_default=500, metadata=about("The most events to return."))
    wait = Digits(0, 60, load_default=0, metadata=about("Seconds to wait for a first event."))
