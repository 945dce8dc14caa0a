"""Playing whole games against many kinds of opponent, and keeping examples to learn from."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ginrummy.bots.evaluator import judge, reader
from ginrummy.bots.evaluator.habits import Habits, after_hand
from ginrummy.engine.solver import solve, unmelded
from training import hands as h
from training import learner
from training.compiled import quick
from training.expert import NUDGES
from training.sparring import ALWAYS, BY_WEIGHTS, expert_move, plain_move

MOVES_TRIED = 4
CHANCE_TO_LOOK_FURTHER = 0.45
EXPERT, PLAIN, MASTER = range(3)
NO_HABITS = Habits()


class Player(NamedTuple):
    kind: int
    weights: np.ndarray  # an expert's
    knock_turns: int
    points_a_draw: float  # a plain player's
    knock_limit: int


class Sparring(NamedTuple):
    """What every game is played with."""

    mind: learner.Mind
    expert: np.ndarray  # its weights for two seats
    chances: np.ndarray
    space: np.ndarray
    learner_kind: int  # the expert plays for the master until there is a judge


@njit
def _new_opponent(sparring):
    """Half are the expert. The others differ from it in every way that we could think of."""
    pick, weights = np.random.random(), sparring.expert.copy()
    if pick < 0.45:
        return Player(EXPERT, weights, BY_WEIGHTS, 0.0, 10)
    if pick < 0.53:
        return Player(sparring.learner_kind, weights, BY_WEIGHTS, 0.0, 10)
    if pick < 0.73:
        limit = 10 if np.random.random() < 0.75 else np.random.randint(8)
        return Player(PLAIN, weights, 0, float((0, 0, 1, 1, 3)[np.random.randint(5)]), limit)
    weights += (
        NUDGES * np.random.standard_normal(len(NUDGES)) * (0.0, 0.7, 1.5)[np.random.randint(3)]
    )
    timing = (0, 0, ALWAYS, ALWAYS, 3, 6, BY_WEIGHTS)[np.random.randint(7)]
    return Player(EXPERT, weights, timing, 0.0, 10)


@quick
def _set_rules(hand):
    """Return whether the upcard sets each hand's limit."""
    book = np.random.randint(40)
    h.set_rules(
        hand, 2, 10 if book < 24 else 9 if book < 30 else 0 if book < 33 else 10, 25, 25, True
    )
    if book == 29 or book == 28:
        hand[h.GIN], hand[h.UNDERCUT], hand[h.LAYOFFS] = 20, 20, False
    elif book == 23 or book == 22:
        hand[h.GIN], hand[h.UNDERCUT] = 20, 10
    elif book >= 36:
        most = 101 if book == 39 else 41
        hand[h.LIMIT], hand[h.GIN], hand[h.UNDERCUT] = (
            np.random.randint(11),
            np.random.randint(most),
            np.random.randint(most),
        )
        hand[h.LAYOFFS], hand[h.RESHUFFLE] = np.random.random() < 0.7, np.random.random() < 0.15
        hand[h.HAND_SIZE], hand[h.MAX_TURNS] = 7 if np.random.random() < 0.4 else 10, 60
    return 33 <= book < 36


@quick
def _move(hand, player, known_habits, sparring):
    if player.kind == MASTER:
        return learner.master_move(hand, known_habits, sparring.mind)
    if player.kind == PLAIN:
        return plain_move(hand, player.points_a_draw, player.knock_limit)
    return expert_move(hand, player.weights, player.knock_turns, sparring.space)


@quick
def _play_out(hand, own, opponent, known_habits, sparring):
    while hand[h.PHASE] != h.OVER:
        is_own = hand[h.TURN] == 0
        h.play(
            hand,
            _move(
                hand, own if is_own else opponent, known_habits if is_own else NO_HABITS, sparring
            ),
        )


@quick
def _look_ahead(hand, discards, own, opponent, known_habits, sparring):
    """What a position is worth, for the hand and for the game.

    The master plays `discards` more turns, and then takes its judge's word, which has far less
    noise than the end of the hand.
    """
    mind = sparring.mind
    while hand[h.PHASE] != h.OVER:
        is_own = hand[h.TURN] == 0
        if is_own and own.kind == MASTER and hand[h.PHASE] == h.DISCARD:
            known = learner.knowledge_of(hand, known_habits)
            if discards == 0 and learner.forced_move(hand, known) < 0:
                row = learner.best_row(mind, known)
                values, output = mind.values[row], mind.moves[row, 1]
                for_the_hand = float(values[output + judge.FOR_THE_HAND]) * judge.POINTS_A_UNIT
                return for_the_hand, float(
                    values[output + judge.FOR_THE_GAME]
                ) * judge.POINTS_A_UNIT
            discards = max(discards - 1, 0)
        player, habits = (own, known_habits) if is_own else (opponent, NO_HABITS)
        h.play(hand, _move(hand, player, habits, sparring))
    return float(h.margin(hand, 0)), float(h.game_points(hand, 0, sparring.chances))


@quick
def _read_cards(hand, known, rows, answers, count):
    """Add some of this moment's cards to the reader's examples. An answer of -1 is not asked."""
    theirs, ours = hand[h.HELD + 1], reader.in_reach(known)
    loose, cards, first = (
        unmelded(theirs, solve(theirs)[1]),
        ours | reader.unseen_cards(known),
        count,
    )
    if first + 52 > len(rows):
        return len(rows)
    for row in range(first, first + reader.describe_cards(known, rows[first:])):
        bit = cards & -cards
        cards ^= bit
        for output in range(4):
            answers[row, output] = -1
        if bit & ours:
            still_loose = unmelded(theirs | bit, solve(theirs | bit)[1])
            answers[row, reader.FITS] = still_loose & bit == 0
            answers[row, reader.GIVES_GIN] = still_loose & bit == 0 and still_loose.bit_count() <= 1
        else:
            answers[row, reader.HELD], answers[row, reader.LOOSE] = (
                theirs & bit != 0,
                loose & bit != 0,
            )
        count += 1
    return count


@njit
def _try_moves(hand, own, opponent, known_habits, sparring, rows, outputs, results):
    """Play out the likeliest moves and a random one, all on the true cards."""
    known, mind = learner.knowledge_of(hand, known_habits), sparring.mind
    cards = np.flatnonzero(known.held >> np.arange(52) & 1)
    wild = (
        cards[np.random.randint(len(cards))] if known.has_drawn and np.random.random() < 0.4 else -1
    )
    count = learner.weigh(mind, known, 1 << wild if wild >= 0 else 0)
    usual = -1 if own.kind == MASTER else _move(hand, own, known_habits, sparring)
    urges = np.zeros(count)
    for row in range(count):
        move = mind.moves[row, 0]
        is_wanted = move >= h.KNOCK or move in (wild, usual)
        urges[row] = (
            -1e9
            if move < 0
            else learner.value(mind, row) + np.random.normal(0, 0.08) + 100 * is_wanted
        )
    chosen = np.argsort(-urges)[: MOVES_TRIED if known.has_drawn else 2]
    moves = mind.moves[chosen, 0]
    rows[: len(chosen)], outputs[: len(chosen)] = mind.rows[chosen], mind.moves[chosen, 1]
    discards = np.random.geometric(1 - CHANCE_TO_LOOK_FURTHER) - 1 if own.kind == MASTER else 0
    for place in range(len(moves)):
        future = hand.copy()
        h.play(future, moves[place])
        worth = _look_ahead(future, discards, own, opponent, known_habits, sparring)
        results[place, 0], results[place, 1] = worth


@njit
def collect(sparring, card_rows, card_answers, rows, outputs, results):
    """Play games until the reader's arrays and the judge's are full. Either may be empty."""
    cards = moments = 0
    own, hand = (
        Player(sparring.learner_kind, sparring.expert, BY_WEIGHTS, 0.0, 10),
        np.zeros(h.SIZE, np.int64),
    )
    while cards < len(card_rows) or moments < len(rows):
        opponent, known_habits, dealer = _new_opponent(sparring), NO_HABITS, np.random.randint(2)
        upcard_sets_limit = _set_rules(hand)
        if (
            np.random.random() < 0.15
        ):  # a shorter game, so that the score matters with no habits known
            hand[h.NEED] = hand[h.NEED + 1] = np.random.randint(10, 100)
        while min(hand[h.NEED], hand[h.NEED + 1]) > 0 and known_habits.hands < 12:
            dealer = 1 - dealer
            h.deal(hand, dealer)
            if upcard_sets_limit:
                hand[h.LIMIT] = h.value_of(hand[h.TOP]) if hand[h.TOP] % 13 else 0
            while hand[h.PHASE] != h.OVER:
                if hand[h.TURN] == 1:
                    h.play(hand, _move(hand, opponent, NO_HABITS, sparring))
                    continue
                known = learner.knowledge_of(hand, known_habits)
                if cards < len(card_rows) and np.random.random() < 0.1:
                    cards = _read_cards(hand, known, card_rows, card_answers, cards)
                share = (
                    0.8
                    if learner.forced_move(hand, known) < 0
                    else 0.3
                    if known.has_drawn
                    else 0.06
                )
                if (
                    moments < len(rows)
                    and hand[h.PHASE] != h.STOCK_ONLY
                    and np.random.random() < share
                ):
                    _try_moves(
                        hand,
                        own,
                        opponent,
                        known_habits,
                        sparring,
                        rows[moments],
                        outputs[moments],
                        results[moments],
                    )
                    moments += 1
                h.play(hand, _move(hand, own, known_habits, sparring))
            won = int(h.margin(hand, 0))
            hand[h.NEED + (won < 0)] -= abs(won)
            known_habits = after_hand(known_habits, learner.hand_seen(hand, 1))


@njit
def win_rate(sparring, opponent, games):
    """Games to 100 under tournament rules, each played twice with the cards swapped."""
    own, hand = (
        Player(sparring.learner_kind, sparring.expert, BY_WEIGHTS, 0.0, 10),
        np.zeros(h.SIZE, np.int64),
    )
    first_seed, wins = np.random.randint(2**30), 0
    for game in range(games):
        np.random.seed(first_seed + game // 2)
        h.set_rules(hand, 2, 10, 25, 25, True)
        known_habits, dealer = NO_HABITS, game % 2
        while min(hand[h.NEED], hand[h.NEED + 1]) > 0:
            h.deal(hand, dealer)
            if game % 2:
                hand[h.HELD], hand[h.HELD + 1] = hand[h.HELD + 1], hand[h.HELD]
            _play_out(hand, own, opponent, known_habits, sparring)
            won = int(h.margin(hand, 0))
            hand[h.NEED + (won < 0)] -= abs(won)
            dealer = dealer if hand[h.KNOCKER] < 0 else 1 - dealer
            known_habits = after_hand(known_habits, learner.hand_seen(hand, 1))
        wins += hand[h.NEED] <= 0
    return wins / games


def empty_arrays(cards: int, moments: int) -> tuple[np.ndarray, ...]:
    """For `collect`. An output of -1 marks a place with no move."""
    return (
        np.zeros((cards, reader.INPUTS), np.float32),
        np.full((cards, reader.OUTPUTS), -1, np.float32),
        np.zeros((moments, MOVES_TRIED, judge.INPUTS), np.float32),
        np.full((moments, MOVES_TRIED), -1, np.int8),
        np.zeros((moments, MOVES_TRIED, 2), np.float32),
    )
