import random
from itertools import chain, combinations

import pytest

from ginrummy.engine import melds
from ginrummy.engine.cards import DECK, points
from ginrummy.engine.solver import cards_of, mask_of, meld_makers
from tests.harness.games import (
    cards,
    cases,
    meld_rich,
    reference_after_layoffs,
    reference_deadwood,
    reference_is_meld,
)

DEALS = pytest.mark.parametrize(
    "deal", [lambda d, n: d.sample(DECK, n), meld_rich], ids=["random", "rich"]
)


def assert_divides(hand, arrangement, layoffs=()):
    assert sorted(chain(*arrangement.melds, arrangement.deadwood, layoffs)) == sorted(hand)
    assert all(reference_is_meld(frozenset(meld)) for meld in arrangement.melds)
    assert points(arrangement.deadwood) == arrangement.deadwood_points


@cases("melds")
def test_worked_cases(case):
    assert melds.arrange(cards(case["cards"])).deadwood_points == case["deadwood_points"]


@DEALS
def test_the_solver_agrees_with_brute_force(deal):
    dice = random.Random(1)
    for _ in range(2000):
        hand = tuple(deal(dice, dice.choice((7, 8, 10, 11))))
        for best in (melds.arrange(hand), melds.arrange_for_knock(hand, None)):
            assert best.deadwood_points == reference_deadwood(frozenset(hand))
            assert_divides(hand, best)


@DEALS
def test_layoffs_agree_with_brute_force(deal):
    dice, laid_off = random.Random(2), 0
    for _ in range(1500):
        both = deal(dice, 20)
        shown, hand = melds.arrange(tuple(both[:10])).melds, tuple(both[10:])
        layoffs, kept = melds.lay_off(hand, shown)
        expected = reference_after_layoffs(frozenset(hand), frozenset(map(frozenset, shown)))
        assert kept.deadwood_points == expected
        assert_divides(hand, kept, layoffs)
        laid_off += bool(layoffs)
    assert laid_off > 100


def test_knock_cards_agree_with_brute_force():
    dice = random.Random(3)
    for _ in range(500):
        hand, limit = tuple(meld_rich(dice, 11)), dice.randint(0, 10)
        expected = [c for c in hand if reference_deadwood(frozenset(hand) - {c}) <= limit]
        assert melds.knock_cards(hand, limit) == expected


def test_is_meld_and_meld_makers_agree_with_the_definition():
    for three in combinations(DECK, 3):
        is_meld = reference_is_meld(frozenset(three))
        assert melds.is_meld(three) == is_meld
        assert (three[2] in cards_of(meld_makers(mask_of(three[:2])))) == is_meld
