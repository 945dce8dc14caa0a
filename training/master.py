"""Fitting the master's networks.

The reader learns from the opponent's true cards. The judge learns from several moves of one
position, tried on the same cards. At first the expert plays them to the end of the hand. Then, in
each round, the master plays them a turn or two on, and its last judge values what they led to.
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
MOMENTS_A_TASK = 50_000
FIRST_TASKS = 8
TASKS_BY_ROUND = (2, 2, 2, 2, 4, 4, 4, 6, 6, 8)
ROUNDS_KEPT = 3
BATCH = 1024
# How much a position's own worth counts, beside the differences between its moves.
FIRST_LEVEL_WEIGHT, LEVEL_WEIGHT = 0.08, 0.3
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


def _judge_batches(tasks: list[tuple], dice: np.random.Generator, level_weight: float) -> Iterator:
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
            _judge_slope(outputs, _widened(results) / judge.POINTS_A_UNIT, level_weight),
        )


def _judge_slope(
    outputs: np.ndarray, results: np.ndarray, level_weight: float
) -> Callable[[np.ndarray], np.ndarray]:
    is_move = (outputs >= 0)[..., None].astype(np.float32)
    columns = np.maximum(outputs, 0).reshape(-1, 1) + np.arange(2)

    def slope_at(out: np.ndarray) -> np.ndarray:
        errors = (np.take_along_axis(out, columns, 1).reshape(results.shape) - results) * is_move
        shared = errors.sum(1, keepdims=True) / is_move.sum(1, keepdims=True)
        slope = np.zeros_like(out)
        np.put_along_axis(
            slope, columns, ((errors - (1 - level_weight) * shared) * is_move).reshape(-1, 2), 1
        )
        return slope

    return slope_at


class Course:
    """The result depends on the seed, and not on how many processes the pool has."""

    def __init__(self, weights: np.ndarray, seed: int, pool: Executor, effort: float = 1) -> None:
        self._seed, self._pool, self._effort = seed, pool, effort
        self._dice = np.random.default_rng([seed, 99])
        h.seed_dice(seed)
        self._expert = weights, chances_for(TWO_SEATS, weights)
        self.reader = new_network(learner.READER_SIZES, self._dice)
        self.judge = new_network(learner.JUDGE_SIZES, self._dice)
        self._rounds: list[list[tuple]] = []

    def learn_to_read(self) -> None:
        cards = int(READER_CARDS * self._effort)
        tasks = self._gather(examples.EXPERT, 8, cards // 8, 0)
        rows, answers, *_ = map(np.concatenate, zip(*tasks, strict=True))
        batches = _reader_batches(rows, answers, self._dice)
        self.reader = fit(self.reader, batches, max(cards // 500, 1), 0.006)

    def learn_from_the_expert(self) -> None:
        tasks = self._moments(examples.EXPERT, FIRST_TASKS)
        batches = _judge_batches(tasks, self._dice, FIRST_LEVEL_WEIGHT)
        self.judge = fit(self.judge, batches, self._steps(5000), 0.002)

    def practise(self, number: int, task_count: int) -> None:
        self._dice = np.random.default_rng([self._seed, 100 + number])
        self._rounds = [*self._rounds, self._moments(examples.MASTER, task_count)][-ROUNDS_KEPT:]
        batches = _judge_batches(self._tasks(), self._dice, LEVEL_WEIGHT)
        self.judge = fit(self.judge, batches, self._steps(1000 + 500 * task_count), 0.002)

    def win_rate(self) -> float:
        """Against the expert. It is only a sign of progress, so it leaves the dice alone."""
        terms, games = (*self._expert, self.reader, self.judge, examples.MASTER), self._steps(3000)
        return np.mean(list(self._pool.map(_against_expert, [terms] * 2, (1, 2), [games] * 2)))

    def networks(self) -> Networks:
        """Each doubter learns from half of the examples. Their spread is the judge's error."""
        tasks, doubters = self._tasks(), []
        for _ in range(DOUBTERS):
            half = [tasks[n] for n in self._dice.permutation(len(tasks))[: len(tasks) // 2]]
            blank = new_network(learner.JUDGE_SIZES, self._dice)
            batches = _judge_batches(half, self._dice, LEVEL_WEIGHT)
            doubters.append(fit(blank, batches, self._steps(3000), 0.003))
        return Networks(self.reader, self.judge, tuple(doubters))

    def _steps(self, count: int) -> int:
        return max(int(count * self._effort), 2)

    def _tasks(self) -> list[tuple]:
        return [task for tasks in self._rounds for task in tasks]

    def _moments(self, kind: int, count: int) -> list[tuple]:
        size = max(int(MOMENTS_A_TASK * self._effort), 100)
        return [task[2:] for task in self._gather(kind, count, 0, size)]

    def _gather(self, kind: int, count: int, cards: int, moments: int) -> list[tuple]:
        terms = *self._expert, self.reader, self.judge, kind
        seeds = self._dice.integers(2**31, size=count).tolist()
        jobs = [self._pool.submit(_collect, terms, each, cards, moments) for each in seeds]
        return [job.result() for job in jobs]


def fit_networks(
    weights: np.ndarray, seed: int, pool: Executor, say: Callable[[str], None], effort: float = 1
) -> Networks:
    course = Course(weights, seed, pool, effort)
    course.learn_to_read()
    say("The reader is fitted.")
    course.learn_from_the_expert()
    for number, task_count in enumerate(TASKS_BY_ROUND):
        course.practise(number, task_count)
        say(f"Round {number + 1} of {len(TASKS_BY_ROUND)} is played.")
    say(f"The master wins {course.win_rate():.1%} of its games against the expert.")
    return course.networks()
