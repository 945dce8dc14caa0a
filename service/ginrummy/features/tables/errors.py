"""The errors of this feature."""

from typing import get_args

from ginrummy.engine.errors import Refusal
from ginrummy.messages import Message
from ginrummy.platform.http.problems import Refused, declare_problems

RULE_REFUSALS: tuple[str, ...] = get_args(Refusal)
READ_REFUSALS = ("game_is_private", "game_is_sealed")
LIMIT_REFUSALS = ("too_many_games", "too_many_challenges")

declare_problems(403, "invalid_join_code", "hints_disabled", "not_seated", "not_accepting")
declare_problems(403, "game_is_private", "game_is_sealed")
declare_problems(404, "game_not_found", "invitation_not_found")
declare_problems(409, *RULE_REFUSALS, *LIMIT_REFUSALS, "too_many_emotes")
declare_problems(409, "version_conflict", "seat_taken", "game_not_finished", "earlier_move_refused")


class GameNotFound(Refused):
    """No such game, or it has expired or been deleted."""

    def __init__(self) -> None:
        super().__init__("game_not_found")


class GameUnreadable(GameNotFound):
    """Its stored data is damaged. Other work goes on as if it were lost, and a caller gets 500."""

    def __init__(self) -> None:
        Refused.__init__(self, "internal_error", Message("game_damaged"))
