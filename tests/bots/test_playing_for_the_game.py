import random

import pytest

from ginrummy import BOTS, Game
from ginrummy.bots.chances import Score
from ginrummy.bots.evaluator.judge import LEAST_BLAMED, Judge
from ginrummy.bots.evaluator.stakes import needs_at
from ginrummy.engine import scoring
from ginrummy.engine.moves import DISCARD, DRAW_DISCARD, DRAW_STOCK, KNOCK, PASS
from ginrummy.engine.rules import make_rules
from ginrummy.engine.state import Deal, HandResult, ShownHand
from tests.harness.games import cards
from tests.harness.positions import Position

OTHERS = (
    "2D 4D 6D 8H TS QS 7S 5C 9C KC",
    "3D 5D 7D 9D TH QH 8S 6S 8C QC",
    "AD 3H 8D TD KH 9H 9S TC 6C 4C",
)
ONE_LEFT, TWO_LEFT = "2S 3S 4S 5H 6H 7H JC JD JH AH", "2S 3S 4S 5H 6H 7H JC JD JH 2C"
ONE_COLUMN_EACH = [(110, 99), (99, 110), (95, 95)]


def dealt(preset, score, hand, upcard="QD", **options):
    hands = tuple(map(cards, (hand, *OTHERS[: len(score[0]) - 1])))
    return Position.dealt(preset, score, [Deal(hands, upcard, ("KS",))], **options)


def after_the_first_draw(preset, score, hand, **options):
    return dealt(preset, score, hand, **options).after(*[PASS] * len(score[0]), DRAW_STOCK)


def choices(position):
    return {position.choice_of("expert"), position.choice_of("master"), position.hint.move}


@pytest.mark.parametrize(
    ("preset", "score", "hand", "options"),
    [
        ("hollywood", ONE_COLUMN_EACH, ONE_LEFT, {}),
        ("hollywood", [(110, 20), (90, 0), (40, 0)], ONE_LEFT, {}),
        ("classic", [(82, 21)], TWO_LEFT, {}),
        ("classic", [(990, 700)], TWO_LEFT, {"target_score": 1000}),
        ("championship", [(40, 90, 85)], ONE_LEFT, {}),
        ("championship", [(95, 90, 85, 99)], TWO_LEFT, {}),
    ],
)
def test_a_knock_that_wins_the_game_is_made(preset, score, hand, options):
    position = after_the_first_draw(preset, score, hand, **options)
    assert choices(position) == {KNOCK["KS"]}
    assert position.hint.reasons[-1].code == "reason.wins_the_game"
    if len(score[0]) == 2:
        assert (
            Judge.of(position.view, position.events).loss_of(DISCARD["KS"]).points >= LEAST_BLAMED
        )


def test_the_upcard_that_allows_such_a_knock_is_taken():
    position = dealt("classic", [(95, 95)], "2S 3S 4S 5H 6H 7H JC JD JH KD", upcard="AC")
    assert choices(position) == {DRAW_DISCARD}
    assert "You need only 5 points to win the game." in map(str, position.hint.reasons)
    assert choices(position.after(DRAW_DISCARD)) == {KNOCK["KD"]}
    assert Judge.of(position.view, position.events).loss_of(PASS).points >= LEAST_BLAMED


@pytest.mark.parametrize("score", [[(0, 0)] * 3, [(110, 0), (105, 0), (95, 0)]])
def test_no_knock_is_said_to_win_a_game_that_is_far_off_or_decided(score):
    reasons = after_the_first_draw("hollywood", score, ONE_LEFT).hint.reasons
    assert "reason.wins_the_game" not in [reason.code for reason in reasons]


def test_a_hint_counts_the_opponents_own_turns():
    first = after_the_first_draw("classic", [(95, 95)], ONE_LEFT)
    assert "They have not had a turn yet, so they probably hold much more." in map(
        str, first.hint.reasons
    )
    second = dealt("classic", [(95, 95)], ONE_LEFT).after(
        PASS, DRAW_DISCARD, DISCARD["KC"], DRAW_STOCK
    )
    assert "They have had 1 turn, so they probably hold much more." in map(str, second.hint.reasons)


def test_the_networks_are_told_the_score_that_decides():
    def needs(preset, columns, **options):
        return needs_at(Score(make_rules(preset, **options), tuple(columns)), 0, doubled=False)

    assert needs("classic", [(82, 21)]) == (18, 79)
    assert needs("hollywood", [(110, 99), (99, 110), (80, 40)]) == (20, 60)
    need, theirs = needs("classic", [(990, 800)], target_score=1000)
    assert need < 15 < 70 < theirs


def scored(sheet, rules, points):
    shown = tuple(ShownHand(seat, (), (), (), 0, each) for seat, each in enumerate(points))
    return scoring.enter(
        sheet, rules, HandResult(1, 0, "knock", 0, points.index(max(points)), shown)
    )


def test_the_score_moves_as_the_engines_sheet_does():
    dice, rules = random.Random(1), make_rules("hollywood")
    for _ in range(200):
        sheet, score = scoring.blank_sheet(rules, 2), Score(rules, ((0, 0),) * 3)
        while (winner := scoring.winner_on_points(sheet)) is None:
            points = dice.sample([0, dice.randint(1, 70)], 2)
            sheet, score = scored(sheet, rules, points), score.after(points)
            assert score.columns == tuple(column.totals for column in sheet.columns)
        assert score.chances()[winner] == 1


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("target", [1, 100, 1000])
def test_chances_add_up_and_follow_the_score(seats, target):
    dice, rules = random.Random(seats), make_rules("championship", seats, target_score=target)
    for _ in range(50):
        score = Score(rules, (tuple(dice.randrange(target) for _ in range(seats)),))
        before, after = score.chances(), score.after([20] + [0] * (seats - 1)).chances()
        assert sum(before) == pytest.approx(1)
        assert after[0] > before[0] if seats == 2 else after[0] < before[0]


def test_a_lead_counts_for_more_when_few_hands_are_left():
    score = Score(make_rules(target_score=1000), ((60, 0),))
    assert score.chances(1)[0] > 0.9 > score.chances(5)[0] > score.chances()[0] > 0.5


def test_two_easy_bots_do_not_pass_cards_round():
    for seed in range(150):
        game, turns = Game(seed=str(seed), max_hands=1), 0
        while (seat := game.turn) is not None:
            game.play(move := BOTS["easy"](game.view(seat), []))
            turns += move.type == "discard"
        assert turns < 80, seed
