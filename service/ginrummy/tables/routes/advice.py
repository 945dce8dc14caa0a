"""Rules, hints and analysis."""

from flask import Response

from ginrummy.api.callers import caller
from ginrummy.api.language import language
from ginrummy.api.replies import reply
from ginrummy.api.routes import Routes
from ginrummy.api.service import use
from ginrummy.engine.analysis import Analysis, analyse
from ginrummy.engine.cards import Cards
from ginrummy.engine.rules import PRESETS, Rules
from ginrummy.tables import reading
from ginrummy.tables.context import Tables
from ginrummy.tables.errors import SEAT_REFUSALS
from ginrummy.tables.replies import Hint, PresetList, hint_of, preset_of
from ginrummy.tables.requests import AnalysisRequestSchema

routes = Routes("advice", "Rules, hints and analysis.")


@routes.operation("GET", "/rules", needs="nothing", uses_store=False)
@routes.reply(200, PresetList)
def list_presets() -> Response:
    """List the rule presets

    Each with a description and all its options. A game may override any option.
    """
    return reply(PresetList([preset_of(name, language()) for name in PRESETS]))


@routes.operation(
    "GET",
    "/games/<game_id>/hint",
    needs="seat",
    errors=[*SEAT_REFUSALS, "hints_disabled", "game_not_started", "game_finished", "not_your_turn"],
)
@routes.reply(200, Hint)
def get_hint(game_id: str) -> Response:
    """Ask for a hint

    What the expert bot would play in your seat, knowing only what you know, and why.
    """
    return reply(hint_of(reading.read_hint(use(Tables), game_id, caller()), language()))


@routes.operation("POST", "/analysis", needs="app", rate_limited=True)
@routes.body(
    AnalysisRequestSchema,
    {"cards": ["AS", "2S", "3S", "4S", "KC", "KD", "KH", "KS", "7D", "8D", "6D"]},
)
@routes.reply(200, Analysis)
def analyse_hand(hand: tuple[Cards, Rules]) -> Response:
    """Analyse some cards

    Their best melds. A full hand also gets the draws that would give gin, and a hand after a
    draw gets what each discard would leave. `can_knock` goes by the rules' `knock_limit`.
    """
    return reply(analyse(*hand))
