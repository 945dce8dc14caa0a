"""Request bodies and query strings. Each loads into the value that its use case takes."""

from functools import lru_cache
from typing import Any, cast

from marshmallow import RAISE, ValidationError, post_load
from marshmallow.fields import Field

from ginrummy.bots import ROSTER
from ginrummy.engine.cards import Cards
from ginrummy.engine.errors import Malformed
from ginrummy.engine.moves import MOVE_TYPES, Move
from ginrummy.engine.rules import MAX_SEATS, MIN_SEATS, OPTIONS, PRESETS, Option, Rules
from ginrummy.engine.state import Deal
from ginrummy.features.tables.http.replies import option_schema
from ginrummy.features.tables.play.moves import MoveRequest
from ginrummy.features.tables.seating.creating import GameRequest, SeatRequest
from ginrummy.features.tables.seating.joining import JoinRequest
from ginrummy.features.tables.seating.practice import PracticeRequest
from ginrummy.features.tables.seating.rematch import RematchRequest
from ginrummy.features.tables.table import SHOWDOWN_SECONDS, Clock
from ginrummy.platform.http.gate import calling_app
from ginrummy.platform.http.requests import fields
from ginrummy.platform.http.requests.bodies import load
from ginrummy.platform.http.requests.fields import LARGEST_ID, Query, Request, refuse

MAX_DEALS = 50
MAX_BATCH = 100
WEEK_SECONDS = 7 * 86400
ABOUT_PLAYER_REMATCH = (
    "Whether players may offer a rematch without the key. Default: yes, unless there is `metadata`."
)
_ABOUT_PRESET = (
    f"One of {', '.join(PRESETS)}, or a rule set of your app. "
    "Default: the app's default, or championship if that does not allow so many seats."
)


def _option_field(option: Option) -> Field[Any]:
    allowed, described = option.allowed, option_schema(option)
    if isinstance(allowed[0], str):
        return fields.Choice(map(str, allowed), about=described["description"])
    if isinstance(allowed[0], bool):
        return fields.Boolean(metadata=described)
    if isinstance(allowed, tuple):
        return fields.IntegerChoice([int(each) for each in allowed], metadata=described)
    return fields.Integer(allowed[0], allowed[-1], metadata=described)


RulesRequestSchema = Request.from_dict(
    {
        "preset": fields.Text(40, about=_ABOUT_PRESET),
        **{name: _option_field(option) for name, option in OPTIONS.items()},
    },
    name="RulesRequestSchema",
)


def _cards(most: int, **options: Any) -> fields.List:
    return fields.List(fields.CardInput(), 0, most, **options)


def rules_of(data: dict[str, Any], seats: int) -> Rules:
    return calling_app().settings.rule_book.rules(seats=seats, **data.get("rules", {}))


class SeatRequestSchema(Request):
    name = fields.Name()
    bot = fields.Choice(ROSTER, about="The service plays this seat.")
    open = fields.Boolean(about="The seat gets a join code instead of a token.")
    short_code = fields.Boolean(about="An open seat also gets a code of 8 characters, for a day.")
    entropy = fields.Entropy()
    player_id = fields.Text(64, about="Ties the seat to a player. `me` is the calling player.")
    reference = fields.Reference()

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> SeatRequest:
        seat = SeatRequest(**data)
        if bool(seat.bot) + seat.open + bool(seat.player_id) > 1:
            refuse("seat_of_two_kinds")
        if seat.short_code and not seat.open:
            refuse("short_code_needs_an_open_seat", "short_code")
        if seat.entropy and (seat.bot or seat.open):
            refuse("entropy_needs_a_person", "entropy")
        return seat


class DealSchema(Request):
    hands = fields.List(_cards(52), MIN_SEATS, MAX_SEATS, required=True)
    upcard = fields.CardInput(required=True, about="With `eleven_cards`, the non-dealer gets it.")
    stock = _cards(52, about="Top first. The rest is shuffled below.")
    builds = Deal


class ClockRequestSchema(Request):
    turn_seconds = fields.Integer(1, WEEK_SECONDS, required=True)
    on_timeout = fields.Choice(("auto_play", "forfeit"), about="Default: auto_play.")
    when_opened = fields.Boolean(about="Start the clock once every person has opened the game.")
    showdown_seconds = fields.Integer(
        0, 120, about=f"Added to the first turn after a hand. Default: {SHOWDOWN_SECONDS}."
    )

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> Clock:
        return Clock(**{name: value for name, value in data.items() if value is not False})


class PracticeRequestSchema(Request):
    """A decision of a finished two-seat game, to play that hand on from against a bot."""

    game_id = fields.Text(64, required=True)
    event_id = fields.Integer(1, LARGEST_ID, required=True)
    builds = PracticeRequest


class GameRequestSchema(Request):
    players = fields.List(fields.Nested(SeatRequestSchema), MIN_SEATS, MAX_SEATS)
    rules = fields.Nested(RulesRequestSchema)
    first_dealer = fields.Integer(0, MAX_SEATS - 1, about="Default: chosen by the shuffle.")
    deals = fields.List(fields.Nested(DealSchema), 0, MAX_DEALS, about="The first hands.")
    metadata = fields.Metadata("Your own strings, 2 KiB at most. The seats and your key see them.")
    clock = fields.Nested(ClockRequestSchema)
    hints = fields.Boolean(about="Default: on when all seats but one are bots.")
    private = fields.Boolean(about="Only the game's seats and the app's key can read it.")
    rated = fields.Boolean(about="Every seat must be a player, and the rules a preset unchanged.")
    join_seconds = fields.Integer(
        1, 30 * 86400, about="Call the game off if it is still waiting by then."
    )
    player_rematch = fields.Boolean(about=ABOUT_PLAYER_REMATCH)
    practice = fields.Nested(PracticeRequestSchema, data_key="from")

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> GameRequest:
        usual = SeatRequest(), SeatRequest(bot="expert" if "practice" in data else None)
        players = data.get("players") or usual
        if "practice" in data:
            for field in sorted(data.keys() & {"rules", "deals", "first_dealer"}):
                refuse("not_with_from", field)
            are_bots = sorted(bool(seat.bot) for seat in players if not seat.open)
            if are_bots != [False, True] or len(players) > 2:
                refuse("practice_needs_a_bot", "players")
        if all(player.bot for player in players):
            refuse("only_bots", "players")
        return GameRequest(**{**data, "players": players, "rules": rules_of(data, len(players))})


class MoveRequestSchema(Request):
    type = fields.Choice(MOVE_TYPES, required=True)
    card = fields.CardInput(about="For `discard` and `knock` only.")
    melds = fields.List(
        _cards(13),
        0,
        13,
        about="For `knock`, where the default leaves the least deadwood, and for `lay_off`.",
    )
    layoffs = _cards(13, about="For `lay_off` only.")
    expected_version = fields.Integer(0, LARGEST_ID, about="Refuse if the game has moved on.")

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> MoveRequest:
        try:
            move = Move(data["type"], data.get("card"), data.get("melds"), data.get("layoffs"))
            return MoveRequest(move, data.get("expected_version"))
        except Malformed as error:
            raise ValidationError([error.message], error.field) from None


MOVE_SCHEMA = MoveRequestSchema()
_PLAIN_FIELDS = frozenset(("type", "card", "expected_version"))


def parse_move(body: Any) -> MoveRequest:
    """The one parser of a move. There are about a hundred plain ones, and each is loaded once."""
    if type(body) is dict and _PLAIN_FIELDS.issuperset(body):
        version = body.get("expected_version")
        if version is None or (type(version) is int and 0 <= version <= LARGEST_ID):
            try:
                return MoveRequest(_loaded_once(body.get("type"), body.get("card")), version)
            except (ValidationError, TypeError):
                pass  # the full load words the refusal
    return cast("MoveRequest", load(MOVE_SCHEMA, body))


@lru_cache(maxsize=256)
def _loaded_once(type: object, card: object) -> Move:
    request: MoveRequest = MOVE_SCHEMA.load({"type": type, "card": card})
    return request.move


class BatchEntrySchema(Request):
    game_id = fields.Text(200, required=True)
    token = fields.Text(200, about="The seat's token, or its player's.")
    move = fields.Nested(MoveRequestSchema, required=True)
    idempotency_key = fields.Text(255, about="As the `Idempotency-Key` header of a single move.")


class _UncheckedEntries(fields.List):
    def _deserialize(self, value: object, *args: Any, **options: Any) -> Any:
        """Each entry is checked when its turn comes, so that a bad one fails alone."""
        return self.checked(value)


class BatchRequestSchema(Request):
    moves = _UncheckedEntries(fields.Nested(BatchEntrySchema), 1, MAX_BATCH, required=True)


class JoinRequestSchema(Request):
    join_code = fields.Text(200, about="A challenged player needs none.")
    name = fields.Name()
    entropy = fields.Entropy()
    builds = JoinRequest


class InvitationRequestSchema(JoinRequestSchema):
    class Meta:
        exclude = ("join_code",)


class RematchRequestSchema(Request):
    entropy = fields.Entropy()
    expires_in = fields.Integer(1, 30 * 86400, about="Seconds after which a new offer lapses.")
    builds = RematchRequest


class AnalysisRequestSchema(Request):
    # The engine refuses more than a hand, since it can name the cards that are too many.
    cards = fields.List(
        fields.CardInput(), 1, 104, required=True, about="1 to 11.", metadata={"maxItems": 11}
    )
    rules = fields.Nested(RulesRequestSchema)

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> tuple[Cards, Rules]:
        return data["cards"], rules_of(data, 2)


class GameQuerySchema(Query):
    after_version = fields.QueryInteger(
        0, LARGEST_ID, about="With `wait`: the version that you have."
    )
    wait = fields.QueryInteger(0, 60, load_default=0, about="Seconds to wait for a later version.")


class _CursorQuerySchema(Query):
    class Meta:
        unknown = RAISE  # a mistyped `after` or `wait` would make a client loop without a pause

    after = fields.QueryInteger(0, LARGEST_ID, load_default=0, about="The last event you have.")


class EventsQuerySchema(_CursorQuerySchema):
    limit = fields.QueryInteger(1, 1000, load_default=500, about="The most events to return.")
    wait = fields.QueryInteger(0, 60, load_default=0, about="Seconds to wait for a first event.")


class StreamQuerySchema(_CursorQuerySchema):
    last_event_id = fields.QueryInteger(
        0, LARGEST_ID, data_key="lastEventId", about="What EventSource polyfills send to resume."
    )
    views = fields.QueryBoolean(load_default=False, about="Follow each change with `event: view`.")
