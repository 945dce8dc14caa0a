import pytest

from ginrummy.engine import game as engine
from ginrummy.engine.errors import IllegalMove
from ginrummy.engine.legality import legal_moves
from ginrummy.engine.moves import DISCARD, DRAW_DISCARD, DRAW_STOCK, KNOCK, PASS, RESIGN, Move
from ginrummy.engine.shuffle import shuffled
from tests.harness.games import cards, dealt

GOOD, POOR = "AS 2S 3S KC KD KH 7H 8H 9H 5D", "2C 4C 6C 8C TC QC 3H 5H 9D JH"
THIRD = "AC 3C 5C 7C 9C JC 2D 4D 6D 8D"


def after(game, *moves):
    for move in moves:
        game, _ = engine.apply(game, game.turn, move)
    return game


def refusal(game, move, seat=None):
    with pytest.raises(IllegalMove) as caught:
        engine.apply(game, game.turn if seat is None else seat, move)
    return caught.value.code


def burn_stock(game, down_to):
    while len(game.hand.stock) > down_to:
        game = after(game, DRAW_STOCK, DISCARD[game.hand.stock[0]])
    return game


def test_the_upcard_is_offered_once_round_the_table():
    game = dealt(GOOD, POOR, THIRD, upcard="QH")
    assert refusal(game, DRAW_STOCK) == "wrong_phase"
    assert [after(game, *[PASS] * n).turn for n in range(4)] == [0, 1, 2, 0]
    game = after(game, PASS, PASS, PASS)
    assert legal_moves(game, 0) == (DRAW_STOCK,)
    assert legal_moves(after(game, DRAW_STOCK, DISCARD["5D"]), 1) == (DRAW_STOCK, DRAW_DISCARD)


def test_a_card_taken_from_the_pile_stays_for_the_turn():
    game = after(dealt(GOOD, POOR, upcard="QH"), DRAW_DISCARD)
    assert refusal(game, DISCARD["QH"]) == refusal(game, KNOCK["QH"]) == "cannot_discard_drawn_card"


@pytest.mark.parametrize(
    ("melds", "code"),
    [
        (["AS 2S 3S", "AS 2S 3S"], "invalid_melds"),
        (["AS 2S"], "invalid_melds"),
        (["AS 2S 5D"], "invalid_melds"),
        ([""], "invalid_melds"),
        (["KC KD KH KS"], "invalid_melds"),
        (["KC KD KH"], "deadwood_too_high"),
        ([], "deadwood_too_high"),
    ],
)
def test_declared_melds_are_checked(melds, code):
    game = after(dealt(GOOD, POOR, upcard="QH", stock="KS"), PASS, PASS, DRAW_STOCK)
    assert refusal(game, Move("knock", "KS", tuple(map(cards, melds)))) == code


def test_the_hand_dies_at_two_cards_but_the_last_drawer_may_knock():
    game = burn_stock(after(dealt(GOOD, POOR, upcard="QH"), PASS, PASS), 3)
    last = game.hand.stock[0]
    dead = after(game, DRAW_STOCK, DISCARD[last])
    assert (dead.last_hand.outcome, dead.sheet.totals) == ("dead", (0, 0))
    assert (dead.hand.number, dead.hand.dealer) == (2, 1)
    assert after(game, DRAW_STOCK, KNOCK[last]).last_hand.winner == 0


def test_a_reshuffle_keeps_the_top_discard_and_follows_the_seed():
    game = burn_stock(after(dealt(GOOD, POOR, upcard="QH", reshuffle=True), PASS, PASS), 3)
    last, *rest = game.hand.stock
    hand = after(game, DRAW_STOCK, DISCARD[last]).hand
    assert hand.discards == (last,)
    assert hand.stock == shuffled([*rest, *game.hand.discards], "seed", ",", 1, 1)


def test_passing_discards_around_ends_at_max_turns():
    game = dealt(GOOD, POOR, upcard="QH", max_turns=10)
    for _ in range(10):
        assert game.last_hand is None
        game = after(game, DRAW_DISCARD)
        game = after(game, legal_moves(game, game.turn)[0])
    assert game.last_hand.outcome == "dead"


def test_resigning_at_three_kills_the_hand_and_at_two_ends_the_game():
    game, facts = engine.apply(dealt(GOOD, POOR, THIRD, upcard="QH"), 2, RESIGN)
    assert [fact.type for fact in facts] == ["player_resigned", "hand_ended", "deal"]
    assert (game.last_hand.outcome, game.hand.dealer, game.turn) == ("dead", 0, 1)
    assert refusal(game, RESIGN, seat=2) == "not_your_turn"
    game, _ = engine.apply(game, 0, RESIGN)
    assert (game.ending.winner, game.ending.reason) == (1, "resignation")
    assert refusal(game, RESIGN, seat=1) == "game_finished"


def test_among_equal_undercutters_the_first_clockwise_wins():
    hands = "3C 3D 3H 6C 6D 6S JC JD JS 2C", GOOD, "4C 4D 4H TC TD TS 8C 8D 8S 2D"
    game = dealt(*hands, upcard="QH", stock="QS QD")
    game = after(game, PASS, PASS, PASS, DRAW_STOCK, DISCARD["QS"], DRAW_STOCK, KNOCK["QD"])
    assert (game.last_hand.winner, game.sheet.totals) == (2, (0, 23, 0))
