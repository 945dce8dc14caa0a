"""The game as a PettingZoo environment. docs/reference/library.md describes it."""

import secrets
import struct
from collections.abc import Iterable
from functools import reduce
from hashlib import sha256
from itertools import chain
from operator import index, or_
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ginrummy.engine import events, moves
from ginrummy.engine import game as engine
from ginrummy.engine.events import Fact
from ginrummy.engine.legality import legal_moves
from ginrummy.engine.moves import Move
from ginrummy.engine.records.narration import tell
from ginrummy.engine.rules import Rules
from ginrummy.engine.solver import ALL_CARDS, BIT, mask_of
from ginrummy.engine.view import event_for

ACTIONS = (
    *moves.DISCARD.values(),
    *moves.KNOCK.values(),
    *(moves.DRAW_STOCK, moves.DRAW_DISCARD, moves.PASS, moves.BIG_GIN),
)
LAY_OFF = len(ACTIONS)  # it lays off the best, since no other choice ever scores more
PLANES = (
    "hand",
    "drawn",
    "upcard",
    "pile",
    "others_hold",
    "others_discarded",
    "own_discards",
    "unseen",
)
PHASES = ("upcard_offer", "draw", "discard")
_ACTION_OF = {move: action for action, move in enumerate(ACTIONS)}
_pack_planes = struct.Struct(f"<{len(PLANES)}Q").pack
_LARGEST_NUMBER = 2**15 - 1

Observation = dict[str, NDArray[Any]]


class GinRummyEnv(AECEnv):  # type: ignore[misc]
    """A reward is the points that a hand won or lost, given when it ends."""

    metadata = {
        "name": "gin_rummy_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules, seats: int, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError('render_mode must be None, "ansi" or "human".')
        self.rules, self.render_mode = rules, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self._seat_of = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        # Only these rules have one more action, so that the other games' spaces keep their size.
        self.actions = (*ACTIONS, Move("lay_off")) if rules.choose_layoffs else ACTIONS
        count = len(self.actions)
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {agent: _observation_space(count) for agent in self._seat_of}
        self._seed = secrets.token_hex(32)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Without a seed, the episode follows from the one before."""
        self._seed = sha256((self._seed if seed is None else str(seed)).encode()).hexdigest()
        self.agents = list(self.possible_agents)
        self.rewards: dict[str, float] = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        seats = len(self.agents)
        self._log: list[Fact] = []
        waiting = engine.new_game(self.rules, seats, self._seed)
        self._game, facts = engine.start(waiting, "," * (seats - 1))
        self._follow(facts)

    def step(self, action: int | None) -> None:
        """An action that the mask does not allow raises IllegalMove, and changes nothing."""
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= index(action) < len(self.actions):
            last = len(self.actions) - 1
            raise ValueError(f"An action is a number from 0 to {last}, not {action}.")
        self._game, facts = engine.apply(self._game, self._seat_of[agent], self.actions[action])
        self._cumulative_rewards[agent] = 0
        self.rewards = dict.fromkeys(self.agents, 0)
        self._follow(facts)
        self._accumulate_rewards()

    def observe(self, agent: str) -> Observation:
        """Built from the seat's own cards and from public facts alone."""
        game, seat, hand = self._game, self._seat_of[agent], self._game.hand
        assert hand is not None
        own, pile, is_on_turn = mask_of(hand.cards[seat]), mask_of(hand.discards), game.turn == seat
        others_hold = _union(self._taken) & ~(own | pile)
        masks = (
            own,
            BIT[hand.drawn] if hand.drawn and is_on_turn else 0,
            BIT[hand.discards[-1]] if hand.discards else 0,
            pile,
            others_hold,
            _union(mask for other, mask in enumerate(self._discarded) if other != seat),
            self._discarded[seat],
            ALL_CARDS & ~(own | pile | others_hold),
        )
        totals = game.sheet.totals[seat:] + game.sheet.totals[:seat]
        numbers = (
            *(is_on_turn and hand.phase == phase for phase in PHASES),
            *(len(hand.stock), hand.knock_limit, hand.doubled, hand.turns_played),
            hand.dealer == seat,
            *totals,
            is_on_turn and hand.phase == "layoff",
        )
        planes = np.zeros((len(PLANES) + 1, 52), np.int16)
        bits = np.unpackbits(np.frombuffer(_pack_planes(*masks), np.uint8), bitorder="little")
        planes[:-1] = bits.reshape(-1, 64)[:, :52]
        planes[-1, : len(numbers)] = numbers
        mask = np.zeros(len(self.actions), np.int8)
        for move in legal_moves(game, seat):
            mask[_ACTION_OF.get(move, LAY_OFF)] = 1
        return {"observation": planes.reshape(-1, 4, 13), "action_mask": mask}

    def render(self) -> str | None:
        """What a spectator has seen of this episode."""
        if self.render_mode is None:
            return None
        public = (event_for(fact, None) for fact in self._log)
        text = "\n".join(line for event in public for line in tell(event, self.possible_agents))
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _follow(self, facts: list[Fact]) -> None:
        self._log += facts
        for fact in facts:
            if isinstance(fact, events.Discarded):
                self._discarded[fact.seat] |= BIT[fact.card]
                self._taken[fact.seat] &= ~BIT[fact.card]
            elif isinstance(fact, events.DrewDiscard):
                self._taken[fact.seat] |= BIT[fact.card]
            elif isinstance(fact, events.Knocked) and fact.melds is not None:
                self._taken[fact.seat] = mask_of(chain(*fact.melds, fact.deadwood or ()))
                self.actions = (*ACTIONS, *legal_moves(self._game, self._game.turn))
            elif isinstance(fact, events.SecretDeal):
                self._taken: list[int] = [0] * len(fact.hands)
                self._discarded: list[int] = [0] * len(fact.hands)
            elif isinstance(fact, events.HandEnded):
                self._reward(fact)
        if self._game.turn is None:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self.possible_agents[self._game.turn]

    def _reward(self, ended: events.HandEnded) -> None:
        """A seat's points less the others' mean, so the rewards add up to zero."""
        shown, sign = ended.result.players, -1 if self._game.scores_penalties else 1
        for each in shown:
            others = (sum(other.points for other in shown) - each.points) / (len(shown) - 1)
            self.rewards[self.possible_agents[each.seat]] = sign * (each.points - others)


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _observation_space(actions: int) -> spaces.Dict:
    high = np.ones((len(PLANES) + 1, 4, 13), np.int16)
    high[-1] = _LARGEST_NUMBER
    planes = spaces.Box(np.zeros_like(high), high, dtype=np.int16)
    mask = spaces.Box(0, 1, (actions,), np.int8)
    return spaces.Dict({"observation": planes, "action_mask": mask})
