"""The record's contents. docs/records.md describes the format."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ginrummy.engine import events
from ginrummy.engine.cards import Card, Cards
from ginrummy.engine.events import Fact
from ginrummy.engine.melds import Melds
from ginrummy.engine.rules import Rules
from ginrummy.engine.scoring import Scores, scores
from ginrummy.engine.shuffle import commitment
from ginrummy.engine.state import Deal, EndReason, Game

FORMAT = 1


class RecordedPlayer(Struct, frozen=True):
    name: str
    bot: str | None = None


class RecordedDeal(Struct, frozen=True):
    hand_number: int
    dealer: int
    upcard: Card
    hands: tuple[Cards, ...]


class RecordedMove(Struct, frozen=True, omit_defaults=True):
    """A move, with the card that a draw brought and the melds that a knock showed."""

    seat: int
    type: str
    card: Card | None = None
    melds: Melds | None = None


class Record(Struct, frozen=True):
    format: int
    game_id: str
    seed: str
    shuffle_commitment: str
    entropy: str
    rules: Rules
    players: tuple[RecordedPlayer, ...]
    first_dealer: int | None
    preset_deals: tuple[Deal, ...]
    deals: tuple[RecordedDeal, ...]
    moves: tuple[RecordedMove, ...]
    scores: Scores
    end_reason: EndReason
    checksum: str = ""


def make_record(
    game_id: str, game: Game, players: Sequence[RecordedPlayer], facts: Sequence[Fact]
) -> Record:
    if game.ending is None:
        raise ValueError("Only a finished game has a record.")
    record = Record(
        format=FORMAT,
        game_id=game_id,
        seed=game.seed,
        shuffle_commitment=commitment(game.seed),
        entropy=game.entropy,
        rules=game.rules,
        players=tuple(players),
        first_dealer=game.first_dealer,
        preset_deals=game.deals,
        deals=deals_in(facts),
        moves=moves_in(facts),
        scores=scores(game, [fact.result for fact in facts if isinstance(fact, events.HandEnded)]),
        end_reason=game.ending.reason,
    )
    return replace(record, checksum=checksum(msgspec.json.decode(msgspec.json.encode(record))))


def checksum(document: dict[str, object]) -> str:
    """Catches edits that still replay, such as another last discard in a dead hand.

    It is taken over the document as written, so fields added in later releases cannot upset it.
    """
    covered = {name: value for name, value in document.items() if name != "checksum"}
    return sha256(msgspec.json.encode(covered, order="sorted")).hexdigest()


def deals_in(facts: Sequence[Fact]) -> tuple[RecordedDeal, ...]:
    return tuple(
        RecordedDeal(fact.hand_number, fact.dealer, fact.upcard, fact.hands)
        for fact in facts
        if isinstance(fact, events.SecretDeal)
    )


def moves_in(facts: Sequence[Fact]) -> tuple[RecordedMove, ...]:
    """The log holds every move, so none is stored a second time."""
    moves = []
    for previous, fact in pairwise((None, *facts)):
        match previous, fact:
            case _, events.Passed(seat):
                moves.append(RecordedMove(seat, "pass"))
            case _, events.SecretDraw(seat, card):
                moves.append(RecordedMove(seat, "draw_stock", card))
            case _, events.DrewDiscard(seat, card):
                moves.append(RecordedMove(seat, "draw_discard", card))
            case _, events.Discarded(seat, card):
                moves.append(RecordedMove(seat, "discard", card))
            case events.Knocked(seat, None), _:
                moves.append(RecordedMove(seat, "big_gin"))
            case events.Knocked(seat, put_away), events.HandEnded(result):
                shown = next(player.melds for player in result.players if player.seat == seat)
                moves.append(RecordedMove(seat, "knock", put_away, shown))
            case events.TimedOut(), events.PlayerResigned(seat):
                moves.append(RecordedMove(seat, "forfeit"))
            case _, events.PlayerResigned(seat):
                moves.append(RecordedMove(seat, "resign"))
    return tuple(moves)
