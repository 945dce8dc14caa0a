"""What a hand that is tried again remembers of the game that it comes from."""

from msgspec import Struct
from msgspec.structs import replace

from ginrummy.bots.evaluator.habits import Habits
from ginrummy.engine.moves import Move
from ginrummy.engine.view import Columns, View


class Backstory(Struct, frozen=True):
    """With it, `seat` gets the advice that the review of that game gives. It is stored."""

    seat: int
    totals: tuple[int, ...]
    columns: Columns
    habits: Habits  # the opponent's
    played: Move
    after_event: int  # of the new game: where `played` was chosen

    def at_its_score(self, view: View) -> View:
        return replace(view, totals=self.totals, columns=self.columns)
