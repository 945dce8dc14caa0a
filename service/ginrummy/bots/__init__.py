"""Opponents. A policy gets its seat's view and that seat's events since the deal: nothing else."""

from ginrummy.bots.easy import easy
from ginrummy.bots.expert import expert
from ginrummy.bots.hints import Hint, hint
from ginrummy.bots.medium import medium
from ginrummy.bots.policy import Policy, Sight

LEVELS: dict[str, Policy] = {"easy": easy, "medium": medium, "expert": expert}

__all__ = ["LEVELS", "Hint", "Policy", "Sight", "hint"]
