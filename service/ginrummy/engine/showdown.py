"""Scoring one hand after a knock."""

from collections.abc import Mapping
from typing import NamedTuple

from ginrummy.engine.cards import Cards
from ginrummy.engine.melds import Arrangement, arrange, lay_off
from ginrummy.engine.rules import Rules
from ginrummy.engine.state import Game, Hand, HandResult, Knock, Outcome, ShownHand


class Defence(NamedTuple):
    layoffs: Cards
    own: Arrangement


def best_defence(rules: Rules, cards: Cards, knock: Knock) -> Defence:
    if rules.layoffs and knock.deadwood_points:
        return Defence(*lay_off(cards, knock.melds))
    return Defence((), arrange(cards))


class Settlement(NamedTuple):
    outcome: Outcome
    bonus: int
    winner: int | None
    points: dict[int, int]  # what the hand adds to each seat's total


def settle(
    rules: Rules,
    seats: int,
    deadwood: Mapping[int, int],
    knocker: int,
    *,
    doubled: bool,
    big_gin: bool = False,
) -> Settlement:
    """`deadwood` is by seat, after layoffs. Of two equal defenders, the earlier one undercuts."""
    defenders = [seat for seat in deadwood if seat != knocker]
    closest = min(defenders, key=deadwood.__getitem__)
    outcome, bonus = _verdict(rules, deadwood[knocker], deadwood[closest])
    if big_gin:
        outcome, bonus = "big_gin", rules.big_gin_bonus or 0
    winner, payers = (closest, [knocker]) if outcome == "undercut" else (knocker, defenders)

    factor = 2 if doubled else 1
    points = {
        seat: factor * (own - deadwood[winner] + (bonus if seat in payers else 0))
        for seat, own in deadwood.items()
    }
    if seats == 2:  # what the loser would pay is what the winner scores
        points = {seat: sum(points.values()) if seat == winner else 0 for seat in points}
    return Settlement(outcome, bonus, None if outcome == "tie" else winner, points)


def _verdict(rules: Rules, knockers: int, closest: int) -> tuple[Outcome, int]:
    if knockers == 0:
        return "gin", rules.gin_bonus
    if closest == knockers and rules.ties == "no_score":
        return "tie", 0
    return ("undercut", rules.undercut_bonus) if closest <= knockers else ("knock", 0)


def showdown(
    game: Game, hand: Hand, knock: Knock, *, big_gin: bool = False, declared: Defence | None = None
) -> HandResult:
    """Score the hand. Each defender shows the best defence, unless the only one has `declared`."""
    rules, knocker = game.rules, knock.seat
    defenders = [seat for seat in game.clockwise_from(knocker) if seat != knocker]
    tabled: dict[int, tuple[Cards, Arrangement | Knock]] = {knocker: ((), knock)}
    for seat in defenders:
        tabled[seat] = declared or best_defence(rules, hand.cards[seat], knock)
    deadwood = {seat: own.deadwood_points for seat, (_, own) in tabled.items()}
    outcome, bonus, winner, points = settle(
        rules, len(game.standings), deadwood, knocker, doubled=hand.doubled, big_gin=big_gin
    )
    players = tuple(
        ShownHand(seat, own.melds, layoffs, own.deadwood, own.deadwood_points, points[seat])
        for seat, (layoffs, own) in sorted(tabled.items())
    )
    return HandResult(
        hand.number, hand.dealer, outcome, knocker, winner, players, bonus, hand.doubled
    )
