"""All that a seat knows at one moment of a two-seat game, as numbers and solver masks."""

from collections.abc import Iterable
from typing import NamedTuple

from ginrummy.bots.evaluator.habits import Habits, HandSeen, after_hand
from ginrummy.engine import events
from ginrummy.engine.cards import DECK, POINTS
from ginrummy.engine.events import Event, HandEnded
from ginrummy.engine.rules import STOCK_RESERVE
from ginrummy.engine.solver import BIT, mask_of, solve, unmelded
from ginrummy.engine.view import View

POSITION = {card: position for position, card in enumerate(DECK)}
TRAIL = 9  # how many of a seat's latest discards are remembered in their order


class Knowledge(NamedTuple):
    held: int
    pile: int
    top: int  # a card's position; after a take, that of the card taken
    must_keep: int  # the card just taken from the pile
    has_drawn: bool
    is_offer: bool
    theirs: int  # taken from the pile, and not discarded since
    shown: int  # likewise ours
    they_discarded: int
    they_declined: int
    we_discarded: int
    their_trail: int  # see `trail_with`
    our_trail: int
    their_pickups: int
    turns: int
    turns_left: int  # draws from the stock that the hand still allows
    knock_limit: int
    gin_bonus: int
    undercut_bonus: int
    layoffs: bool
    hand_size: int
    need: int  # in a game to 100: see `stakes`
    their_need: int
    habits: Habits


class Observer:
    """Follows one seat's events, from the start of the game or of any hand."""

    def __init__(self, seat: int, habits: Habits | None = None) -> None:
        self.seat, self.habits = seat, habits or Habits()
        self._start_hand(-1)

    def see(self, happened: Iterable[Event], knock_limit: int) -> None:
        """`knock_limit` is the rules' own, since past hands do not say what theirs was."""
        for event in happened:
            is_ours = getattr(event, "seat", None) == self.seat
            match event:
                case events.DrewStock() | events.Passed() if not is_ours and self._top >= 0:
                    self._declined |= 1 << self._top
                case events.Discarded(_, card):
                    self._discard(POSITION[card], is_ours=is_ours)
                case events.DrewDiscard(_, card):
                    self._taken[is_ours] |= BIT[card]
                    self._pickups += not is_ours
                    self._took = True
                case events.HandDealt(upcard=card):
                    self._start_hand(POSITION[card] if card else -1)
                case HandEnded():
                    self.habits = after_hand(self.habits, self._hand_seen(event, knock_limit))

    def knowledge(self, view: View, need: int, their_need: int) -> Knowledge:
        rules, you = view.rules, view.you
        assert you is not None
        held, pile = mask_of(you.cards), mask_of(view.discard_pile)
        has_drawn, by_turns = view.phase == "discard", rules.max_turns - self._turns
        may_discard_it = any(move.card == you.drawn for move in view.legal_moves)
        took = has_drawn and you.drawn is not None and not may_discard_it
        return Knowledge(
            held=held,
            pile=pile,
            top=POSITION[view.discard_pile[-1]] if view.discard_pile and not took else self._top,
            must_keep=BIT[you.drawn] if took and you.drawn else 0,
            has_drawn=has_drawn,
            is_offer=view.phase == "upcard_offer",
            theirs=self._taken[False] & ~(held | pile),
            shown=self._taken[True] & held,
            they_discarded=self._discarded[False],
            they_declined=self._declined,
            we_discarded=self._discarded[True],
            their_trail=self._trails[False],
            our_trail=self._trails[True],
            their_pickups=self._pickups,
            turns=self._turns,
            turns_left=turns_left(view.stock_count, by_turns - has_drawn, rules.reshuffle),
            knock_limit=view.knock_limit,
            gin_bonus=rules.gin_bonus,
            undercut_bonus=rules.undercut_bonus,
            layoffs=rules.layoffs,
            hand_size=rules.hand_size,
            need=need,
            their_need=their_need,
            habits=self.habits,
        )

    def _start_hand(self, upcard: int) -> None:
        self._top, self._turns, self._pickups, self._declined = upcard, 0, 0, 0
        self._taken, self._discarded, self._trails = [0, 0], [0, 0], [0, 0]  # theirs, then ours
        self._took = False
        self._their_discards: list[int] = []

    def _discard(self, card: int, *, is_ours: bool) -> None:
        self._top, self._turns = card, self._turns + 1
        self._taken[is_ours] &= ~(1 << card)
        self._discarded[is_ours] |= 1 << card
        self._trails[is_ours] = trail_with(self._trails[is_ours], card, self._took)
        self._took = False
        if not is_ours:
            self._their_discards.append(card)

    def _hand_seen(self, ending: HandEnded, knock_limit: int) -> HandSeen:
        result = ending.result
        knocked = result.knocker == 1 - self.seat
        went_gin = waited = False
        idle, opening = 0, self._their_discards[:3]
        for shown in result.players:
            if shown.seat != self.seat:
                held = (
                    mask_of(shown.deadwood)
                    | mask_of(shown.layoffs)
                    | sum(map(mask_of, shown.melds))
                )
                deadwood, sets = solve(held)
                went_gin = knocked and deadwood == 0
                waited = not knocked and deadwood <= knock_limit
                idle = (unmelded(held, sets) & self._taken[False]).bit_count()
        points = sum(POINTS[DECK[card]] for card in opening)
        return HandSeen(
            self._turns // 2, knocked, went_gin, waited, self._pickups, idle, len(opening), points
        )


def turns_left(stock_count: int, by_max_turns: int, reshuffles: bool) -> int:
    return min(by_max_turns, 35 if reshuffles else stock_count - STOCK_RESERVE)


def trail_with(trail: int, card: int, after_a_pickup: bool) -> int:
    """A trail is a seat's latest discards in one number, with seven bits for each."""
    return (trail & (1 << 7 * (TRAIL - 1)) - 1) << 7 | 64 * after_a_pickup | card + 1


def discard_in(trail: int, age: int) -> int:
    """The position of the card that was discarded `age` turns before the last one, or -1."""
    return (trail >> 7 * age & 63) - 1


def followed_a_pickup(trail: int, age: int) -> bool:
    return trail >> 7 * age & 64 != 0
