"""The engine for use in-process. It wraps the state, so that the state's shape is no promise."""

import secrets
from collections.abc import Iterable

from ginrummy.engine import game as engine
from ginrummy.engine.cards import in_order, parse_card, repeated
from ginrummy.engine.events import Event, Fact, HandEnded, SecretDeal
from ginrummy.engine.melds import Arrangement, arrange
from ginrummy.engine.moves import Move
from ginrummy.engine.rules import make_rules
from ginrummy.engine.scoring import Scores, scores
from ginrummy.engine.view import View, event_for, view_for


def best_melds(cards: Iterable[str]) -> Arrangement:
    """Divide cards into `melds` and `deadwood`, for the least `deadwood_points`."""
    hand = in_order(map(parse_card, cards))
    if twice := repeated(hand):
        raise ValueError(f"Named more than once: {' '.join(twice)}.")
    if len(hand) > 11:
        raise ValueError(f"A hand holds 11 cards at most, not {len(hand)}.")
    return arrange(hand)


class Game:
    """A game that is dealt and ready. The same seed and moves give the same game.

    `copy.copy(game)` is a cheap fork that can be played on separately.
    """

    def __init__(
        self,
        preset: str | None = None,
        *,
        seats: int = 2,
        seed: str | None = None,
        first_dealer: int | None = None,
        **options: bool | int | str | None,
    ) -> None:
        rules = make_rules(preset, seats, **options)
        seed = secrets.token_hex(32) if seed is None else seed
        waiting = engine.new_game(rules, seats, seed, first_dealer)
        self._game, facts = engine.start(waiting, "," * (seats - 1))
        self._earlier_hands: tuple[Fact, ...] = ()
        self._this_hand = tuple(facts)

    @property
    def turn(self) -> int | None:
        """The seat to move, or None once the game is over."""
        return self._game.turn

    def view(self, seat: int | None = None) -> View:
        """What a seat may know; with no seat, what the public may."""
        return view_for(self._game, self._checked(seat))

    def events(self, seat: int | None = None, *, whole_game: bool = False) -> list[Event]:
        """What a seat has seen since the last deal, or since the start."""
        self._checked(seat)
        facts = self._earlier_hands + self._this_hand if whole_game else self._this_hand
        return [event_for(fact, seat) for fact in facts]

    def play(self, move: Move, seat: int | None = None) -> None:
        """Move for `seat`, by default the one on turn. On IllegalMove nothing has changed."""
        mover = self.turn if seat is None else self._checked(seat)
        self._game, facts = engine.apply(self._game, mover or 0, move)
        self._this_hand += tuple(facts)
        if isinstance(facts[-1], SecretDeal):
            self._earlier_hands += self._this_hand[:-1]
            self._this_hand = self._this_hand[-1:]

    def scores(self) -> Scores:
        facts = self._earlier_hands + self._this_hand
        return scores(self._game, [fact.result for fact in facts if isinstance(fact, HandEnded)])

    def _checked(self, seat: int | None) -> int | None:
        if seat is not None and not 0 <= seat < len(self._game.standings):
            raise ValueError(f"This game has no seat {seat}.")
        return seat
