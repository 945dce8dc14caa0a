"""Whether the chances of winning are true: what was said after each hand, and what happened."""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean

from benchmarks import report
from ginrummy.bots.chances import Score
from tests.harness.positions import Position

TABLES = (
    ("master", "tournament", [(0, 0)], 2000),
    ("expert", "hollywood", [(0, 0)] * 3, 3000),
    ("expert", "championship", [(0, 0, 0)], 3000),
)


def forecasts(level: str, preset: str, score: list, number: int) -> list[tuple[float, bool]]:
    """Those that were not yet certain."""
    position, said = Position.dealt(preset, score, seed=f"forecast-{number}"), []
    while position.game.turn is not None:
        earlier, position = position.game, position.after(position.choice_of(level))
        if position.game.sheet != earlier.sheet and not position.game.ending:
            said += enumerate(Score.of(position.view).chances())
    return [
        (chance, seat == position.game.ending.winner) for seat, chance in said if 0 < chance < 1
    ]


def run() -> None:
    for level, preset, score, games in TABLES:
        report.heading(f"Chances in {games} games of {preset} between {len(score[0])} {level}s")
        tenths = defaultdict(list)
        with ProcessPoolExecutor() as pool:
            for game in pool.map(
                partial(forecasts, level, preset, score), range(games), chunksize=8
            ):
                for chance, has_won in game:
                    tenths[int(10 * chance)].append((chance, has_won))
        for _, found in sorted(tenths.items()):
            said, won = (100 * fmean(each) for each in zip(*found, strict=True))
            label = f"Said {said:.1f}%, won {won:.1f}% of {len(found)}, off by"
            report.against(label, abs(said - won), at_most=5)
