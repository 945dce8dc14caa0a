"""The engine for use in-process. It wraps the state, so that the state's shape is no promise."""

import copy
import io
import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Self

import msgspec

from ginrummy.engine import endings
from ginrummy.engine import game as engine
from ginrummy.engine.cards import in_order, parse_card, repeated
from ginrummy.engine.errors import InvalidSetup
from ginrummy.engine.events import Event, Fact, HandEnded, SecretDeal
from ginrummy.engine.melds import Arrangement, arrange
from ginrummy.engine.moves import Move
from ginrummy.engine.records import verify
from ginrummy.engine.records.record import RecordedPlayer, make_record
from ginrummy.engine.resampling import resample
from ginrummy.engine.rules import make_rules
from ginrummy.engine.scoring import Scores, scores
from ginrummy.engine.state import Deal
from ginrummy.engine.state import Game as State
from ginrummy.engine.view import View, event_for, view_for
from ginrummy.messages import Message

if TYPE_CHECKING:
    from ginrummy.toolkit.environment import GinRummyEnv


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

    _is_resampled = False

    def __init__(
        self,
        preset: str | None = None,
        *,
        seats: int = 2,
        seed: str | None = None,
        first_dealer: int | None = None,
        deals: Sequence[Mapping[str, Any]] = (),
        entropy: str | None = None,
        **options: bool | int | str | None,
    ) -> None:
        rules = make_rules(preset, seats, **options)
        seed = secrets.token_hex(32) if seed is None else seed
        fixed = [_deal(index, each) for index, each in enumerate(deals)]
        waiting = engine.new_game(rules, seats, seed, first_dealer, fixed)
        self._game, facts = engine.start(waiting, "," * (seats - 1) if entropy is None else entropy)
        self._earlier_hands: tuple[Fact, ...] = ()
        self._this_hand = tuple(facts)

    @classmethod
    def from_record(
        cls, record: Mapping[str, Any] | bytes | str | os.PathLike[str], moves: int | None = None
    ) -> Self:
        """The game of a record, after its first `moves` moves or at its end.

        `record` is the JSON, parsed or not, or a file's path. One that does not verify raises
        ValueError.
        """
        if isinstance(record, Mapping):
            record = msgspec.json.encode(record)
        elif isinstance(record, str) and record.lstrip("\ufeff \t\r\n").startswith("{"):
            record = record.encode()
        try:
            with io.BytesIO(record) if isinstance(record, bytes) else open(record, "rb") as source:
                parsed, document = verify.read_record(source)
            verify.verify(parsed, document, None)
        except (verify.Unreadable, verify.Mismatch) as error:
            raise ValueError(str(error)) from None
        if moves is not None and not 0 <= moves <= len(parsed.moves):
            raise ValueError(f"This record has {len(parsed.moves)} moves, not {moves}.")

        game = cls.__new__(cls)
        game._earlier_hands = game._this_hand = ()
        game._take(verify.set_up(parsed))
        for move in parsed.moves[:moves]:
            game._take(verify.apply_recorded(game._game, move))
        if moves is None and game._game.ending is None:
            game._take(endings.call_off(game._game, parsed.end_reason))
        return game

    def resample(self, seat: int, seed: str | None = None) -> Self:
        """A fork in which the cards that `seat` has not seen are dealt afresh, later hands too."""
        fork, seed = copy.copy(self), secrets.token_hex(32) if seed is None else seed
        self._checked(seat)
        fork._game, facts = resample(self._game, self._this_hand, seat, seed)
        fork._this_hand, fork._is_resampled = tuple(facts), True
        return fork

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
        self._take(engine.apply(self._game, mover or 0, move))

    def scores(self) -> Scores:
        facts = self._earlier_hands + self._this_hand
        return scores(self._game, [fact.result for fact in facts if isinstance(fact, HandEnded)])

    def record(self, names: Sequence[str] | None = None) -> dict[str, Any]:
        """The finished game's record, as parsed JSON. `names` are by seat."""
        seats = len(self._game.standings)
        names = [f"Player {seat + 1}" for seat in range(seats)] if names is None else names
        if len(names) != seats:
            raise ValueError(f"This game has {seats} seats, not {len(names)}.")
        if self._is_resampled:
            raise ValueError("A resampled game has no record: its seed did not deal its cards.")
        players, facts = list(map(RecordedPlayer, names)), self._earlier_hands + self._this_hand
        game_hash = sha256(msgspec.json.encode((self._game.seed, names, facts))).hexdigest()
        record = make_record(f"local-{game_hash[:14]}", self._game, players, facts)
        document: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(record))
        return document

    def _take(self, step: tuple[State, list[Fact]]) -> None:
        self._game, facts = step
        self._this_hand += tuple(facts)
        if facts and isinstance(facts[-1], SecretDeal):
            self._earlier_hands += self._this_hand[:-1]
            self._this_hand = self._this_hand[-1:]

    def _checked(self, seat: int | None) -> int | None:
        if seat is not None and not 0 <= seat < len(self._game.standings):
            raise ValueError(f"This game has no seat {seat}.")
        return seat


def env(
    preset: str | None = None, *, seats: int = 2, render_mode: str | None = None, **options: Any
) -> "GinRummyEnv":
    """A PettingZoo environment. An episode is one hand, unless `max_hands` says otherwise."""
    try:
        from ginrummy.toolkit.environment import GinRummyEnv
    except ModuleNotFoundError as error:
        raise ImportError('The environment needs the rl extra: pip install ".[rl]"') from error
    return GinRummyEnv(make_rules(preset, seats, **{"max_hands": 1, **options}), seats, render_mode)


def _deal(index: int, given: Mapping[str, Any]) -> Deal:
    """In the form that the API takes: `hands` by seat, an `upcard`, and the top of the `stock`."""
    try:
        hands = tuple(tuple(map(parse_card, cards)) for cards in given["hands"])
        upcard = parse_card(given["upcard"])
        return Deal(hands, upcard, tuple(map(parse_card, given.get("stock", ()))))
    except ValueError as error:
        raise InvalidSetup({f"deals.{index}": str(error)}) from None
    except (KeyError, TypeError, AttributeError):
        raise InvalidSetup({f"deals.{index}": Message("not_a_deal")}) from None
