"""The CPU of the master, the review and the environment, each beside its baseline."""

import random
from statistics import median
from time import process_time

import numpy as np
import rlcard

import ginrummy
from benchmarks import report
from benchmarks.played import play
from ginrummy.features.review.judging import parts_of

STEPS = 3000


def our_steps() -> float:
    env, dice, started = ginrummy.env(), random.Random(1), process_time()
    env.reset(seed=1)
    for _ in range(STEPS):
        observation, _, is_over, *_ = env.last()
        if is_over:
            env.reset()
            observation = env.last()[0]
        env.step(dice.choice(np.flatnonzero(observation["action_mask"])))
    return process_time() - started


def rlcard_steps() -> float:
    env, dice, started = rlcard.make("gin-rummy", {"seed": 1}), random.Random(1), process_time()
    state, _ = env.reset()
    for _ in range(STEPS):
        if env.is_over():
            state, _ = env.reset()
        state, _ = env.step(dice.choice(list(state["legal_actions"])))
    return process_time() - started


def run() -> None:
    report.heading("The master, the review and the environment")
    games = [play(("master", "expert"), f"cost-{number}") for number in range(20)]
    master, expert = (
        median(s for game in games for s in game.turn_seconds[seat]) for seat in (0, 1)
    )
    report.against(
        f"A master's turn ({master * 1e3:.1f} ms) / an expert's", master / expert, at_most=150
    )

    playing = reviewing = 0.0
    for number in range(20):
        game = play(("master", "master"), f"review-{number}")
        started = process_time()
        list(parts_of(game.record))
        reviewing += process_time() - started
        playing += sum(map(sum, game.turn_seconds))
    label = f"A review ({reviewing / 20:.2f} s) / two masters playing that game"
    report.against(label, reviewing / playing, at_most=2)

    ratio = median(rlcard_steps() / our_steps() for _ in range(5))
    report.against("Steps a second of the environment / of RLCard's gin-rummy", ratio, at_least=3)
