"""The value of each legal move."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ginrummy.bots import policy
from ginrummy.bots.evaluator import odds, options, reader, value_network
from ginrummy.bots.evaluator.knowledge import POSITION, Knowledge
from ginrummy.bots.evaluator.network import Rows, run, run_over_cards, shipped
from ginrummy.engine.cards import DECK
from ginrummy.engine.moves import BIG_GIN, DISCARD, DRAW_DISCARD, KNOCK, PASS, Move
from ginrummy.engine.solver import cards_of
from ginrummy.engine.view import View


class Value(NamedTuple):
    points: float  # that this hand is expected to bring
    for_the_game: float  # the same, weighed by what it does for winning the game
    second_opinions: tuple[float, ...] = ()  # of `for_the_game`; their spread is its error


class Evaluation:
    """One seat's position. The reader runs once, and moves are valued as they are asked for."""

    def __init__(self, view: View, known: Knowledge) -> None:
        self.view, self.known = view, known
        cards = np.empty((52, reader.INPUTS))
        reader.describe_cards(known, cards)
        self.odds = [[0.0] * 52 for _ in range(odds.ROWS)]
        self._situation = np.zeros(value_network.INPUTS)
        odds.work_out(known, run_over_cards(shipped().reader, cards).tolist(), self.odds)
        value_network.describe_situation(known, self.odds, self._situation)

    def values(self, moves: Collection[Move], *, with_errors: bool = False) -> dict[Move, Value]:
        wanted = [(move, row) for move in moves for row in self.rows_for(move)]
        rows = self.rows([(kept, discard) for _, (kept, discard, _) in wanted])
        networks = (shipped().value, *(shipped().error_networks if with_errors else ()))
        scale = value_network.POINTS_A_UNIT * (2 if self.view.doubled else 1)
        answers = (np.stack([run(network, rows) for network in networks], 2) * scale).tolist()
        found: dict[Move, Value] = {}
        for (move, (_, _, output)), answer in zip(wanted, answers, strict=True):
            for_the_game, *second_opinions = answer[output + value_network.FOR_THE_GAME]
            points = answer[output + value_network.FOR_THE_HAND][0]
            value = Value(points, for_the_game, tuple(second_opinions))
            if move not in found or value.for_the_game > found[move].for_the_game:
                found[move] = value
        return {move: self._exact(move, value) for move, value in found.items()}

    def worth_of(self, hands: Sequence[int]) -> list[float]:
        """The points that each of these hands would be expected to bring, before a draw."""
        answers = run(shipped().value, self.rows([(hand, -1) for hand in hands]))
        scale = value_network.POINTS_A_UNIT * (2 if self.view.doubled else 1)
        worths: list[float] = (answers[:, value_network.DECLINING] * scale).tolist()
        return worths

    def rows(self, hands: Sequence[tuple[int, int]]) -> Rows:
        rows = np.tile(self._situation, (len(hands), 1))
        for row, (kept, discard) in zip(rows, hands, strict=True):
            value_network.describe_hand(self.known, kept, discard, self.odds, row)
        return rows

    def rows_for(self, move: Move) -> list[tuple[int, int, int]]:
        """For each hand that a move could leave: cards kept, card put away, output to read."""
        known, held = self.known, reader.in_reach(self.known)
        if move.card:
            card, is_knock = POSITION[move.card], move.type == "knock"
            head = value_network.KNOCKING if is_knock else value_network.DISCARDING
            return [(held ^ 1 << card, card, head)]
        if move not in (DRAW_DISCARD, BIG_GIN):
            return [(held ^ 1 << known.top, -1, value_network.DECLINING)]
        cards, least, best = options.sensible_discards(held, known.held & ~known.must_keep)
        if move == BIG_GIN or policy.is_last_discard_offer(self.view):
            return [(held ^ 1 << best, best, value_network.KNOCKING)]
        positions = [POSITION[card] for card in cards_of(cards)] if least else [best]
        return [(held ^ 1 << card, card, value_network.TAKING) for card in positions]

    def _exact(self, move: Move, value: Value) -> Value:
        """Where the rules say more than the value network was taught."""
        view, rules = self.view, self.view.rules
        kills = (
            move.type == "discard" and self.known.turns_left <= 0 and not rules.last_discard_knock
        )
        if kills or (move == PASS and policy.is_last_discard_offer(view)):
            return Value(0, 0, (0,) * len(value.second_opinions))
        if move != BIG_GIN:
            return value
        more = ((rules.big_gin_bonus or 0) - rules.gin_bonus) * (2 if view.doubled else 1)
        opinions = tuple(each + more for each in value.second_opinions)
        return Value(value.points + more, value.for_the_game + more, opinions)


def sensible_moves(view: View, known: Knowledge) -> list[Move]:
    """The legal moves that a strong player would choose among."""
    legal = view.legal_moves
    if len(legal) == 1 or policy.is_last_discard_offer(view):
        return list(legal)
    cards, least, best = options.sensible_discards(
        reader.in_reach(known), known.held & ~known.must_keep
    )
    if not known.has_drawn:
        if least == 0:
            return [DRAW_DISCARD]
        return list(legal) if options.may_be_worth_taking(known) else [policy.decline(view)]
    discards = [DISCARD[card] for card in cards_of(cards)] if least else []
    return [move for move in (KNOCK[DECK[best]], BIG_GIN, *discards) if move in legal]
