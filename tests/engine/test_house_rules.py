import pytest

from ginrummy import BOTS, Game, IllegalMove, Move
from ginrummy.bots import advise

GIN = ["AS", "2S", "3S", "4S", "KC", "KD", "KH", "7H", "8H", "QD"]
OTHER = ["4C", "4D", "5C", "5D", "JC", "JD", "JH", "8S", "9S", "TS"]


def after_gins(winners, **options):
    """Each is worth 43."""
    deals = [{"hands": [GIN, OTHER][:: -1 if seat else 1], "upcard": "9H"} for seat in winners]
    game = Game("hollywood", first_dealer=1, deals=deals, **options)
    for seat in winners:
        if game.turn != seat:
            game.play(Move("pass"))
        game.play(Move("draw_discard"))
        game.play(Move("knock", "QD"))
    return game


@pytest.mark.parametrize(
    ("winners", "columns"),
    [
        ([0, 0, 0, 1], [(129, 0), (86, 43), (43, 0)]),
        ([0, 0, 0, 1, 1], [(129, 0), (86, 86), (43, 43)]),
        ([0, 0, 0, 0, 1], [(129, 0), (129, 0), (86, 43)]),
    ],
)
def test_a_hollywood_win_goes_in_the_first_open_column(winners, columns):
    assert [column.totals for column in after_gins(winners).scores().columns] == columns


def test_bonuses_per_column():
    bonuses = {"game_bonus": 100, "box_bonus": 20, "bonuses_per_column": True}
    assert after_gins([0] * 5, **bonuses).scores().final_totals == (867, 0)
    scores = after_gins([0, 0, 0, 1, 0, 0], shutout_bonus=7, **bonuses).scores()
    assert scores.final_totals == (867 + 2 * 7, 43 + 20)
    assert [(each.game, each.box, each.shutout) for each in scores.end_bonuses] == [
        (300, 180, 14),
        (0, 20, 0),
    ]


def test_resigning_gives_up_the_open_columns():
    game = after_gins([1, 1, 1], game_bonus=100, bonuses_per_column=True)
    game.play(Move("resign"), 1)
    assert game.scores().final_totals == (200, 258 + 100)


@pytest.mark.parametrize(
    ("ties", "outcome", "totals"), [("undercut", "undercut", (0, 25)), ("no_score", "tie", (0, 0))]
)
def test_equal_deadwood(ties, outcome, totals):
    hands = [
        ["AS", "2S", "3S", "KC", "KD", "KH", "7H", "8H", "5C", "QD"],
        ["JC", "JD", "JH", "8S", "9S", "TS", "2D", "3D", "4D", "5H"],
    ]
    game = Game(first_dealer=1, deals=[{"hands": hands, "upcard": "9H"}], ties=ties)
    game.play(Move("draw_discard"))
    game.play(Move("knock", "QD"))
    result = game.view().last_hand
    assert (result.outcome, game.scores().totals, len(result.players)) == (outcome, totals, 2)
    assert (result.winner is None) == (game.view().dealer == 1) == (ties == "no_score")


def at_the_last_discard(card, **options):
    """9H would give seat 1 gin. Seat 0 holds 9H and 2C, and discards one of them last."""
    hands = [["9H", "2C", "5D", "7C", "9C", "JC", "JD", "8S", "TS", "4D"], GIN]
    game = Game(first_dealer=1, seed="last", deals=[{"hands": hands, "upcard": "3D"}], **options)
    game.play(Move("pass"))
    game.play(Move("pass"))
    while True:
        game.play(Move("draw_stock"))
        view = game.view(game.turn)
        game.play(Move("discard", card if view.stock_count == 2 else view.you.drawn))
        if view.stock_count == 2:
            return game


def test_the_last_discard_may_be_taken_only_to_knock():
    game = at_the_last_discard("9H", last_discard_knock=True)
    assert game.view(1).legal_moves == (Move("draw_discard"), Move("pass"))
    with pytest.raises(IllegalMove, match="stock is out"):
        game.play(Move("draw_stock"))
    game.play(Move("draw_discard"))
    assert {move.type for move in game.view(1).legal_moves} == {"knock"}
    with pytest.raises(IllegalMove, match="must knock"):
        game.play(Move("discard", "QD"))
    game.play(Move("knock", "QD"))
    assert game.view().last_hand.outcome == "gin"


def test_otherwise_the_hand_is_dead():
    passed = at_the_last_discard("9H", last_discard_knock=True)
    passed.play(Move("pass"))
    for game in (
        passed,
        at_the_last_discard("9H"),
        at_the_last_discard("2C", last_discard_knock=True),
    ):
        assert game.view().last_hand.outcome == "dead"


@pytest.mark.parametrize("level", BOTS)
def test_bots_take_a_last_discard_that_gives_gin(level):
    game = at_the_last_discard("9H", last_discard_knock=True)
    for _ in range(2):
        assert advise(game.view(1), game.events(1)).reasons
        game.play(BOTS[level](game.view(1), game.events(1)))
    assert game.view().last_hand.outcome == "gin"
