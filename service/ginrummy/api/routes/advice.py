"""Rules, hints and analysis."""

from flask import Response

from ginrummy.api.incoming import context, seat_token
from ginrummy.api.operations import Routes
from ginrummy.api.outgoing import reply
from ginrummy.engine.analysis import analyse
from ginrummy.engine.cards import Cards
from ginrummy.engine.rules import MIN_SEATS, PRESETS, Rules, make_rules
from ginrummy.play import reading
from ginrummy.schemas.replies import AnalysisSchema, HintSchema, PresetListSchema
from ginrummy.schemas.requests import AnalysisRequestSchema

routes = Routes("advice", __name__, url_prefix="/v1", description="Rules, hints and analysis.")


@routes.operation("GET", "/rules", reply=PresetListSchema, uses_store=False)
def list_presets() -> Response:
    """List the rule presets

    Each with a description and all its options. A game may override any option.
    """
    presets = [
        {
            "name": name,
            "description": preset.description,
            "seats": list(range(MIN_SEATS, preset.max_seats + 1)),
            "options": make_rules(name),
        }
        for name, preset in PRESETS.items()
    ]
    return reply({"presets": presets})


@routes.operation(
    "GET",
    "/games/<game_id>/hint",
    reply=HintSchema,
    token="required",
    errors=["hints_disabled", "game_not_started", "game_finished", "not_your_turn"],
)
def get_hint(game_id: str) -> Response:
    """Ask for a hint

    What the expert bot would play in your seat, knowing only what you know, and why.
    """
    return reply(reading.read_hint(context(), game_id, seat_token()))


@routes.operation(
    "POST",
    "/analysis",
    body=AnalysisRequestSchema,
    body_example={"cards": ["AS", "2S", "3S", "4S", "KC", "KD", "KH", "KS", "7D", "8D", "6D"]},
    reply=AnalysisSchema,
    api_key=True,
    rate_limited=True,
)
def analyse_hand(hand: tuple[Cards, Rules]) -> Response:
    """Analyse some cards

    Their best melds. A full hand also gets the draws that would give gin, and a hand after a
    draw gets what each discard would leave. `can_knock` goes by the rules' `knock_limit`.
    """
    return reply(analyse(*hand))
