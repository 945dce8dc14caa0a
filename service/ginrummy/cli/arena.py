"""The arena command."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import ceil
from statistics import fmean
from typing import IO, TYPE_CHECKING

import click

from ginrummy.bots import ROSTER, check_can_play
from ginrummy.engine.errors import InvalidSetup
from ginrummy.engine.rules import OPTIONS, make_rules
from ginrummy.platform.machine import usable_cores

if TYPE_CHECKING:
    from ginrummy.toolkit.arena import Round


def _option(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals or name not in OPTIONS:
        raise click.ClickException(f"--option takes NAME=VALUE. Names: {', '.join(OPTIONS)}.")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


@click.command()
@click.argument("entrants", nargs=-1, required=True)
@click.option("--round-robin", is_flag=True, help="Play each pair, on the same deals.")
@click.option(
    "--games",
    type=click.IntRange(1),
    default=1000,
    show_default=True,
    help="For each pair, in a round-robin.",
)
@click.option("--save", type=click.File("wb"), help="Write each game's record, one on each line.")
@click.option("--rules", "preset", help="A preset. Default: classic for two, else championship.")
@click.option("--option", "options", multiple=True, metavar="NAME=VALUE", help="Set a rule.")
@click.option("--seed", default="arena", show_default=True, help="Names the series of deals.")
@click.option(
    "--processes", type=click.IntRange(1), default=usable_cores, help="Default: all cores."
)
def arena(
    entrants: tuple[str, ...],
    round_robin: bool,
    games: int,
    save: IO[bytes] | None,
    preset: str | None,
    options: tuple[str, ...],
    seed: str,
    processes: int,
) -> None:
    """Play two to four policies against each other on mirrored deals.

    A round-robin takes any number.
    An entrant is easy, medium, expert, master, simple (the EAAI-21 yardstick), expert@N (knocks
    only in its first N turns), or your own function as file.py:name or module:name.
    """
    from tqdm import tqdm

    from ginrummy.toolkit.arena import BadEntrant, Contest, load_policy, play_rounds

    seats = min(len(entrants), 2) if round_robin else len(entrants)
    count, chosen = ceil(games / seats), dict(map(_option, options))
    played: dict[tuple[int, ...], list[Round]] = {
        table: [] for table in combinations(range(len(entrants)), seats)
    }
    try:
        rules = make_rules(preset, seats, **chosen)
        check_can_play([name if name in ROSTER else None for name in entrants[:seats]])
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the processes use the cores
        for name in entrants:
            load_policy(name)
        with tqdm(total=count * seats * len(played), unit="game", disable=None) as progress:
            for table, rounds in played.items():
                names = tuple(entrants[each] for each in table)
                contest = Contest(names, preset, chosen, seed, keeps_records=save is not None)
                for round in play_rounds(contest, count, processes):
                    if save is not None:
                        save.write(round.records)
                    rounds.append(round._replace(records=b""))
                    progress.update(seats)
    except (BadEntrant, InvalidSetup) as error:
        raise click.ClickException(str(error)) from None

    rounds = [round for each in played.values() for round in each]
    hands = sum(round.hands for round in rounds)
    dead = sum(round.dead_hands for round in rounds) / hands
    games = len(rounds) * seats
    click.echo(f"{games} games of {rules.preset}: {hands} hands, {dead:.1%} of them dead.")
    lines = _cross_table(entrants, played) if round_robin else _rates(entrants, rounds)
    click.echo("\n".join(lines))


def _rates(entrants: Sequence[str], rounds: Sequence["Round"]) -> Iterator[str]:
    from ginrummy.toolkit.arena import win_rate

    for entrant, name in enumerate(entrants):
        rate, low, high = win_rate(rounds, entrant)
        label = name.ljust(max(map(len, entrants)))
        yield f"{label}  won {rate:6.1%}  (95% interval {low:.1%} to {high:.1%})"


def _cross_table(
    entrants: Sequence[str], played: Mapping[tuple[int, ...], Sequence["Round"]]
) -> Iterator[str]:
    from ginrummy.toolkit.arena import rate_of

    def cell(shares: Sequence[float]) -> str:
        return "{:.1%} ({:.1%} to {:.1%})".format(*rate_of(shares)) if shares else "-"

    rows = [["", *entrants, "all"]]
    for own, name in enumerate(entrants):
        against = {
            pair[1 - pair.index(own)]: [round.wins[pair.index(own)] / 2 for round in rounds]
            for pair, rounds in played.items()
            if own in pair
        }
        overall = [fmean(seed) for seed in zip(*against.values(), strict=True)]
        cells = (cell(against.get(other, ())) for other in range(len(entrants)))
        rows.append([name, *cells, cell(overall)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield "How often each row won against each column, with 95% intervals:"
    yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
