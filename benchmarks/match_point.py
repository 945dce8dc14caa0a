"""Positions in which a knock, or a draw and then a knock, all but wins the game.

The chance is counted, not estimated: one hand meets many deals, at one turn and one score.
"""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice

from benchmarks import report
from ginrummy.bots import policy
from ginrummy.engine.cards import DECK, Card, Cards
from ginrummy.engine.melds import least_deadwood
from ginrummy.engine.moves import DISCARD, DRAW_DISCARD, KNOCK, Move
from ginrummy.engine.state import Deal
from tests.harness.positions import Position

POSITIONS, DEALS, MOST_LOST, KEPT = 1000, 100, 2, 5
Columns = list[tuple[int, ...]]


def near_the_end(preset: str, dice: random.Random) -> Columns:
    near, anywhere = dice.randint(70, 99), dice.randint(1, 99)
    if preset == "classic":
        return [(near, anywhere)]
    if preset == "championship":
        return [(anywhere, near, dice.randint(70, 99))]
    one_each = [(110, 99), (99, 110), (near, anywhere)]
    one_won = [(110, anywhere), (near, anywhere // 2), (near // 2, anywhere // 4)]
    return dice.choice([one_each, one_won, [(near, anywhere), (near - 5, anywhere // 2), (9, 0)]])


def best_knock(position: Position) -> Move:
    left = policy.discard_choices(position.view)
    return KNOCK[min(left, key=left.__getitem__)]


def after_the_knock(position: Position) -> Position:
    position = position if position.view.phase == "discard" else position.after(DRAW_DISCARD)
    return position.after(best_knock(position))


def has_won(position: Position) -> bool:
    columns, ending = position.game.sheet.columns, position.game.ending
    return ending.winner == 0 if ending else sum(each.winner == 0 for each in columns) >= 2


def goes_on_to_win(position: Position) -> bool:
    while position.game.turn is not None:
        position = position.after(position.choice_of("expert"))
    return has_won(position)


def knocking_hands() -> Iterator[Cards]:
    for number in count():
        position = Position.dealt("classic", [(0, 0)], seed=f"hand-{number}", max_hands=1)
        while position.game.turn is not None:
            if (move := position.choice_of("medium")).type == "knock":
                kept = tuple(card for card in position.view.you.cards if card != move.card)
                yield from [kept] * (least_deadwood(kept) > 0)
            position = position.after(move)


def meeting(
    preset: str, score: Columns, hand: Cards, wanted: Card | None, turns: int, dice: random.Random
) -> Position | None:
    """Seat 0 throws away what it draws until the experts have had so many turns.

    If it lacks a `wanted` card, that is then on the pile: as the upcard, or as the last discard.
    """
    last = len(score[0]) - 1
    upcard, spare, *rest = dice.sample([card for card in DECK if card not in hand], 2 + 10 * last)
    hands = [[spare if card == wanted else card for card in hand]]
    hands += (rest[at : at + 10] for at in range(0, len(rest), 10))
    if wanted and turns:
        hands[last][0] = wanted
    deal = Deal(tuple(map(tuple, hands)), wanted if wanted and not turns else upcard)
    position = Position.dealt(preset, score, [deal], str(dice.random()))
    while position.game.last_hand is None:
        view = position.view
        if view.turn:
            move = position.choice_of("expert")
            if view.turn == last and view.phase == "discard":
                turns -= 1
                if not turns and wanted in view.you.cards and move.type == "discard":
                    move = DISCARD[wanted]
        elif turns <= 0 and wanted:
            can_take = view.discard_pile[-1] == wanted and DRAW_DISCARD in view.legal_moves
            return position if can_take and policy.deadwood_after_taking(view) else None
        elif view.phase != "discard":
            move = policy.decline(view)
        elif turns > 0:
            move = DISCARD[view.you.drawn]
        else:
            return position if min(policy.discard_choices(view).values()) else None
        position = position.after(move)
    return None


def sure_wins(preset: str) -> Iterator[Position]:
    dice = random.Random(preset)
    for hand in knocking_hands():
        terms = near_the_end(preset, dice), hand, dice.choice([None, dice.choice(hand)])
        turns, found, lost = dice.randrange(4), [], 0
        tries = (meeting(preset, *terms, turns, dice) for _ in range(5 * DEALS))
        for position in islice(filter(None, tries), DEALS):
            found.append(position)
            if (lost := lost + (not has_won(after_the_knock(position)))) > MOST_LOST:
                break
        else:
            yield from found[:KEPT] * (len(found) == DEALS)


def turn_of(position: Position, player: str) -> tuple[Position, Move]:
    """The position after this turn, and its last move."""
    while True:
        move = position.hint.move if player == "hint" else position.choice_of(player)
        was_a_draw, position = move.type.startswith("draw"), position.after(move)
        if not was_a_draw:
            return position, move


def run() -> None:
    for preset, name in (("classic",) * 2, ("hollywood",) * 2, ("championship", "three seats")):
        report.heading(f"{POSITIONS} turns that can win the game 98 times in 100: {name}")
        counts: Counter[str] = Counter()
        for position in islice(sure_wins(preset), POSITIONS):
            counts["They begin with a draw"] += position.view.phase != "discard"
            for player in ("expert", "master", "hint"):
                after, move = turn_of(position, player)
                counts[f"The {player} ends the hand"] += move.type == "knock"
                if move.type != "knock":
                    counts[f"  Of the {player}'s others, an expert goes on to win"] += (
                        goes_on_to_win(after)
                    )
        for label, found in counts.items():
            report.figure(label, str(found))
