"""The score sheet: running totals, Hollywood's columns, and the bonuses at the end."""

from collections.abc import Sequence
from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from ginrummy.engine.rules import Rules
from ginrummy.engine.state import Column, Game, HandResult, ScoreSheet, Status


class Scores(Struct, frozen=True):
    status: Status
    scoring: Literal["points", "penalty"]
    target_score: int
    totals: tuple[int, ...]
    final_totals: tuple[int, ...] | None
    winner: int | None
    hands: tuple[HandResult, ...]
    columns: tuple[Column, ...] | UnsetType = UNSET


def blank_sheet(rules: Rules, seats: int) -> ScoreSheet:
    zeros = (0,) * seats
    return ScoreSheet(zeros, zeros, (Column(zeros),) * rules.columns if seats == 2 else ())


def enter(sheet: ScoreSheet, rules: Rules, result: HandResult) -> ScoreSheet:
    """Write a hand on the sheet."""
    winner = result.winner
    if winner is None:
        return sheet
    points = [0] * len(sheet.totals)
    for player in result.players:
        points[player.seat] = player.points
    hands_won = tuple(won + (seat == winner) for seat, won in enumerate(sheet.hands_won))
    if not sheet.columns:
        return ScoreSheet(_added(sheet.totals, points), hands_won, ())

    columns = list(sheet.columns)
    for index, column in enumerate(columns[: hands_won[winner]]):
        if column.winner is None:
            totals = _added(column.totals, points)
            columns[index] = Column(
                totals, winner if totals[winner] >= rules.target_score else None
            )
    return ScoreSheet(_added(*(column.totals for column in columns)), hands_won, tuple(columns))


def winner_on_points(sheet: ScoreSheet) -> int | None:
    """Whoever won most columns, once all are closed."""
    winners = [column.winner for column in sheet.columns]
    return None if not winners or None in winners else max(winners, key=winners.count)


def leader(game: Game) -> int | None:
    """The active seat with the best total, unless that total is shared."""
    totals = {seat: game.sheet.totals[seat] for seat in game.active_seats}
    best = min(totals.values()) if game.scores_penalties else max(totals.values())
    leaders = [seat for seat, total in totals.items() if total == best]
    return leaders[0] if len(leaders) == 1 else None


def final_totals(sheet: ScoreSheet, rules: Rules, winner: int | None) -> tuple[int, ...]:
    bonuses = [rules.box_bonus * won for won in sheet.hands_won]
    if winner is not None:
        shutout = sum(sheet.hands_won) == sheet.hands_won[winner]
        bonuses[winner] += rules.game_bonus + (rules.shutout_bonus if shutout else 0)
    return _added(sheet.totals, bonuses)


def scores(game: Game, hands: Sequence[HandResult]) -> Scores:
    sheet, ending = game.sheet, game.ending
    return Scores(
        status=game.status,
        scoring="penalty" if game.scores_penalties else "points",
        target_score=game.rules.target_score,
        totals=sheet.totals,
        final_totals=final_totals(sheet, game.rules, ending.winner) if ending else None,
        winner=ending.winner if ending else None,
        hands=tuple(hands),
        columns=sheet.columns if len(sheet.columns) > 1 else UNSET,
    )


def _added(*rows: Sequence[int]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*rows, strict=True)))
