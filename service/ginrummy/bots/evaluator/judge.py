"""The one judge of two-seat games. The master, the hint and the review all ask it."""

from collections.abc import Sequence
from functools import cached_property
from operator import sub
from statistics import fmean, stdev
from typing import NamedTuple, Self

from ginrummy.bots import policy
from ginrummy.bots.backstory import Backstory
from ginrummy.bots.chances import Score
from ginrummy.bots.evaluator import stakes
from ginrummy.bots.evaluator.knowledge import Observer
from ginrummy.bots.evaluator.opinions import opinion_of
from ginrummy.bots.evaluator.values import Evaluation, sensible_moves
from ginrummy.bots.plain_wins import KnockOdds, PlainWin, deadwood_to_knock_with, plain_win
from ginrummy.bots.reasons import explain
from ginrummy.engine.events import Event
from ginrummy.engine.moves import Move
from ginrummy.engine.view import View
from ginrummy.messages import Message

LEAST_BLAMED = 1.5  # points


class Loss(NamedTuple):
    points: float  # weighed by what they do for winning the game
    error: float = 0


class Judge:
    """One seat's position. The networks run only when there is something to weigh."""

    def __init__(self, view: View, events: Sequence[Event], observer: Observer) -> None:
        """`events` are this hand's, and `observer` has seen the whole game."""
        self.view, self._events = view, events
        self._losses: dict[Move, Loss] = {}
        self._score, self._seat = Score.of(view), observer.seat
        needs = stakes.needs_at(self._score, self._seat, doubled=view.doubled)
        self.known = observer.knowledge(view, *needs)

    @classmethod
    def of(cls, view: View, events: Sequence[Event], backstory: Backstory | None = None) -> Self:
        observer = Observer(policy.own_hand(view).seat, backstory.habits if backstory else None)
        observer.see(events, view.rules.knock_limit)
        view = backstory.at_its_score(view) if backstory else view
        return cls(view, policy.since_the_deal(events), observer)

    @cached_property
    def _win(self) -> PlainWin | None:
        return plain_win(self.view, self._events)

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.view, self.known)

    @cached_property
    def best(self) -> Move:
        return self._win.move if self._win else self.ranked[0]

    @cached_property
    def ranked(self) -> list[Move]:
        """The moves that are worth a thought, as the value network orders them."""
        moves = sensible_moves(self.view, self.known)
        if len(moves) == 1:
            return moves
        values = self.evaluation.values(moves)
        return sorted(moves, key=lambda move: -values[move].for_the_game)

    def reasons(self, other: Move | None) -> list[Message]:
        """Why the best move is better than this one."""
        opinion = None
        if other and not self.view.knock:  # layoffs are counted, not weighed
            is_close = self.loss_of(other).points < LEAST_BLAMED
            opinion = opinion_of(self.evaluation, self.best, other, is_close=is_close)
        return explain(self.view, self._events, self.best, other, opinion)

    def loss_of(self, played: Move) -> Loss:
        """Passing up a plain win always costs enough to be blamed."""
        if played not in self._losses:
            self._losses[played] = Loss(*(round(each, 2) for each in self._loss_of(played)))
        return self._losses[played]

    def _loss_of(self, played: Move) -> Loss:
        values = self.evaluation.values([self.best, played], with_errors=True)
        ours, theirs = values[self.best].second_opinions, values[played].second_opinions
        if self._win is None:
            # The best of several estimates is too high on average. The error networks took no part
            # in choosing it, so what they say of it is not.
            return Loss(max(fmean(ours) - fmean(theirs), 0), stdev(map(sub, ours, theirs)))
        if (deadwood := deadwood_to_knock_with(self.view).get(played)) is not None:
            instead = KnockOdds(self.view, self._events).chance(deadwood)
            return Loss(max(self._as_points(self._win.chance - instead), 0))
        gain = self._as_points(self._win.chance - self._score.chances()[self._seat])
        return Loss(max(gain - fmean(theirs), LEAST_BLAMED))

    def _as_points(self, chance: float) -> float:
        return stakes.as_points(chance, self._score, self._seat, doubled=self.view.doubled)
