"""Events in plain words, for `gin-rummy replay` and `gin-rummy play`."""

from collections.abc import Iterable, Iterator, Sequence

from ginrummy.engine import events
from ginrummy.engine.events import Event, Fact
from ginrummy.engine.scoring import Scores
from ginrummy.engine.state import Column, HandResult


def printable(text: str) -> str:
    """Keep text from a file or a server from driving the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def spread(cards: Iterable[str]) -> str:
    return " ".join(cards) or "-"


def grouped(melds: Iterable[Iterable[str]], deadwood: Sequence[str]) -> str:
    return " ".join([*(f"[{spread(meld)}]" for meld in melds), *deadwood])


def tell_all(happenings: Iterable[Event | Fact], names: Sequence[str]) -> Iterator[str]:
    """Like `tell`, but what the clock does for a seat is not told as that player's choice."""
    late_seat = None
    for event in happenings:
        if late_seat is None:
            yield from tell(event, names)
        elif isinstance(event, events.PlayerResigned):
            yield f"  {names[late_seat]} forfeits."
        else:
            yield from tell(event, [f"The clock, for {name}," for name in names])
        if isinstance(event, events.TimedOut):
            late_seat = event.seat
        elif not isinstance(event, events.SecretDraw | events.DrewStock | events.DrewDiscard):
            late_seat = None


def tell(event: Event | Fact, names: Sequence[str]) -> Iterator[str]:
    match event:
        case events.SecretDeal() | events.HandDealt():
            yield from ("", *_tell_deal(event, names))
        case events.SecretDraw(seat, drawn) | events.DrewStock(seat, drawn):
            yield f"  {names[seat]} draws {drawn or 'a card'} from the stock."
        case events.DrewDiscard(seat, card):
            yield f"  {names[seat]} takes {card}."
        case events.Discarded(seat, card):
            yield f"  {names[seat]} discards {card}."
        case events.Knocked(seat, put_away, melds, deadwood):
            shown = "" if melds is None else f", and shows {grouped(melds, deadwood or ())}"
            deed = f"knocks with {put_away}" if put_away else "has big gin"
            yield f"  {names[seat]} {deed}{shown}."
        case events.LaidOff(seat, layoffs):
            yield f"  {names[seat]} lays off {' '.join(layoffs) or 'nothing'}."
        case events.StockReshuffled(count):
            yield f"  The discards are shuffled into a new stock of {count}."
        case events.HandEnded(result):
            yield from _tell_result(result, names)
        case events.GameEnded(winner, reason):
            who = "Nobody" if winner is None else names[winner]
            yield from ("", f"{who} wins the game ({reason.replace('_', ' ')}).")
        case _:
            yield f"  {names[event.seat]} {_DEEDS[event.type]}."


def tell_totals(scores: Scores, names: Sequence[str]) -> str:
    totals = zip(names, scores.final_totals or scores.totals, strict=True)
    label = "Penalties" if scores.scoring == "penalty" else "Points"
    return f"{label}: {', '.join(f'{name} {total}' for name, total in totals)}."


def tell_columns(columns: Sequence[Column], names: Sequence[str]) -> Iterator[str]:
    """Only Hollywood has columns to tell of."""
    for number, column in enumerate(columns if len(columns) > 1 else (), 1):
        totals = ", ".join(
            f"{name} {total}" for name, total in zip(names, column.totals, strict=True)
        )
        won = "" if column.winner is None else f" Won by {names[column.winner]}."
        yield f"Column {number}: {totals}.{won}"


_DEEDS = {
    "passed": "passes",
    "player_joined": "joins",
    "player_left": "leaves",
    "player_resigned": "resigns",
    "player_eliminated": "is eliminated",
    "timed_out": "runs out of time",
}


def _tell_deal(deal: events.SecretDeal | events.HandDealt, names: Sequence[str]) -> Iterator[str]:
    if isinstance(deal, events.SecretDeal):
        is_face_up = deal.dealt_to is None
        held = list(map(deal.held_by, range(len(names))))
    else:
        is_face_up, held = deal.upcard not in (None, *(deal.cards or ())), []
    upcard = f"and turns up {deal.upcard}" if is_face_up else "with no upcard"
    yield f"Hand {deal.hand_number}: {names[deal.dealer]} deals {upcard}."
    yield from (
        f"  {names[seat]} holds {spread(cards)}" for seat, cards in enumerate(held) if cards
    )


def _tell_result(result: HandResult, names: Sequence[str]) -> Iterator[str]:
    if result.winner is None:
        yield f"  The hand is {'a tie' if result.players else 'dead'}: no score."
    else:
        outcome = result.outcome.replace("_", " ").capitalize()
        yield f"  {outcome}: {names[result.winner]} wins the hand."
    for shown in result.players:
        layoffs = f", lays off {spread(shown.layoffs)}" if shown.layoffs else ""
        yield (
            f"    {names[shown.seat]}: {grouped(shown.melds, shown.deadwood)}{layoffs}; "
            f"deadwood {shown.deadwood_points}, adds {shown.points}"
        )
