"""Rules, hints and analysis."""

from ginrummy.engine.analysis import Analysis, analyse
from ginrummy.engine.cards import Cards
from ginrummy.engine.rules import RuleBook, Rules
from ginrummy.features.tables import hints
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.http.replies import Hint, PresetList, hint_of, presets_of
from ginrummy.features.tables.http.requests import AnalysisRequestSchema
from ginrummy.platform.http.gate import caller
from ginrummy.platform.http.problems import declare_problems
from ginrummy.platform.http.requests.language import language
from ginrummy.platform.http.routes import Routes

routes = Routes[Tables]("advice", "Rules, hints and analysis.")

declare_problems(503, "hint_not_ready")


@routes.operation("GET", "/rules", needs="anyone")
def list_presets(tables: Tables) -> PresetList:
    """List the rule presets

    Each with a description and all its options. A game may override any option. With an app's
    key or a player's token, the list begins with that app's own rule sets.
    """
    app = caller().app
    return presets_of(app.settings.rule_book if app else RuleBook(), language())


@routes.operation("GET", "/games/<game_id>/hint", needs="seat")
@routes.errors(
    "hints_disabled", "game_not_started", "game_finished", "not_your_turn", "hint_not_ready"
)
def get_hint(tables: Tables, game_id: str) -> Hint:
    """Ask for a hint

    What the master would play in your seat, knowing only what you know, and why. It is the move
    that the review calls `best`. With three or four seats, it is the expert's move.
    """
    return hint_of(hints.read_hint(tables, game_id, caller()), language())


@routes.operation("POST", "/analysis", needs="app")
@routes.body(
    AnalysisRequestSchema,
    {"cards": ["AS", "2S", "3S", "4S", "KC", "KD", "KH", "KS", "7D", "8D", "6D"]},
)
def analyse_hand(tables: Tables, hand: tuple[Cards, Rules]) -> Analysis:
    """Analyse some cards

    Their best melds. A full hand also gets the draws that would give gin, and a hand after a
    draw gets what each discard would leave. `can_knock` goes by the rules' `knock_limit`.
    """
    return analyse(*hand)
