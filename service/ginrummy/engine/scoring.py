"""The score sheet: running totals, Hollywood's columns, and the bonuses at the end."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import UNSET, Struct, UnsetType

from ginrummy.engine.rules import Rules
from ginrummy.engine.state import Column, Ending, Game, HandResult, ScoreSheet, Status


class EndBonuses(Struct, frozen=True):
    """What one seat's final total adds to its total."""

    game: int
    box: int
    shutout: int


class Scores(Struct, frozen=True):
    """The score sheet. Lists are by seat, and only Hollywood scoring has `columns`.

    `final_totals` and `end_bonuses` are null until the game is over.
    """

    status: Status
    scoring: Literal["points", "penalty"]
    target_score: int
    totals: tuple[int, ...]
    final_totals: tuple[int, ...] | None
    winner: int | None
    hands: tuple[HandResult, ...]
    columns: tuple[Column, ...] | UnsetType = UNSET
    end_bonuses: tuple[EndBonuses, ...] | None = None


class _WonGame(NamedTuple):
    """The whole game, or a Hollywood column that pays its own bonuses."""

    seat: int
    points: int
    is_shutout: bool


def blank_sheet(rules: Rules, seats: int) -> ScoreSheet:
    zeros = (0,) * seats
    if rules.columns > 1:
        return ScoreSheet(zeros, zeros, (Column(zeros),) * rules.columns, zeros, zeros)
    return ScoreSheet(zeros, zeros, (Column(zeros),) if seats == 2 else ())


def enter(sheet: ScoreSheet, rules: Rules, result: HandResult) -> ScoreSheet:
    """Write a hand on the sheet."""
    winner = result.winner
    if winner is None:
        return sheet
    points = [0] * len(sheet.totals)
    for player in result.players:
        points[player.seat] = player.points
    hands_won = _raised(sheet.hands_won, winner, 1)
    if not sheet.columns:
        return ScoreSheet(added(sheet.totals, points), hands_won, ())

    columns = list(sheet.columns)
    still_open = [index for index, column in enumerate(columns) if column.winner is None]
    reach = max(sheet.reach[winner], still_open[0]) + 1 if sheet.reach else hands_won[winner]
    reached = [index for index in still_open if index < reach]
    for index in reached:
        totals = added(columns[index].totals, points)
        columns[index] = Column(totals, winner if totals[winner] >= rules.target_score else None)
    extra = _extra_boxes(rules, result) * (len(reached) if rules.bonuses_per_column else 1)
    return ScoreSheet(
        added(*(column.totals for column in columns)),
        hands_won,
        tuple(columns),
        tuple(reach if seat == winner else old for seat, old in enumerate(sheet.reach)),
        _raised(sheet.entries, winner, len(reached)),
        _raised(sheet.extra_boxes or (0, 0), winner, extra) if extra else sheet.extra_boxes,
    )


def _extra_boxes(rules: Rules, result: HandResult) -> int:
    boxes = {"gin": rules.gin_boxes, "big_gin": rules.gin_boxes, "undercut": rules.undercut_boxes}
    return boxes.get(result.outcome, 0) * (2 if result.doubled else 1)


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


def end_bonuses(sheet: ScoreSheet, rules: Rules, ending: Ending) -> tuple[EndBonuses, ...]:
    boxes, winner = sheet.hands_won, ending.winner
    games = []
    if rules.bonuses_per_column and sheet.entries:
        boxes = sheet.entries
        for column in sheet.columns:
            if (seat := _taker(column, ending)) is not None:
                games.append(_WonGame(seat, column.totals[seat], not column.totals[1 - seat]))
    elif winner is not None:
        games.append(_WonGame(winner, sheet.totals[winner], sum(boxes) == boxes[winner]))
    bonuses = []
    for seat, count in enumerate(added(boxes, sheet.extra_boxes) if sheet.extra_boxes else boxes):
        own = [won for won in games if won.seat == seat]
        shutouts = (won.points * rules.shutout_doubles for won in own if won.is_shutout)
        shutout = sum(rules.shutout_bonus + doubling for doubling in shutouts)
        game, box = rules.game_bonus * len(own), rules.box_bonus * count
        bonuses.append(EndBonuses(game=game, box=box, shutout=shutout))
    return tuple(bonuses)


def final_totals(game: Game) -> tuple[int, ...] | None:
    if game.ending is None:
        return None
    bonuses = end_bonuses(game.sheet, game.rules, game.ending)
    return added(game.sheet.totals, [each.game + each.box + each.shutout for each in bonuses])


def scores(game: Game, hands: Sequence[HandResult]) -> Scores:
    sheet, ending = game.sheet, game.ending
    return Scores(
        status=game.status,
        scoring="penalty" if game.scores_penalties else "points",
        target_score=game.rules.target_score,
        totals=sheet.totals,
        final_totals=final_totals(game),
        winner=ending.winner if ending else None,
        hands=tuple(hands),
        columns=sheet.columns if len(sheet.columns) > 1 else UNSET,
        end_bonuses=end_bonuses(sheet, game.rules, ending) if ending else None,
    )


def _taker(column: Column, ending: Ending) -> int | None:
    """A column left open goes to its leader after the last hand, or else to the game's winner."""
    if column.winner is not None:
        return column.winner
    if ending.reason != "max_hands":
        return ending.winner
    first, second = column.totals
    return None if first == second else int(second > first)


def _raised(counts: tuple[int, ...], seat: int, by: int) -> tuple[int, ...]:
    return tuple(count + by * (other == seat) for other, count in enumerate(counts))


def added(*rows: Sequence[int]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*rows, strict=True)))
