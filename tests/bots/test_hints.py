from ginrummy import bots
from ginrummy.engine import game as engine
from ginrummy.engine.events import Discarded
from ginrummy.engine.moves import DRAW_STOCK, PASS
from ginrummy.engine.view import view_for
from tests.harness.games import dealt

OTHER = "AC 3C 5C 7C 9C 2H 4H 6H TH JS"


def hint_after_drawing(hand, draw, turns_played=0, **options):
    game = dealt(hand, OTHER, upcard="QH", stock=draw, **options)
    for move in (PASS, PASS, DRAW_STOCK):
        game, _ = engine.apply(game, game.turn, move)
    return bots.hint(view_for(game, 0), [Discarded(n % 2, "QH") for n in range(turns_played)])


def test_a_draw_worth_keeping_is_named_with_its_unseen_cards():
    hint = hint_after_drawing("AS 2S 3S KC KD KH 7D 8D 4C 9S", "JC")
    assert hint.reason.startswith("Discard JC")
    assert "Keep 7D 8D: two unseen cards (6D 9D) complete the run." in hint.reason


def test_an_upcard_that_melds_is_taken():
    game = dealt("AS 2S 3S KC KD KH 7D 8D 4C 9S", OTHER, upcard="9D")
    assert bots.hint(view_for(game, 0), []).reason == "Take 9D: it melds with 7D 8D."


def test_the_first_upcard_is_taken_when_it_only_partly_fits():
    game = dealt("AS 2S 3S KC QD 9H 7D 4D 4C 9S", OTHER, upcard="3D")
    assert "The first upcard is free" in bots.hint(view_for(game, 0), []).reason


def test_the_same_hand_knocks_early_and_waits_late():
    hand = "AS 2S 3S KC KD KH 7H 8H 9H 5D"
    early, late = hint_after_drawing(hand, "JC"), hint_after_drawing(hand, "JC", turns_played=18)
    assert early.reason.startswith("Knock with JC, leaving 5 deadwood")
    assert late.reason.startswith("Do not knock yet")


def test_big_gin_is_chosen_only_when_it_pays():
    hand = "AS 2S 3S 4S KC KD KH 7H 8H 9H"
    assert hint_after_drawing(hand, "KS", big_gin_bonus=31).move.type == "big_gin"
    assert hint_after_drawing(hand, "KS", big_gin_bonus=5).move.type == "knock"


def test_many_gin_cards_are_a_reason_to_wait_even_early():
    hint = hint_after_drawing("3S 4S 5S 7H 8H 9H 8D 9D TD 2C", "KC", turns_played=6)
    assert hint.reason.startswith("Do not knock yet: six unseen cards would give you gin")
