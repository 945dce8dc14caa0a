"""What an attentive player remembers of the hand so far. Cards are solver masks."""

from collections.abc import Sequence
from typing import NamedTuple

from ginrummy.engine.cards import POINTS, Card
from ginrummy.engine.events import Discarded, DrewDiscard, DrewStock, Event, HandDealt, Passed
from ginrummy.engine.solver import BIT


class Memory(NamedTuple):
    """The rival is the next player, who gets first pick of our discard."""

    turns: int  # by everyone
    others_hold: int  # taken from the pile, and not discarded since
    rival_holds: int
    rival_discarded: int
    rival_declined: int
    rival_recent_points: int  # of the last two discards: low ones mean a nearly finished hand


def remember(events: Sequence[Event], seat: int, rival: int) -> Memory:
    turns = others_hold = rival_holds = discarded = declined = top = 0
    last = before_last = 9
    for event in events:
        if type(event) is Discarded:
            turns += 1
            top = BIT[event.card]
            others_hold &= ~top
            if event.seat == rival:
                rival_holds &= ~top
                discarded |= top
                last, before_last = POINTS[event.card], last
        elif type(event) is DrewStock or type(event) is Passed:
            if event.seat == rival:
                declined |= top
        elif type(event) is DrewDiscard:
            if event.seat != seat:
                others_hold |= BIT[event.card]
            if event.seat == rival:
                rival_holds |= BIT[event.card]
        elif type(event) is HandDealt:
            top = BIT[event.upcard] if event.upcard else 0
    return Memory(turns, others_hold, rival_holds, discarded, declined, last + before_last)


def cards_taken(events: Sequence[Event], seat: int) -> list[Card]:
    """What a seat took from the pile in these events, and still holds."""
    taken: list[Card] = []
    for event in events:
        if type(event) is DrewDiscard and event.seat == seat:
            taken.append(event.card)
        elif type(event) is Discarded and event.card in taken:
            taken.remove(event.card)
    return taken


def turns_of(events: Sequence[Event], seat: int) -> int:
    return sum(type(event) is Discarded and event.seat == seat for event in events)
