"""Opponents. A policy gets its seat's view and that seat's events: nothing else."""

from collections.abc import Sequence
from typing import NamedTuple

from ginrummy.bots.easy import easy
from ginrummy.bots.expert import expert
from ginrummy.bots.hints import Advice, advise
from ginrummy.bots.master import master
from ginrummy.bots.medium import medium
from ginrummy.bots.policy import Policy, Sight
from ginrummy.engine.errors import InvalidSetup
from ginrummy.messages import Message


class Bot(NamedTuple):
    policy: Policy
    needs_history: bool = False  # it reads the events, and not only the view
    thinks_long: bool = False  # it plays on the compute workers, and reads the whole game


ROSTER = {
    "easy": Bot(easy),
    "medium": Bot(medium),
    "expert": Bot(expert, needs_history=True),
    "master": Bot(master, needs_history=True, thinks_long=True),
}
LEVELS: dict[str, Policy] = {level: bot.policy for level, bot in ROSTER.items()}


def check_can_play(levels: Sequence[str | None]) -> None:
    """`levels` is by seat."""
    for seat, level in enumerate(levels):
        if level and ROSTER[level].thinks_long and len(levels) > 2:
            fault = Message("bot_needs_two_seats", bot=level, seats=len(levels))
            raise InvalidSetup({f"players.{seat}.bot": fault})


__all__ = ["LEVELS", "ROSTER", "Advice", "Policy", "Sight", "advise", "check_can_play"]
