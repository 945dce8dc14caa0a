"""Opponents. A policy gets its seat's view and that seat's events: nothing else."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ginrummy.bots.easy import easy
from ginrummy.bots.expert import expert
from ginrummy.bots.hints import Advice, advise
from ginrummy.bots.master import master
from ginrummy.bots.medium import medium
from ginrummy.bots.policy import BotInput, Policy
from ginrummy.bots.simple import simple
from ginrummy.engine.errors import InvalidSetup
from ginrummy.messages import Message


class Bot(NamedTuple):
    policy: Policy
    reads: Literal["view", "hand", "game"] = "view"  # how far back it is given the events
    is_slow: bool = False  # so it plays on the compute workers
    needs_two_seats: bool = False


ROSTER = {
    "easy": Bot(easy),
    "medium": Bot(medium),
    "expert": Bot(expert, reads="hand"),
    "master": Bot(master, reads="game", is_slow=True, needs_two_seats=True),
}
LEVELS: dict[str, Policy] = {level: bot.policy for level, bot in ROSTER.items()}
BOTS = {**LEVELS, "simple": simple}  # the service seats only the levels


def check_can_play(levels: Sequence[str | None]) -> None:
    """`levels` is by seat."""
    for seat, level in enumerate(levels):
        if level and ROSTER[level].needs_two_seats and len(levels) > 2:
            fault = Message("bot_needs_two_seats", bot=level, seats=len(levels))
            raise InvalidSetup({f"players.{seat}.bot": fault})


__all__ = ["BOTS", "LEVELS", "ROSTER", "Advice", "BotInput", "Policy", "advise", "check_can_play"]
