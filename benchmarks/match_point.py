"""Positions in which a knock all but wins the game: what the master does, and the review says.

The chance is counted, not estimated: one hand meets many deals, at one turn and one target.
"""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from benchmarks import report
from ginrummy.bots import LEVELS, policy
from ginrummy.engine import game as engine
from ginrummy.engine.cards import DECK, Cards
from ginrummy.engine.events import Fact
from ginrummy.engine.melds import least_deadwood
from ginrummy.engine.moves import DISCARD, KNOCK, RESIGN, Move
from ginrummy.engine.records.record import RecordedPlayer, make_record
from ginrummy.engine.rules import make_rules
from ginrummy.engine.state import Deal, Game
from ginrummy.engine.view import View, event_for, view_for
from ginrummy.features.review.judging import parts_of
from ginrummy.features.review.report import BLAMED

POSITIONS, DEALS, MOST_LOST, KEPT = 1000, 100, 2, 10


class Position(NamedTuple):
    game: Game
    log: tuple[Fact, ...]

    @classmethod
    def dealt(cls, seed: str, deals: list[Deal], **options: int) -> "Position":
        waiting = engine.new_game(make_rules("classic", **options), 2, seed, 1, deals)
        game, facts = engine.start(waiting, ",")
        return cls(game, tuple(facts))

    @property
    def view(self) -> View:
        return view_for(self.game, self.game.turn)

    @property
    def best_card(self) -> str:
        left = policy.discard_choices(self.view)
        return min(left, key=left.__getitem__)

    def choice_of(self, level: str) -> Move:
        events = [event_for(fact, self.game.turn) for fact in self.log]
        seen = events if level == "master" else policy.since_the_deal(events)
        return LEVELS[level](self.view, seen)

    def after(self, move: Move) -> "Position":
        game, facts = engine.apply(self.game, self.game.turn, move)
        return Position(game, (*self.log, *facts))

    def is_won_after(self, move: Move) -> bool:
        """By the master in seat 0, against the expert."""
        position = self.after(move)
        while (seat := position.game.turn) is not None:
            position = position.after(position.choice_of(("master", "expert")[seat]))
        return position.game.ending.winner == 0


def knocking_hands() -> Iterator[Cards]:
    for number in count():
        position = Position.dealt(f"hand-{number}", [], max_hands=1)
        while position.game.turn is not None:
            if (move := position.choice_of("medium")).type == "knock":
                kept = tuple(card for card in position.view.you.cards if card != move.card)
                yield from [kept] * (least_deadwood(kept) > 0)
            position = position.after(move)


def meetings(hand: Cards, turns: int, target: int, dice: random.Random) -> Iterator[Position]:
    """Seat 0 throws away what it draws until the expert has had so many turns."""
    while True:
        upcard, *theirs = dice.sample([card for card in DECK if card not in hand], 11)
        deal, left = Deal((hand, tuple(theirs)), upcard), turns
        position = Position.dealt(str(dice.random()), [deal], target_score=target)
        while position.game.last_hand is None:
            view = position.view
            if view.turn == 1:
                left -= view.phase == "discard"
                position = position.after(position.choice_of("expert"))
            elif view.phase != "discard":
                position = position.after(policy.decline(view))
            elif left > 0:
                position = position.after(DISCARD[view.you.drawn])
            else:
                if policy.discard_choices(view)[position.best_card]:  # gin needs no thought
                    yield position
                break


def sure_knocks() -> Iterator[Position]:
    dice = random.Random(1)
    for hand in knocking_hands():
        found, lost = [], 0
        for position in islice(meetings(hand, dice.randrange(4), dice.randint(1, 25), dice), DEALS):
            found.append(position)
            ending = position.after(KNOCK[position.best_card]).game.ending
            if (lost := lost + (ending is None or ending.winner != 0)) > MOST_LOST:
                break
        else:
            yield from found[:KEPT]


def is_blamed(position: Position, move: Move) -> bool:
    ended = position.after(move)
    ended = ended if ended.game.ending else ended.after(RESIGN)
    record = make_record("bench", ended.game, [RecordedPlayer("")] * 2, ended.log)
    [part] = parts_of(record)
    return part.findings[-1].grade in BLAMED


def run() -> None:
    report.heading(f"{POSITIONS} knocks that win the game with a chance of 98% or more")
    counts: Counter[str] = Counter()
    for position in islice(sure_knocks(), POSITIONS):
        chosen, card = position.choice_of("master"), position.best_card
        counts["The master knocks"] += chosen.type == "knock"
        if chosen.type != "knock":
            counts["  Of the rest, it goes on to win"] += position.is_won_after(chosen)
            counts["  and the knock would have won"] += position.is_won_after(KNOCK[card])
        counts["The review blames discarding instead"] += is_blamed(position, DISCARD[card])
        counts["The review blames the knock"] += is_blamed(position, KNOCK[card])
    for label, found in counts.items():
        report.figure(label, str(found))
