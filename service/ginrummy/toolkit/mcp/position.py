"""A game in a few lines of plain text."""

import json
from collections.abc import Iterator, Sequence

from ginrummy.bots.memory import cards_taken
from ginrummy.bots.policy import since_the_deal
from ginrummy.engine.events import Event
from ginrummy.engine.records.narration import grouped, spread, tell_all, tell_columns
from ginrummy.engine.rules import OPTIONS, Rules
from ginrummy.features.tables.http.replies import GameView
from ginrummy.toolkit.client import Table

MOST_LINES_OF_NEWS = 30
_ALWAYS_TOLD = ("gin_bonus", "undercut_bonus", "layoffs", "ties")


def quoted(name: str) -> str:
    """A stranger chose it, so it must not pass for our own words or close its own tag."""
    text = json.dumps(name, ensure_ascii=False).replace("<", "\\u003c").replace(">", "\\u003e")
    return f"<name_data>{text}</name_data>"


def legal_moves(game: GameView) -> str:
    return f"Legal moves: {', '.join(map(str, game.legal_moves))}."


def describe(table: Table, *, in_full: bool = False) -> str:
    """Seats go by their numbers, so that a name is given only where it is marked."""
    game = (change := table.news()).game
    labels = [f"Seat {each.seat}" for each in game.players]
    if game.you:
        labels[game.you.seat] += " (you)"
    news = [line.strip() for line in tell_all(change.events, labels) if line]
    names = [f"{labels[each.seat]} is named {quoted(each.name)}." for each in game.players]
    terms, state = [*names, *_rules(game.rules)], _state(game, since_the_deal(table.events), labels)
    return "\n".join([*terms * in_full, *news[-MOST_LINES_OF_NEWS:], *state])


def _rules(rules: Rules) -> Iterator[str]:
    """Those that score a hand, and whatever is unusual."""
    yield "Rules:"
    for name, option in OPTIONS.items():
        value = getattr(rules, name)
        if name in _ALWAYS_TOLD or value != getattr(Rules(""), name):
            yield f"- {name} is {json.dumps(value)}. {option.meaning}"


def _state(game: GameView, hand: Sequence[Event], labels: list[str]) -> Iterator[str]:
    score = ", ".join(f"{labels[each.seat]} {each.score}" for each in game.players)
    goal = "out at" if len(labels) > 2 else "to"
    yield f"Game {game.id}, {game.rules.preset}, {goal} {game.rules.target_score}. Score: {score}."
    yield from tell_columns(game.columns, labels)
    if game.status == "finished":
        winner = "nobody" if game.winner is None else labels[game.winner]
        yield f"The game is over. Winner: {winner}."
        return
    if game.status == "playing" and (you := game.you):
        yield f"Stock: {game.stock_count}. Discards, the top one last: {spread(game.discard_pile)}."
        for seat, label in enumerate(labels):
            if seat != you.seat and (taken := cards_taken(hand, seat)):
                yield f"{label} took from the discards, and still holds: {spread(taken)}."
        if game.doubled:
            yield "This hand's points count twice."
        yield f"Your cards, melds in brackets: {grouped(you.melds, you.deadwood)}."
        yield f"Deadwood: {you.deadwood_points}. A knock may leave {game.knock_limit}."
    if knock := game.knock:
        shown = grouped(knock.melds, knock.deadwood)
        yield f"{labels[knock.seat]} has knocked with {knock.deadwood_points} deadwood: {shown}."
        yield "lay_off names the cards to lay off, and then your melds. The one listed is the best."
    yield legal_moves(game) if game.legal_moves else "It is not your turn. Call wait."
