"""Fitting the master's networks.

The reader learns from the opponent's true cards. The judge learns by policy iteration: each round
plays several moves of a position out on the same cards, and fits the differences between them.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor

import numpy as np

from ginrummy.bots.evaluator import judge
from ginrummy.bots.evaluator.network import Network, Networks
from training import examples, learner
from training import hands as h
from training.expert import TWO_SEATS, chances_for
from training.networks import fit, new_network
from training.sparring import BY_WEIGHTS, scratch_space

READER_CARDS = 12_000_000
MOMENTS_BY_ROUND = (400_000, 800_000, 1_200_000, 1_600_000, 2_000_000)
MOMENTS_A_TASK = 50_000
MOMENTS_KEPT = 5_000_000
BATCH = 1024
LEVEL_WEIGHT = 0.08  # how much a position's own worth counts, beside the differences of its moves
DOUBTERS = 3


def _sparring(weights: np.ndarray, chances: np.ndarray, reader: Network, judge: Network, kind: int):
    return examples.Sparring(
        learner.new_mind(reader, judge), weights, chances, scratch_space(), kind
    )


def _collect(terms: tuple, seed: int, cards: int, moments: int) -> tuple[np.ndarray, ...]:
    h.seed_dice(seed)
    arrays = examples.empty_arrays(cards, moments)
    examples.collect(_sparring(*terms), *arrays)
    return tuple(each.astype(np.float16) if each.dtype == np.float32 else each for each in arrays)


def _against_expert(terms: tuple, seed: int, games: int) -> float:
    h.seed_dice(seed)
    expert = examples.Player(examples.EXPERT, terms[0], BY_WEIGHTS, 0.0, 10)
    return examples.win_rate(_sparring(*terms), expert, games)


def _reader_batches(rows: np.ndarray, answers: np.ndarray, dice: np.random.Generator) -> Iterator:
    while True:
        picked = dice.integers(len(rows), size=2 * BATCH)
        wanted = answers[picked].astype(np.float32)
        yield (
            _widened(rows[picked]),
            lambda out, wanted=wanted: (1 / (1 + np.exp(-out)) - wanted) * (wanted >= 0),
        )


_WIDE = np.arange(2**16, dtype=np.uint16).view(np.float16).astype(np.float32)


def _widened(halves: np.ndarray) -> np.ndarray:
    """A look-up is quicker than numpy's own conversion."""
    return _WIDE.take(halves.view(np.uint16))


def _judge_batches(tasks: list[tuple], dice: np.random.Generator) -> Iterator:
    while True:
        parts = [
            (tasks[number], dice.integers(len(tasks[number][0]), size=BATCH // 4))
            for number in dice.integers(len(tasks), size=4)
        ]
        rows, outputs, results = (
            np.concatenate([task[n][picked] for task, picked in parts]) for n in range(3)
        )
        yield (
            _widened(rows).reshape(-1, judge.INPUTS),
            _judge_slope(outputs, _widened(results) / judge.POINTS_A_UNIT),
        )


def _judge_slope(outputs: np.ndarray, results: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    is_move = (outputs >= 0)[..., None].astype(np.float32)
    columns = np.maximum(outputs, 0).reshape(-1, 1) + np.arange(2)

    def slope_at(out: np.ndarray) -> np.ndarray:
        errors = (np.take_along_axis(out, columns, 1).reshape(results.shape) - results) * is_move
        shared = errors.sum(1, keepdims=True) / is_move.sum(1, keepdims=True)
        slope = np.zeros_like(out)
        np.put_along_axis(
            slope, columns, ((errors - (1 - LEVEL_WEIGHT) * shared) * is_move).reshape(-1, 2), 1
        )
        return slope

    return slope_at


def fit_networks(
    weights: np.ndarray, seed: int, pool: Executor, say: Callable[[str], None], effort: float = 1
) -> Networks:
    """The result depends on the seed, and not on how many processes the pool has."""
    dice = np.random.default_rng([seed, 99])
    h.seed_dice(seed)
    chances = chances_for(TWO_SEATS, weights)
    reader, judging = (
        new_network(learner.READER_SIZES, dice),
        new_network(learner.JUDGE_SIZES, dice),
    )

    def gather(kind: int, count: int, cards: int, moments: int) -> list[tuple]:
        terms = weights, chances, reader, judging, kind
        seeds = dice.integers(2**31, size=count).tolist()
        return [
            job.result()
            for job in [pool.submit(_collect, terms, each, cards, moments) for each in seeds]
        ]

    cards = int(READER_CARDS * effort)
    rows, answers, *_ = map(
        np.concatenate, zip(*gather(examples.EXPERT, 8, cards // 8, 0), strict=True)
    )
    reader = fit(reader, _reader_batches(rows, answers, dice), max(cards // 500, 1), 0.006)
    del rows, answers
    say("The reader is fitted.")

    tasks: list[tuple] = []
    size = max(int(MOMENTS_A_TASK * effort), 100)
    for number, moments in enumerate(MOMENTS_BY_ROUND):
        kind = examples.MASTER if number else examples.EXPERT
        tasks += [task[2:] for task in gather(kind, moments // MOMENTS_A_TASK, 0, size)]
        tasks = tasks[-MOMENTS_KEPT // MOMENTS_A_TASK :]
        steps = max(4 * len(tasks) * size // BATCH, int(5000 * effort))
        judging = fit(judging, _judge_batches(tasks, dice), steps, 0.002)
        terms, games = (
            (weights, chances, reader, judging, examples.MASTER),
            max(int(4000 * effort), 2),
        )
        rates = list(
            pool.map(
                _against_expert, [terms] * 2, dice.integers(2**31, size=2).tolist(), [games] * 2
            )
        )
        say(
            f"Round {number + 1} wins {np.mean(rates):.1%} of {2 * games} games against the expert."
        )

    halves = [
        [tasks[n] for n in dice.permutation(len(tasks))[: len(tasks) // 2]] for _ in range(DOUBTERS)
    ]
    doubters = (
        fit(new_network(learner.JUDGE_SIZES, dice), _judge_batches(half, dice), steps // 2, 0.003)
        for half in halves
    )
    return Networks(reader, judging, tuple(doubters))
