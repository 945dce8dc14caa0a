"""Every sentence of many reviews and hints is held against the position."""

import random
from collections import Counter

import pytest

from ginrummy import BOTS, bots
from ginrummy.bots.policy import since_the_deal
from ginrummy.engine import game as engine
from ginrummy.engine.records.record import RecordedPlayer, make_record
from ginrummy.engine.rules import make_rules
from ginrummy.engine.view import event_for, view_for
from ginrummy.features.review.judging import parts_of
from ginrummy.features.review.report import BLAMED
from ginrummy.messages import Message
from tests.harness.facts import Facts

PRESETS = ("tournament", "classic", "oklahoma", "straight")
_CHANCES = ("chance_taken", "safe_for_later", "out_chance", "undercut_chance", "they_end_next")
ESTIMATES = {f"reason.{name}" for name in (*_CHANCES, "wins_the_game", "worth_more", "close_call")}


def findings(game, log):
    record = make_record("reasons", game, [RecordedPlayer("")] * 2, log)
    return [found for part in parts_of(record) for found in part.findings]


def positions_and_findings(seed):
    """Two bots play, and one move in eight is any legal one."""
    dice, rules = random.Random(seed), make_rules(PRESETS[seed % 4], max_hands=5)
    game, log = engine.start(engine.new_game(rules, 2, f"reasons-{seed}"), ",")
    positions = {}
    while (seat := game.turn) is not None:
        view, events = view_for(game, seat), since_the_deal([event_for(f, seat) for f in log])
        positions[len(log) + 1] = view, events
        move = BOTS[("medium", "expert")[seat]](view, events)
        game, facts = engine.apply(
            game, seat, dice.choice(view.legal_moves) if dice.randrange(8) == 0 else move
        )
        log += facts
    return [(*positions[found.event_id], found) for found in findings(game, log)]


@pytest.fixture(scope="module", params=[4, pytest.param(24, marks=pytest.mark.large_sample)])
def games(request):
    return request.param


@pytest.fixture(scope="module")
def decisions(games):
    return [each for seed in range(games) for each in positions_and_findings(seed)]


def check(games, explained):
    codes, untrue, evidence = Counter(), [], 0
    for facts, reasons in explained:
        evidence += len(reasons) - 1  # the first sentence only names the moves
        codes.update(reason.code for reason in reasons)
        untrue += [(facts.hand, facts.move, each) for each in reasons if not facts.are_true(each)]
    assert untrue == []
    assert evidence >= 84 * games
    assert len(codes) > (25 if games > 4 else 20)


def test_every_fact_in_a_review_is_true(games, decisions):
    check(
        games,
        [
            (
                Facts(view, events, found.best, found.played),
                [Message(code, **params) for code, params in found.reasons],
            )
            for view, events, found in decisions
            if found.reasons
        ],
    )


def test_every_fact_in_a_hint_is_true(games, decisions):
    hints = ((view, events, bots.advise(view, events)) for view, events, _ in decisions[::3])
    check(games, ((Facts(view, events, hint.move), hint.reasons) for view, events, hint in hints))


def test_a_blamed_move_has_a_reason_and_is_never_called_close(games, decisions):
    blamed = [found for _, _, found in decisions if found.grade in BLAMED]
    assert len(blamed) > 12.5 * games
    for found in blamed:
        codes = {code for code, _ in found.reasons}
        assert len(codes) > 1 or codes <= {"reason.gin", "reason.big_gin"}, found
        assert not codes & {"reason.close_call", "reason.hand_ends"}, found


def test_the_reasons_are_about_the_move_that_was_played(decisions):
    reasons = [(found, *reason) for _, _, found in decisions for reason in found.reasons]
    for found, code, said in reasons:
        if code != "reason.replaces" and "other" in said:
            assert found.played.card in (said["other"], said.get("card"))


def test_an_estimate_is_never_the_only_reason(decisions):
    in_reviews = [[code for code, _ in found.reasons] for *_, found in decisions]
    hints = (bots.advise(view, events) for view, events, _ in decisions[::3])
    explained = [*in_reviews, *([why.code for why in hint.reasons] for hint in hints)]
    with_estimates = [codes for codes in explained if ESTIMATES & set(codes)]
    assert len(with_estimates) > 30
    assert [codes for codes in with_estimates if set(codes[1:]) <= ESTIMATES] == []


def test_the_opponents_cards_are_those_that_they_still_hold(decisions):
    known = [(view, events, found) for view, events, found in decisions if found.best]
    for view, events, found in known:
        assert set(found.opponent_took) == Facts(view, events, found.best).theirs
    assert any(found.opponent_took for *_, found in known)
