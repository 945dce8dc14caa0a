"""The meld solver against OpenSpiel's, on the same hands: the same answers, and how fast."""

import random
from time import perf_counter

import pyspiel

from benchmarks import report
from ginrummy.engine.cards import DECK, RANKS
from ginrummy.engine.melds import least_deadwood

HANDS = 20_000


def run() -> None:
    report.heading("The solver, on ten cards")
    theirs = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
    dice = random.Random(1)

    def meld_rich() -> list[str]:
        low = dice.randrange(9)
        return dice.sample([card for card in DECK if card[0] in RANKS[low : low + 5]], 10)

    for kind, deal in (("Random", lambda: dice.sample(DECK, 10)), ("Meld-rich", meld_rich)):
        hands = [deal() for _ in range(HANDS)]
        as_numbers = [[theirs.card_int(c[0] + c[1].lower()) for c in hand] for hand in hands]
        our_times, their_times = [], []
        for _ in range(7):
            started = perf_counter()
            our_answers = list(map(least_deadwood, hands))
            our_times.append(perf_counter() - started)
            started = perf_counter()
            their_answers = list(map(theirs.min_deadwood, as_numbers))
            their_times.append(perf_counter() - started)
        if our_answers != their_answers:
            raise RuntimeError(f"The solvers disagree on {kind.lower()} hands.")
        ours, other = min(our_times) / HANDS * 1e6, min(their_times) / HANDS * 1e6
        report.figure(
            f"{kind} hands, all {HANDS} agree", f"{ours:.2f} µs, OpenSpiel {other:.2f} µs"
        )
        report.against("  our time / OpenSpiel's", ours / other, at_most=1)
