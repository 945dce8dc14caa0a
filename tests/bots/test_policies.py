import random
from itertools import chain

import pytest
from msgspec.structs import replace

from ginrummy import bots
from ginrummy.engine.cards import in_order
from ginrummy.engine.events import DrewDiscard, SecretDeal, SecretDraw
from ginrummy.engine.view import event_for, view_for
from ginrummy.messages import LANGUAGES
from ginrummy.toolkit.arena import Contest, Round, play_round, win_rate
from tests.harness.games import TABLES, cards_named_in, random_game, random_options

# The master takes ten times as long, and has the same tests in its own file.
QUICK_BOTS = {name: policy for name, policy in bots.BOTS.items() if name != "master"}


def positions(preset, seats, games):
    for seed in range(games):
        log = []
        options = (
            random_options(random.Random(f"{preset}{seed}"), seats) if seed else {"max_hands": 2}
        )
        for game, facts in random_game(seed, preset, seats, resigning=0.002, **options):
            log = facts[-1:] if isinstance(facts[-1], SecretDeal) else log + facts
            if game.turn is not None:
                yield game, log


def sight(game, log):
    return view_for(game, game.turn), [event_for(fact, game.turn) for fact in log]


@pytest.mark.parametrize("games", [2, pytest.param(4, marks=pytest.mark.large_sample)])
@pytest.mark.parametrize(("preset", "seats"), TABLES)
def test_bots_and_hints_give_only_legal_moves(preset, seats, games):
    for game, log in positions(preset, seats, games):
        view, events = sight(game, log)
        moves = {name: policy(view, events) for name, policy in QUICK_BOTS.items()}
        assert set(moves.values()) <= set(view.legal_moves)
        hint = bots.advise(view, events)
        assert hint.move == (bots.BOTS["master"](view, events) if seats == 2 else moves["expert"])
        for language in LANGUAGES:
            reason = " ".join(each.text(language) for each in hint.reasons)
            assert reason.endswith(".")
            assert {hint.move.card} - {None} <= cards_named_in(reason)


@pytest.mark.parametrize("seats", [2, 4])
def test_rearranging_hidden_cards_changes_no_move_or_hint(seats):
    dice, rearranged = random.Random(5), 0
    for game, log in positions("championship", seats, 4):
        me, hand = game.turn, game.hand
        seen_taken = {fact.card for fact in log if isinstance(fact, DrewDiscard)}
        hidden = sorted(set(chain(*hand.cards, hand.stock)) - set(hand.cards[me]) - seen_taken)
        swap = dict(zip(hidden, dice.sample(hidden, len(hidden)), strict=True))

        def others_swapped(hands, swap=swap, me=me):
            return tuple(
                held if seat == me else in_order(swap.get(card, card) for card in held)
                for seat, held in enumerate(hands)
            )

        stock = tuple(swap.get(card, card) for card in hand.stock)
        twin = replace(
            game, seed="other", hand=replace(hand, cards=others_swapped(hand.cards), stock=stock)
        )
        twin_log = [replace(log[0], hands=others_swapped(log[0].hands))] + [
            replace(fact, card=swap.get(fact.card, fact.card))
            if isinstance(fact, SecretDraw) and fact.seat != me
            else fact
            for fact in log[1:]
        ]
        rearranged += twin.hand.cards != hand.cards
        for policy in (*QUICK_BOTS.values(), bots.advise):
            assert policy(*sight(game, log)) == policy(*sight(twin, twin_log))
    assert rearranged > 100


@pytest.mark.large_sample
@pytest.mark.parametrize("pair", [("expert", "simple"), ("expert", "medium"), ("medium", "easy")])
def test_the_stronger_bot_wins_a_short_series(pair):
    rounds = [play_round(Contest(pair, seed="test"), number) for number in range(30)]
    assert win_rate(rounds, 0)[1] > 0.5


def test_mirrored_deals_cancel_luck_between_equals():
    rounds = [play_round(Contest(("medium", "medium")), number) for number in range(5)]
    assert {round.wins for round in rounds} == {(1, 1)}


def test_the_interval_is_wilsons_when_games_are_independent():
    rounds = [Round(wins, 1, 0) for wins in [(2, 0), (1, 1), (1, 1), (0, 2)] * 250]
    assert win_rate(rounds, 0) == pytest.approx((0.5, 0.4781, 0.5219), abs=1e-4)
