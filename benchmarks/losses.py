"""What the review says that moves lose, beside what they cost on the true cards.

One hand's result is mostly luck, so this needs the training's compiled copies of the bots.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np
from numba import njit

from benchmarks import report
from ginrummy.bots import LEVELS, Policy
from ginrummy.bots.evaluator import network, value_network
from ginrummy.engine import game as engine
from ginrummy.engine.events import Event
from ginrummy.engine.legality import legal_moves
from ginrummy.engine.moves import Move
from ginrummy.engine.rules import make_rules
from ginrummy.engine.view import View, event_for, view_for
from ginrummy.features.review.judging import GRADES
from ginrummy.toolkit.arena import load_policy
from tests.harness.processes import ROOT
from training import hands as h
from training import learner
from training.games import EXPERT, MASTER, NO_HABITS, Player, Sparring, move_of
from training.mirror import copy_of_the_deal, number_of, shipped_mind, shipped_styles
from training.sparring import BY_WEIGHTS, scratch_space

MOVES = 30_000
LEAST_GAP = 0.12  # in the network's units; smaller differences are never blamed
_dice = random.Random(7)


@njit
def played_out(hand, move, opponent, sparring):
    then = hand.copy()
    h.play(then, move)
    while then[h.PHASE] != h.OVER:
        h.play(then, move_of(then, opponent if then[h.TURN] else sparring.own, NO_HABITS, sparring))
    return h.margin(then, 0)


@njit
def follow(hand, move, opponent, sparring, rows, outputs):
    """Play `move`, or with -1 the opponent's own. Return it, and its true cost if it was worse.

    `rows` and `outputs` are then those of the best move, and of this one.
    """
    mind, cost = sparring.mind, np.nan
    if move < 0:
        move = move_of(hand, opponent, NO_HABITS, sparring)
    elif hand[h.PHASE] != h.STOCK_ONLY:
        known = learner.knowledge_of(hand, NO_HABITS)
        moves = learner.weigh(mind, known, 1 << move if move < h.KNOCK else 0)
        best = learner.best_row(mind, moves)
        for row in range(moves):
            gap = learner.value(mind, best) - learner.value(mind, row)
            if mind.moves[row, 0] == move and gap > LEAST_GAP:
                for side, each in enumerate((best, row)):
                    rows[side], outputs[side] = mind.rows[each], mind.moves[each, 1]
                cost = played_out(hand, mind.moves[best, 0], opponent, sparring)
                cost -= played_out(hand, move, opponent, sparring)
                break
    h.play(hand, move)
    return move, cost


def worse_moves(policy: Policy, opponent: Player, sparring: Sparring) -> Iterator[tuple]:
    """From the first hand of one game after another."""
    rows, outputs = np.zeros((2, value_network.INPUTS)), np.zeros(2, np.int64)
    for number in count():
        game = engine.new_game(make_rules("tournament"), 2, f"losses-{number}")
        game, facts = engine.start(game, ",")
        hand, events = copy_of_the_deal(game), []
        while hand[h.PHASE] != h.OVER:
            events += (event_for(fact, 0) for fact in facts)
            own = -1 if game.turn else number_of(policy(view_for(game, 0), events))
            played, cost = follow(hand, own, opponent, sparring, rows, outputs)
            if not np.isnan(cost):
                yield rows.copy(), outputs.copy(), cost
            [move] = (each for each in legal_moves(game, game.turn) if number_of(each) == played)
            game, facts = engine.apply(game, game.turn, move)


def slipping(view: View, events: Sequence[Event]) -> Move:
    """The medium bot, but one move in six is any legal one."""
    is_slip = _dice.randrange(6) == 0
    return _dice.choice(view.legal_moves) if is_slip else LEVELS["medium"](view, events)


def run() -> None:
    report.heading("Losses, as estimated and as played out")
    styles = shipped_styles()
    master, expert = (Player(kind, styles, BY_WEIGHTS, 0.0, 10) for kind in (MASTER, EXPERT))
    sparring = Sparring(shipped_mind(), master, np.zeros((2, 2)), scratch_space())
    h.seed_dice(7)
    # Training meets none of these.
    policies = {
        "The easy bot": LEVELS["easy"],
        "my_policy.py": load_policy(f"{ROOT}/examples/my_policy.py:choose"),
        "A player who slips": slipping,
    }
    for label, policy in policies.items():
        found = islice(worse_moves(policy, expert, sparring), MOVES)
        rows, outputs, costs = map(np.array, zip(*found, strict=True))
        outputs += value_network.FOR_THE_GAME
        answers = [network.run(each, rows) for each in network.shipped().error_networks]
        values = np.take_along_axis(np.array(answers), outputs[None, :, :, None], 3)[..., 0]
        opinions = value_network.POINTS_A_UNIT * (values[..., 0] - values[..., 1])
        loss, most = opinions.mean(0), np.inf
        for least, grade in GRADES:
            own = (loss >= least) & (loss < most) & (loss > 2 * opinions.std(0, ddof=1))
            error, most = costs[own].std() / own.sum() ** 0.5, least
            figures = f"{loss[own].mean():.1f}, {costs[own].mean():.1f} ± {error:.1f} ({own.sum()})"
            report.figure(f"{label}: {grade}", figures)
