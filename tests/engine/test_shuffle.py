from ginrummy.engine import game as engine
from ginrummy.engine.cards import DECK
from ginrummy.engine.rules import make_rules
from ginrummy.engine.shuffle import commitment, cut_for_deal, shuffled
from tests.harness.games import CASES, cards, cases


@cases("shuffles")
def test_worked_cases(case):
    assert commitment(case["seed"]) == case["commitment"]
    order = shuffled(DECK, case["seed"], case["entropy"], case["hand_number"], 0)
    assert order == cards(case["order"])


def test_cards_are_dealt_in_blocks_from_the_dealers_left():
    case = CASES["shuffles"][0]
    game = engine.new_game(make_rules(), 2, case["seed"], first_dealer=0)
    hand, order = engine.start(game, ",")[0].hand, cards(case["order"])
    assert [set(held) for held in hand.cards] == [set(order[10:20]), set(order[:10])]
    assert (hand.discards, hand.stock) == (order[20:21], order[21:])


def test_any_seat_may_deal_first():
    assert {cut_for_deal(str(seed), ",,,", 4) for seed in range(40)} == {0, 1, 2, 3}
