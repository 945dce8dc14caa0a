from collections import Counter

import pytest

from ginrummy import Game, bots
from ginrummy.bots.evaluator.judge import Judge
from ginrummy.bots.evaluator.opinions import opinion_of
from ginrummy.bots.reasons import explain
from ginrummy.engine import game as engine
from ginrummy.engine.events import Discarded, DrewDiscard
from ginrummy.engine.moves import DISCARD, DRAW_DISCARD, DRAW_STOCK, PASS
from ginrummy.engine.view import view_for
from tests.harness.facts import Facts
from tests.harness.games import dealt

OTHER = "AC 3C 5C 7C 9C 2H 4H 6H TH JS"


def view_after_drawing(hand, draw, **options):
    game = dealt(hand, OTHER, upcard="QH", stock=draw, **options)
    for move in (PASS, PASS, DRAW_STOCK):
        game, _ = engine.apply(game, game.turn, move)
    return view_for(game, 0)


def hint_after_drawing(hand, draw, turns_played=0, **options):
    events = [Discarded(n % 2, "QH") for n in range(turns_played)]
    return bots.advise(view_after_drawing(hand, draw, **options), events)


def text(reasons):
    return " ".join(map(str, reasons))


def test_a_draw_worth_keeping_is_named_with_its_unseen_cards():
    view = view_after_drawing("AS 2S 3S KC KD KH 7D 8D 4C 9S", "JC")
    assert bots.advise(view, []).move == DISCARD["JC"]
    reasons = text(explain(view, [], DISCARD["4C"], DISCARD["8D"]))
    assert reasons.startswith("Discard 4C rather than 8D.")
    assert "Keep 7D 8D: two unseen cards (6D 9D) complete the run." in reasons


def test_what_the_opponent_took_is_the_evidence():
    view = view_after_drawing("AS 2S 3S KC KD KH 6D 4D 4C 9S", "JC")
    events = [DrewDiscard(1, "9D"), DrewDiscard(1, "9H")]
    assert "They took 9D 9H, so 9S may" in text(explain(view, events, DISCARD["JC"], DISCARD["9S"]))


def test_an_upcard_that_melds_is_taken():
    game = dealt("AS 2S 3S KC KD KH 7D 8D 4C 9S", OTHER, upcard="9D")
    reasons = bots.advise(view_for(game, 0), []).reasons
    assert text(reasons) == (
        "Take 9D rather than pass. It melds with 7D 8D. It cuts your deadwood from 28 to 4. "
        "Then four unseen cards (6D TD 4S KS) give you gin."
    )


def test_the_first_upcard_is_taken_when_it_only_partly_fits():
    game = dealt("AS 2S 3S KC QD 9H 7D 4D 4C 9S", OTHER, upcard="3D")
    assert "The first upcard is free" in text(bots.advise(view_for(game, 0), []).reasons)


def test_with_the_same_hand_the_expert_knocks_early_and_waits_late():
    hand = "AS 2S 3S KC KD KH KS 2D AH 2C"
    view, late = view_after_drawing(hand, "JC"), [Discarded(n % 2, "QH") for n in range(18)]
    knock, wait = (bots.BOTS["expert"](view, events) for events in ([], late))
    assert text(explain(view, [], knock, wait)).startswith("Knock with JC, leaving 5 deadwood")
    assert "play on, rather than knock with 5" in text(explain(view, late, wait, knock))


def test_big_gin_is_chosen_only_when_it_pays():
    hand = "AS 2S 3S 4S KC KD KH 7H 8H 9H"
    assert hint_after_drawing(hand, "KS", big_gin_bonus=31).move.type == "big_gin"
    assert hint_after_drawing(hand, "KS", big_gin_bonus=5).move.type == "knock"


def test_many_gin_cards_are_a_reason_to_wait_even_early():
    hint = hint_after_drawing("3S 4S 5S 7H 8H 9H 8D 9D TD 2C", "KC", turns_played=6)
    assert hint.move.type == "discard"
    assert "six unseen cards (7D JD 6H TH 2S 6S) give you gin" in text(hint.reasons)


def test_a_card_that_is_taken_for_a_gin_card_is_said_to_be():
    game = dealt("AS 2S 3S 4S KC KD KH KS 7D QC", OTHER, upcard="8D")
    reasons = text(explain(view_for(game, 0), [], DRAW_DISCARD, PASS))
    assert reasons.count("Then two unseen cards (6D 9D) give you gin.") == 1
    assert "Keep" not in reasons


@pytest.mark.parametrize(
    ("hand", "card", "other", "says"),
    [
        ("AS 2S 3S KC KD KH 7D 8D 4C 9S", "9S", "7D", "Keep 7D 8D"),
        ("AS 2S 3S KC KD KH 7D 2D 4C 9S", "JC", "2D", "Without JC you have 22 deadwood"),
    ],
)
def test_an_open_run_or_much_deadwood_is_named_first(hand, card, other, says):
    view = view_after_drawing(hand, "JC")
    opinion = opinion_of(
        Judge.of(view, []).evaluation, DISCARD[card], DISCARD[other], is_close=False
    )
    assert str(explain(view, [], DISCARD[card], DISCARD[other], opinion)[1]).startswith(says)


@pytest.fixture(scope="module")
def hints():
    found = []
    for seed in range(12):
        game = Game(
            "tournament" if seed % 3 else "straight",
            seed=str(seed),
            max_hands=4,
            max_turns=200 if seed % 2 else 12,
        )
        while (seat := game.turn) is not None:
            view, events = game.view(seat), game.events(seat)
            found.append((view, events, advice := bots.advise(view, events)))
            game.play(advice.move)
    return found


def test_the_evidence_is_true(hints):
    for view, events, advice in hints:
        facts = Facts(view, events, advice.move)
        assert [reason for reason in advice.reasons if not facts.are_true(reason)] == []


def test_no_draw_is_promised_when_no_turn_is_left(hints):
    last = [
        advice
        for view, events, advice in hints
        if advice.move.type == "discard"
        and (
            view.stock_count <= 3
            or sum(e.type == "discarded" for e in events) >= view.rules.max_turns - 2
        )
    ]
    assert len(last) > 5
    assert not [advice for advice in last if "unseen" in text(advice.reasons)]


def test_discard_hints_name_a_runner_up_and_vary(hints):
    discards = [
        advice.reasons for _, _, advice in hints if advice.reasons[0].code == "reason.discard"
    ]
    assert all(lead.params["card"] != lead.params["other"] for lead, *_ in discards)
    deciding = Counter(reasons[1].code for reasons in discards)
    print(deciding)
    assert max(deciding.values()) < len(discards) / 2
    assert deciding["reason.close_call"] < len(discards) / 10
