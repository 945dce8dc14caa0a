"""Checking a record with no server: deal again from the seed, replay, and compare."""

from typing import IO, Any, cast

import msgspec

from ginrummy.engine import endings
from ginrummy.engine import game as engine
from ginrummy.engine.cards import DECK
from ginrummy.engine.errors import IllegalMove, InvalidSetup
from ginrummy.engine.events import Fact
from ginrummy.engine.moves import Move, MoveType
from ginrummy.engine.rules import make_rules
from ginrummy.engine.shuffle import commitment
from ginrummy.engine.state import Game
from ginrummy.jsontext import MalformedJson, parse_json
from ginrummy.records.record import (
    FORMAT,
    Record,
    RecordedMove,
    checksum,
    deals_in,
    make_record,
    moves_in,
)

MAX_BYTES = 128 * 2**20  # above the longest game that the rules allow


class Unreadable(Exception):
    """The file is not a record that this release can read."""


class Mismatch(Exception):
    """The record does not hold together. The text names the first difference."""


def read_record(source: IO[bytes]) -> tuple[Record, dict[str, Any]]:
    """Return the record, and the document that it was read from."""
    raw = source.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise Unreadable(f"The file is over {MAX_BYTES >> 20} MiB, too large to be a record.")
    if not raw.strip():
        raise Unreadable("The file is empty.")
    try:
        document = parse_json(raw)
    except MalformedJson as error:
        raise Unreadable(f"The file {error}") from None
    if not isinstance(document, dict) or type(document.get("format")) is not int:
        raise Unreadable("The file is not a game record: it has no format number.")
    if not 1 <= document["format"] <= FORMAT:
        raise Unreadable(
            f"The record has format {document['format']}, and this release reads format "
            f"{FORMAT}. Upgrade gin-rummy."
        )
    try:
        return msgspec.convert(document, Record), document
    except msgspec.ValidationError as error:
        raise Unreadable(f"The file is not a whole record: {error}.") from None


def verify(record: Record, document: dict[str, Any], expected_commitment: str | None) -> list[Fact]:
    """Return the facts of the replayed game, or raise Mismatch."""
    actual = commitment(record.seed)
    if actual != record.shuffle_commitment:
        raise Mismatch(f"The seed hashes to {actual}, not to the record's shuffle_commitment.")
    if expected_commitment is not None and actual != expected_commitment.strip().lower():
        raise Mismatch(f"The seed hashes to {actual}, not to the commitment that you gave.")

    game, facts = _set_up(record)
    _compare_deals(record, facts)
    for index, move in enumerate(record.moves):
        try:
            game, caused = _apply(game, move)
        except (IllegalMove, ValueError) as error:
            raise Mismatch(f"moves[{index}] ({move.type} by seat {move.seat}): {error}") from None
        replayed = moves_in(caused)[0]
        if move.type != "forfeit":
            _compare(f"moves[{index}]", move, replayed)
        _compare_deals(record, caused)
        facts += caused
    if game.ending is None:
        raise Mismatch(f"The game is not over after the record's {len(record.moves)} moves.")

    again = make_record(record.game_id, game, record.players, facts)
    for part in ("deals", "scores", "end_reason"):
        _compare(part, getattr(record, part), getattr(again, part))
    if checksum(document) != record.checksum:
        raise Mismatch("The game replays, but the checksum differs: the record has been edited.")
    return facts


def _set_up(record: Record) -> tuple[Game, list[Fact]]:
    seats = len(record.players)
    for deal in record.preset_deals:
        named = {deal.upcard, *deal.stock}.union(*deal.hands)
        if strangers := sorted(named - set(DECK)):
            raise Mismatch(f"preset_deals names {strangers[0]!r}, which is not a card.")
    try:
        rules = make_rules(seats=seats, **msgspec.structs.asdict(record.rules))
        game = engine.new_game(rules, seats, record.seed, record.first_dealer, record.preset_deals)
    except InvalidSetup as error:
        raise Mismatch(f"The game could not have been set up. {error}") from None
    called_off = record.end_reason == "abandoned"
    return (game, []) if called_off else engine.start(game, record.entropy)


def _apply(game: Game, move: RecordedMove) -> tuple[Game, list[Fact]]:
    if move.type == "forfeit":
        engine.check_open(game)
        return endings.resign(game, move.seat, "forfeit")
    card = None if move.type.startswith("draw_") else move.card
    return engine.apply(game, move.seat, Move(cast("MoveType", move.type), card, move.melds))


def _compare_deals(record: Record, facts: list[Fact]) -> None:
    for deal in deals_in(facts):
        index = deal.hand_number - 1
        _compare(
            f"deals[{index}]", record.deals[index] if index < len(record.deals) else None, deal
        )


def _compare(path: str, recorded: object, replayed: object) -> None:
    if recorded == replayed:
        return
    if isinstance(recorded, msgspec.Struct) and type(recorded) is type(replayed):
        for name in recorded.__struct_fields__:
            _compare(f"{path}.{name}", getattr(recorded, name), getattr(replayed, name))
    if isinstance(recorded, tuple) and isinstance(replayed, tuple):
        for index, pair in enumerate(zip(recorded, replayed, strict=False)):
            _compare(f"{path}[{index}]", *pair)
        raise Mismatch(f"{path} has {len(recorded)} entries, but the replay gives {len(replayed)}.")
    raise Mismatch(f"{path} is {recorded!r:.200}, but the replay gives {replayed!r:.200}.")
