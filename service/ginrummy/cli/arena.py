"""The arena command."""

import json
import os
from math import ceil

import click

from ginrummy.bots import ROSTER, check_can_play
from ginrummy.engine.errors import InvalidSetup
from ginrummy.engine.rules import OPTIONS, make_rules
from ginrummy.platform.machine import usable_cores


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
@click.option("--games", type=click.IntRange(1), default=1000, show_default=True)
@click.option("--rules", "preset", help="A preset. Default: classic for two, else championship.")
@click.option("--option", "options", multiple=True, metavar="NAME=VALUE", help="Set a rule.")
@click.option("--seed", default="arena", show_default=True, help="Names the series of deals.")
@click.option(
    "--processes", type=click.IntRange(1), default=usable_cores, help="Default: all cores."
)
def arena(
    entrants: tuple[str, ...],
    games: int,
    preset: str | None,
    options: tuple[str, ...],
    seed: str,
    processes: int,
) -> None:
    """Play two to four policies against each other on mirrored deals.

    An entrant is easy, medium, expert, master, simple (the EAAI-21 yardstick), expert@N (knocks
    only in its first N turns), or your own function as file.py:name or module:name.
    """
    from tqdm import tqdm

    from ginrummy.toolkit.arena import BadEntrant, Contest, load_policy, play_rounds, win_rate

    contest, seats = Contest(entrants, preset, dict(map(_option, options)), seed), len(entrants)
    count = ceil(games / seats)
    try:
        rules = make_rules(preset, seats, **contest.options)
        check_can_play([name if name in ROSTER else None for name in entrants])
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the processes use the cores
        for name in entrants:
            load_policy(name)
        played = play_rounds(contest, count, processes)
        rounds = list(tqdm(played, total=count, unit="game", unit_scale=seats, disable=None))
    except (BadEntrant, InvalidSetup) as error:
        raise click.ClickException(str(error)) from None

    hands = sum(round.hands for round in rounds)
    dead = sum(round.dead_hands for round in rounds) / hands
    click.echo(f"{count * seats} games of {rules.preset}: {hands} hands, {dead:.1%} of them dead.")
    for entrant, name in enumerate(entrants):
        rate, low, high = win_rate(rounds, entrant)
        label = name.ljust(max(map(len, entrants)))
        click.echo(f"{label}  won {rate:6.1%}  (95% interval {low:.1%} to {high:.1%})")
