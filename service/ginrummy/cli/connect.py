"""A policy as an automated player at a running service."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import inf
from threading import Thread
from typing import TYPE_CHECKING, Literal

import click

from ginrummy.bots import Policy
from ginrummy.cli.remote import automated_player, player_options, say
from ginrummy.engine.moves import RESIGN

if TYPE_CHECKING:
    from ginrummy.features.players.replies import ListedGame
    from ginrummy.toolkit.client import Client, Table

Outcome = Literal["won", "not won", "crashed", "called off"]

JOIN_SECONDS = 60
MOST_GAMES_WITH_ONE = 4  # so that one opponent cannot take all of a bot's places


@click.command()
@click.argument("policy")
@player_options
@click.option("--play", "opponent", help="A bot's level, or an automated player's id.")
@click.option(
    "--games", type=click.IntRange(1), default=100, show_default=True, help="With --play."
)
@click.option("--rules", "preset", help="With --play. Default: the app's default.")
@click.option(
    "--at-once", type=click.IntRange(1, 100), default=16, show_default=True, help="Games."
)
def connect(
    policy: str,
    url: str,
    api_key: str | None,
    name: str | None,
    app: str | None,
    token: str | None,
    opponent: str | None,
    games: int,
    preset: str | None,
    at_once: int,
) -> None:
    """Sign a policy in as an automated player, and accept challenges until Ctrl-C.

    POLICY is file.py:name, module:name or a built-in bot, as in the arena. With --play, it plays
    a match instead, and prints its win rate.
    """
    from ginrummy.toolkit.arena import BadEntrant, load_policy

    try:
        choose = load_policy(policy)
    except BadEntrant as error:
        raise click.ClickException(str(error)) from None
    name = name or policy.rpartition("/")[2][-40:]
    with automated_player(url, api_key, name, app, token) as client:
        if opponent:
            _match(client, choose, opponent, games, preset, min(at_once, MOST_GAMES_WITH_ONE))
        else:
            _Host(client, choose, at_once).run()


def _play(table: "Table", choose: Policy) -> Outcome:
    """A policy that fails resigns."""
    from ginrummy.toolkit.client import PolicyFailed, Refusal

    try:
        table.play(choose)
    except PolicyFailed as failure:
        say(f"{failure} It resigns that game.", err=True)
        with suppress(Refusal):
            table.move(RESIGN)
        return "crashed"
    if not (game := table.game).hand_number:
        return "called off"
    return "won" if game.you and game.winner == game.you.seat else "not won"


def _match(
    client: "Client", choose: Policy, opponent: str, games: int, preset: str | None, at_once: int
) -> None:
    from tqdm import tqdm

    preset = preset or client.call("rules")["default"]

    def play(number: int) -> Outcome:
        table = client.challenge(
            opponent, rules={"preset": preset}, first_dealer=number % 2, join_seconds=JOIN_SECONDS
        )
        if (outcome := _play(table, choose)) == "called off":
            raise click.ClickException(f"{opponent} did not accept the challenge.")
        return outcome

    client.patience = 3600  # a long match meets the rate limit, and waits it out
    pool = ThreadPoolExecutor(at_once)
    try:
        played = tqdm(pool.map(play, range(games)), total=games, unit="game", disable=None)
        outcomes = Counter(played)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    say(f"{games} games of {preset} against {opponent}: {_summary(outcomes)}")


def _summary(outcomes: Counter[Outcome]) -> str:
    from ginrummy.toolkit.arena import wilson_interval

    if not (finished := outcomes["won"] + outcomes["not won"]):
        return "the policy crashed in all of them."
    low, high = wilson_interval(rate := outcomes["won"] / finished, finished)
    won = f"won {rate:.1%}  (95% interval {low:.1%} to {high:.1%})"
    crashed = outcomes["crashed"]
    return f"the policy crashed in {crashed}. Of the other {finished}, it {won}" if crashed else won


class _Host:
    """A notice only says when to look. The player's list of games says what there is to do."""

    def __init__(self, client: "Client", choose: Policy, at_once: int) -> None:
        self._client, self._choose, self._at_once = client, choose, at_once
        self._tables: dict[str, str] = {}  # the opponents, by game

    def run(self) -> None:
        me = self._client.profile()
        say(f"{me.name} is online as {me.id}, and waits for challenges.")
        self._client.patience = inf
        past = self._client.call("players/me/inbox")["last_notice_id"]
        self._look()
        for notice in self._client.notices(past):
            if notice.type in ("challenged", "rematch_offered", "game_started", "game_ended") or (
                notice.type == "your_turn" and notice.game_id not in self._tables
            ):
                self._look()

    def _look(self) -> None:
        waiting, playing = list(self._client.games("waiting")), list(self._client.games("playing"))
        going = {game.id for game in (*waiting, *playing)}
        self._tables = {id: each for id, each in self._tables.items() if id in going}
        for game in (*playing, *reversed(waiting)):
            if game.id in self._tables:
                continue
            others = " ".join(
                f"{each.player_id}" for each in game.players if each.seat != game.seat
            )
            with_them = sum(rivals == others for rivals in self._tables.values())
            has_room = len(self._tables) < self._at_once and with_them < MOST_GAMES_WITH_ONE
            if has_room or game.players[game.seat].joined:
                self._tables[game.id] = others
                Thread(target=self._sit, args=[game], daemon=True).start()

    def _sit(self, game: "ListedGame") -> None:
        from ginrummy.toolkit.client import Refusal

        try:
            outcome: str = _play(self._client.sit_at(game), self._choose)
        except Refusal as refusal:
            outcome = str(refusal)
        say(f"Game {game.id}: {outcome}")
