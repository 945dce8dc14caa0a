"""What the engine raises. A malformed request and an illegal move are different errors."""

from typing import Literal

Refusal = Literal[
    "game_not_started",
    "game_finished",
    "not_your_turn",
    "move_not_in_rules",
    "wrong_phase",
    "card_not_in_hand",
    "cannot_discard_drawn_card",
    "invalid_melds",
    "deadwood_too_high",
]


class IllegalMove(ValueError):
    """A well-formed move that the rules do not allow now. `code` is the API's error code."""

    def __init__(self, code: Refusal, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


class InvalidSetup(ValueError):
    """Rules or deals that cannot be played. `errors` maps each field at fault to the reason."""

    def __init__(self, errors: dict[str, str]) -> None:
        super().__init__(errors)
        self.errors = errors

    def __str__(self) -> str:
        return " ".join(f"{field}: {reason}" for field, reason in self.errors.items())
