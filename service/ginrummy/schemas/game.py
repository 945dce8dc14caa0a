"""The view of a game, and its scores."""

from typing import get_args

from marshmallow import Schema

from ginrummy.bots import LEVELS
from ginrummy.engine.moves import MOVE_TYPES
from ginrummy.engine.rules import OPTIONS, PRESETS
from ginrummy.engine.state import Outcome, Phase, Standing, Status
from ginrummy.schemas.requests import option_field
from ginrummy.schemas.shapes import cards, flag, many, number, one, ref, strings, text, time, word

RulesSchema = Schema.from_dict(
    {
        "preset": word(PRESETS),
        **{
            name: option_field(option, required=True, allow_none=name == "big_gin_bonus")
            for name, option in OPTIONS.items()
        },
    },
    name="RulesSchema",
)


class PlayerSchema(Schema):
    seat = number()
    name = text("Chosen by a user: show it as text.")
    kind = word(("human", "bot"))
    bot = word(LEVELS, null=True)
    joined = flag("False while the seat is open, or has not yet asked for the rematch.")
    status = word(get_args(Standing))
    score = number()
    card_count = number()


class OwnHandSchema(Schema):
    seat = number()
    melds = many(cards(), "An arrangement with the least deadwood.")
    deadwood = cards()
    deadwood_points = number()
    drawn = ref("Card", "The card drawn this turn, from either pile.", null=True)
    cards = cards()


class MoveSchema(Schema):
    type = word(MOVE_TYPES)
    card = ref("Card", optional=True)


class ShownHandSchema(Schema):
    seat = number()
    melds = many(cards())
    layoffs = cards()
    deadwood = cards()
    deadwood_points = number()
    points = number("What the hand adds to this seat's total.")


class HandResultSchema(Schema):
    dealer = number()
    outcome = word(get_args(Outcome))
    knocker = number(null=True)
    winner = number(null=True)
    players = many(ShownHandSchema, "Empty for a dead hand.")
    bonus = number("The gin, big gin or undercut bonus in the points, before doubling.")
    doubled = flag("A spade upcard doubled the points.")
    number = number()


class ClockSchema(Schema):
    turn_seconds = number()
    on_timeout = word(("auto_play", "forfeit"))


class GameSchema(Schema):
    id = text()
    version = number("Rises with every change.")
    status = word(get_args(Status))
    rules = one(RulesSchema)
    players = many(PlayerSchema)
    hand_number = number("0 before the first deal.")
    dealer = number(null=True)
    turn = number("Null unless playing.", null=True)
    phase = word(get_args(Phase), "Null unless playing.", null=True)
    knock_limit = number("This hand's limit.")
    doubled = flag("This hand's points count twice.")
    stock_count = number()
    discard_pile = cards("The top card is last.")
    you = one(OwnHandSchema, "Null in the public view.", null=True)
    legal_moves = many(MoveSchema, "What this viewer may post now, besides `resign`.")
    last_hand = one(HandResultSchema, null=True)
    winner = number(null=True)
    last_event_id = number()
    preset_deals = flag("Whoever created the game chose some deals.")
    shuffle_commitment = text("SHA-256 of the seed. Keep it, to check the record against.")
    hints = flag()
    clock = one(ClockSchema, null=True)
    turn_deadline = time(null=True)
    rematch_id = text(null=True)
    metadata = strings()
    expires_at = time("Null if games are kept for ever.", null=True)


class ColumnSchema(Schema):
    totals = many(number())
    winner = number(null=True)


class ScoresSchema(Schema):
    status = word(get_args(Status))
    scoring = word(("points", "penalty"))
    target_score = number()
    totals = many(number(), "By seat.")
    final_totals = many(number(), "Set at the end, with any end bonuses.", null=True)
    winner = number(null=True)
    hands = many(HandResultSchema)
    columns = many(ColumnSchema, "Hollywood scoring only.", optional=True)
