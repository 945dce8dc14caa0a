from ginrummy.engine import endings
from ginrummy.engine import game as engine
from ginrummy.engine.rules import make_rules
from ginrummy.engine.scoring import scores
from ginrummy.engine.state import HandResult, ShownHand
from tests.harness.games import cases


def after_hands(hands, preset=None, seats=2, **options):
    """`hands` holds each hand's winner and its points by seat."""
    rules = make_rules(preset, seats, **options)
    game, _ = engine.start(engine.new_game(rules, seats, "seed", 0), "")
    for winner, points in hands:
        assert game.ending is None
        shown = tuple(ShownHand(seat, (), (), (), 0, points[seat]) for seat in game.active_seats)
        result = HandResult(game.hand.number, game.hand.dealer, "knock", winner, winner, shown)
        game, _ = endings.end_hand(game, result)
    return game


@cases("house_rule_games")
def test_worked_games(case):
    hands = [
        (h["seat"], [h["points"] * (s == h["seat"]) for s in (0, 1)]) for h in case["hands_won"]
    ]
    sheet = scores(after_hands(hands, **case["rules"]), [])
    found = {
        "winner": sheet.winner,
        "totals": [*sheet.totals],
        "final_totals": [*sheet.final_totals],
    }
    if sheet.columns:
        found["columns"] = [list(column.totals) for column in sheet.columns]
    assert found == case["expect"]


def test_end_bonuses_do_not_count_toward_the_target_or_change_the_winner():
    game = after_hands([(1, [0, 1])] * 3 + [(0, [100, 0])], box_bonus=100)
    assert (game.ending.winner, scores(game, []).final_totals) == (0, (200, 303))


def test_after_max_hands_the_best_total_wins_and_a_tie_has_no_winner():
    assert after_hands([(0, [5, 0]), (1, [0, 9])], max_hands=2).ending.winner == 1
    assert after_hands([(0, [5, 0]), (1, [0, 5])], max_hands=2).ending.winner is None
    assert after_hands([(2, [5, 9, 0])], seats=3, max_hands=1).ending.winner == 2


def test_an_eliminated_seat_is_dealt_out_and_the_last_one_standing_wins():
    game = after_hands([(0, [0, 100, 7])], seats=3)
    assert game.standings == ("active", "eliminated", "active")
    assert (game.hand.dealer, [len(held) for held in game.hand.cards]) == (2, [10, 0, 10])
    game = after_hands([(0, [0, 100, 7]), (2, [100, 0, 0])], seats=3)
    assert (game.ending.winner, game.ending.reason) == (2, "last_standing")


def test_who_deals_next():
    def dealers(rule):
        hands = [[(0, [1, 0])], [(1, [0, 1])]]
        return [after_hands(hand, next_dealer=rule).hand.dealer for hand in hands]

    assert [dealers(rule) for rule in ("rotate", "winner", "loser")] == [[1, 1], [0, 1], [1, 0]]
