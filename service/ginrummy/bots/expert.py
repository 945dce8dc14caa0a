"""The expert: three weighted sums, for which card to keep, whether to take, and when to knock."""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from ginrummy.bots import policy
from ginrummy.bots.chances import Score
from ginrummy.bots.memory import remember
from ginrummy.bots.odds import Odds
from ginrummy.bots.plain_wins import plain_win
from ginrummy.bots.prospects import Prospects, prospects
from ginrummy.bots.style import style_for
from ginrummy.engine.cards import POINTS, Card
from ginrummy.engine.events import Event
from ginrummy.engine.moves import DISCARD, DRAW_DISCARD, KNOCK, PASS, Move
from ginrummy.engine.solver import ALL_CARDS, BIT, mask_of, solve
from ginrummy.engine.view import View

LOW_UPCARD = 4
STALLING_ROUNDS = 15
LAST_KNOCK_DEADWOOD = 3  # with more, a knock after the whole stock is usually undercut


class Plan(NamedTuple):
    worth: float
    discard: Card
    prospects: Prospects


class Decision(NamedTuple):
    move: Move
    plans: Sequence[Plan] = ()  # the discards that were weighed, best first


def expert(view: View, events: Sequence[Event]) -> Move:
    return decide(view, events).move


def decide(view: View, events: Sequence[Event], knock_turns: int | None = None) -> Decision:
    """With `knock_turns`, knock in that many first turns and never after, to test the timing."""
    you = policy.own_hand(view)
    if knock_turns is None and (win := plain_win(view, events)):
        return Decision(win.move)
    if policy.is_last_discard_offer(view):
        is_low = policy.deadwood_after_taking(view) <= LAST_KNOCK_DEADWOOD
        return Decision(DRAW_DISCARD if is_low else PASS)
    if move := policy.obvious_move(view):
        return Decision(move)
    if view.phase != "discard":
        least = policy.deadwood_after_taking(view)
        if least == 0:
            return Decision(DRAW_DISCARD)
        cheap = POINTS[view.discard_pile[-1]] <= LOW_UPCARD and least < you.deadwood_points
        if not (view.phase == "upcard_offer" or cheap or policy.upcard_melds(view)):
            return Decision(policy.decline(view))
        return Position(view, events).take_or_decline(least)

    left = policy.discard_choices(view)
    best = min(left, key=left.__getitem__)
    if left[best] == 0:
        return Decision(KNOCK[best])
    return Position(view, events).discard_or_knock(left, best, knock_turns)


class Position:
    """What the expert makes of a seat's view and events."""

    def __init__(self, view: View, events: Sequence[Event]) -> None:
        self.view, self.events, self.style = view, events, style_for(view)
        self.you = you = policy.own_hand(view)
        playing = [seat for seat, standing in enumerate(view.standings) if standing == "active"]
        self.rival = playing[(playing.index(you.seat) + 1) % len(playing)]
        self.memory = remember(events, you.seat, self.rival)
        self.rounds = self.memory.turns // len(playing)
        self.lateness = late = min(self.rounds / 10, 1.2)
        self.near_gin = near = 1 if len(you.deadwood) <= 4 else 0.5 if len(you.deadwood) == 5 else 0
        keeping = map(self.style.keeping.__getitem__, Prospects._fields)
        self.weights = [
            base + when_late * late + when_near * near for base, when_late, when_near in keeping
        ]

        self.held = mask_of(you.cards)
        unseen = ALL_CARDS & ~(self.held | mask_of(view.discard_pile) | self.memory.others_hold)
        in_reach = self.held if view.phase == "discard" else self.held | BIT[view.discard_pile[-1]]
        self.odds = Odds(
            in_reach, unseen, view.rules.hand_size, late, self.memory, self.style.inference
        )

    def take_or_decline(self, least: int) -> Decision:
        view, limit, late = self.view, self.view.knock_limit, self.lateness
        if self.rounds >= STALLING_ROUNDS and least >= self.you.deadwood_points:
            return Decision(policy.decline(view))
        now = prospects(self.held, None, self.odds, limit)
        taken = self.held | BIT[view.discard_pile[-1]]
        plans = self._plans(taken, {card: solve(taken ^ BIT[card])[0] for card in self.you.cards})
        melds_more = plans[0].prospects.loose_cards < now.loose_cards
        # What a draw from the stock is reckoned to gain: the upcard has to beat it.
        facts = {
            "melds_more": melds_more,
            "melds_more_late": melds_more * late,
            "melds_no_more": not melds_more,
            "melds_no_more_late": (not melds_more) * late,
            "first_upcard": view.phase == "upcard_offer",
            "points_from_draws": now.points_from_draws / 10,
            "gin_draws": now.gin_draws,
            "near_gin": self.near_gin,
            "melding_draws": now.melding_draws,
            "allows_early_knock": (least <= limit < now.deadwood) * (1 - late),
            "highest_loose": now.highest_loose / 10,
            "short_stock": view.stock_count <= 6 and not view.rules.reshuffle,
        }
        bar = sum(self.style.taking[name] * value for name, value in facts.items())
        take = plans[0].worth - sum(map(mul, self.weights, now)) > bar
        return Decision(DRAW_DISCARD if take else policy.decline(view), plans)

    def discard_or_knock(
        self, left: dict[Card, int], best: Card, knock_turns: int | None
    ) -> Decision:
        plans = self._plans(self.held, left)
        move = DISCARD[plans[0].discard]
        if left[best] <= self.view.knock_limit:
            facts = self.knock_facts(left[best], plans[0].prospects)
            urge = sum(self.style.knocking[name] * value for name, value in facts.items())
            if urge > 0 if knock_turns is None else self.rounds < knock_turns:
                move = KNOCK[best]
        return Decision(move, plans)

    def plan(self, held: int, discard: Card) -> Plan:
        bit = BIT[discard]
        kept = prospects(held ^ bit, bit.bit_length() - 1, self.odds, self.view.knock_limit)
        return Plan(sum(map(mul, self.weights, kept)), discard, kept)

    def _plans(self, held: int, left: dict[Card, int]) -> list[Plan]:
        worst = min(left.values()) + 9
        return sorted((self.plan(held, c) for c in left if left[c] <= worst), reverse=True)

    def knock_facts(self, deadwood: int, waiting: Prospects) -> dict[str, float]:
        view, rules, late = self.view, self.view.rules, self.lateness
        need = rival_need = 100.0
        if len(view.totals) == 2:
            need, rival_need = (
                (Score.of(view).points_to_win(seat) or 200) / (2 if view.doubled else 1)
                for seat in (self.you.seat, self.rival)
            )
        stock_ends = view.stock_count <= 3 and not rules.reshuffle
        return {
            "always": 1,
            "late": late,
            "very_late": late * late,
            "deadwood": deadwood / 10,
            "deadwood_late": deadwood / 10 * late,
            "gin_draws": waiting.gin_draws / 3,
            "loose_cards": waiting.loose_cards / 3,
            "rival_pickups": self.memory.rival_holds.bit_count() / 2,
            "last_chance": stock_ends or self.memory.turns >= rules.max_turns - 2,
            "layoff_points": waiting.layoff_points / 5,
            "game_in_reach": max(0, 1 - need / 15),
            "game_in_sight": max(0, 1 - need / 40),
            "rival_near_target": max(0, 1 - rival_need / 40),
            "bonuses": (rules.gin_bonus + rules.undercut_bonus - 50) / 20,
            "no_layoffs": not rules.layoffs,
            "rival_discards_high": self.memory.rival_recent_points / 10 - 1.5,
        }
