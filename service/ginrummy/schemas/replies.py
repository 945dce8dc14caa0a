"""Reply bodies."""

from typing import get_args

from marshmallow import Schema, fields

from ginrummy.bots import LEVELS
from ginrummy.engine.moves import MOVE_TYPES
from ginrummy.engine.state import EndReason
from ginrummy.schemas.game import GameSchema, MoveSchema, RulesSchema, ScoresSchema
from ginrummy.schemas.shapes import cards, flag, many, number, one, ref, text, word


class CredentialSchema(Schema):
    seat = number()
    token = text("For a seat that is taken. Shown only here.", optional=True)
    join_code = text("For an open seat. Works once.", optional=True)


class CreatedSchema(Schema):
    game = one(GameSchema)
    credentials = many(CredentialSchema, "One for each seat that is not a bot's.")


class SeatedSchema(Schema):
    game = one(GameSchema)
    seat = number()
    token = text("Shown only here.")


class RematchSchema(Schema):
    game = one(GameSchema)


class MoveReplySchema(Schema):
    game = one(GameSchema)
    events = many(ref("Event"), "What this move caused, the bots' answers included.")


class EventPageSchema(Schema):
    events = many(ref("Event"))
    last_event_id = number("The game's latest, which may be beyond this page.")


class HintSchema(Schema):
    move = one(MoveSchema)
    reason = text("In English, for a learner.")


class DiscardChoiceSchema(Schema):
    card = ref("Card")
    deadwood_points = number()
    can_knock = flag()


class AnalysisSchema(Schema):
    melds = many(cards())
    deadwood = cards()
    deadwood_points = number()
    gin_cards = cards("For a full hand: the draws that would give gin.", optional=True)
    discards = many(DiscardChoiceSchema, "For a hand after a draw; best first.", optional=True)
    can_big_gin = flag("For a hand after a draw.", optional=True)


class PresetSchema(Schema):
    name = text()
    description = text()
    seats = many(number(), "The seat counts that it allows.")
    options = one(RulesSchema, "As they are with two seats.")


class PresetListSchema(Schema):
    presets = many(PresetSchema)


class HealthSchema(Schema):
    status = word(["ok"])


class RecordedPlayerSchema(Schema):
    name = text()
    bot = word(LEVELS, null=True)


class PresetDealSchema(Schema):
    hands = many(cards())
    upcard = ref("Card")
    stock = cards()


class RecordedDealSchema(Schema):
    hand_number = number()
    dealer = number()
    upcard = ref("Card")
    hands = many(cards(), "By seat; empty for a seat that is out.")


class RecordedMoveSchema(Schema):
    seat = number()
    type = word((*MOVE_TYPES, "forfeit"))
    card = ref("Card", "The card drawn, discarded or knocked with.", optional=True)
    melds = many(cards(), "What a knock showed.", optional=True)


class RecordSchema(Schema):
    format = number("The version of this file format.")
    game_id = text()
    seed = text()
    shuffle_commitment = text()
    entropy = text("The seats' entropy, comma-joined.")
    rules = one(RulesSchema)
    players = many(RecordedPlayerSchema)
    first_dealer = number("Null if the shuffle chose.", null=True)
    preset_deals = many(PresetDealSchema, "As given when the game was created.")
    deals = many(RecordedDealSchema, "Every hand as it was dealt.")
    moves = many(RecordedMoveSchema)
    scores = one(ScoresSchema)
    end_reason = word(get_args(EndReason))
    checksum = text("SHA-256 of the other fields as compact JSON with sorted keys.")


class ProblemSchema(Schema):
    type = text()
    title = text()
    status = number()
    code = ref("ErrorCode")
    detail = text("What was wrong, and what would work.")
    errors = fields.Dict(
        fields.String(),
        fields.List(fields.String()),
        metadata={"description": "With `invalid_request`: messages by field."},
    )
    version = number("With `version_conflict`: the current version.", optional=True)
