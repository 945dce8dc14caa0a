"""Checking a record with no server: deal again from the seed, replay, and compare."""

from typing import IO, Any, cast

import msgspec
from msgspec.structs import replace

from ginrummy.engine import endings
from ginrummy.engine import game as engine
from ginrummy.engine.cards import DECK
from ginrummy.engine.errors import IllegalMove, InvalidSetup
from ginrummy.engine.events import Fact, TimedOut
from ginrummy.engine.json_input import MalformedJson, parse_json
from ginrummy.engine.moves import Move, MoveType
from ginrummy.engine.records.record import (
    LATEST_FORMAT,
    Record,
    RecordedMove,
    checksum,
    deals_in,
    make_record,
    moves_in,
)
from ginrummy.engine.rules import check_rules
from ginrummy.engine.shuffle import commitment
from ginrummy.engine.state import Game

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
        raise Unreadable(f"Cannot read the file. {error}") from None
    return record_in(document)


def record_in(document: object) -> tuple[Record, dict[str, Any]]:
    if not isinstance(document, dict) or type(document.get("format")) is not int:
        raise Unreadable("This is not a game record: it has no format number.")
    if not 1 <= document["format"] <= LATEST_FORMAT:
        raise Unreadable(
            f"The record has format {document['format']}, and this release reads formats 1 to "
            f"{LATEST_FORMAT}. Upgrade gin-rummy."
        )
    try:
        return msgspec.convert(document, Record), document
    except msgspec.ValidationError as error:
        raise Unreadable(f"This is not a whole record: {error}.") from None


def verify(record: Record, document: dict[str, Any], expected_commitment: str | None) -> list[Fact]:
    """Return the facts of the replayed game, or raise Mismatch."""
    actual = commitment(record.seed)
    if actual != record.shuffle_commitment:
        raise Mismatch(f"The seed hashes to {actual}, not to the record's shuffle_commitment.")
    if expected_commitment is not None and actual != expected_commitment.strip().lower():
        raise Mismatch(f"The seed hashes to {actual}, not to the commitment that you gave.")

    game, facts = set_up(record)
    _compare_deals(record, facts)
    for index, move in enumerate(record.moves):
        try:
            game, caused = apply_recorded(game, move)
        except (IllegalMove, ValueError) as error:
            raise Mismatch(f"moves[{index}] ({move.type} by seat {move.seat}): {error}") from None
        replayed = next(moves_in(((fact, None) for fact in caused), record.players))
        if move.type != "forfeit":
            replayed = replace(replayed, by=move.by, at=move.at, event_id=move.event_id)
            _compare(f"moves[{index}]", move, replayed)
        _compare_deals(record, caused)
        if _follows_a_timeout(move, record.moves[index - 1] if index else None):
            facts.append(TimedOut(move.seat))
        facts += caused
    if game.ending is None and record.end_reason in ("abandoned", "aborted"):
        game, caused = endings.call_off(game, record.end_reason)
        facts += caused
    if game.ending is None:
        raise Mismatch(f"The game is not over after the record's {len(record.moves)} moves.")

    again = make_record(record.game_id, game, record.players, facts)
    if record.scores.end_bonuses is None:  # older records do not itemise them
        again = replace(again, scores=replace(again.scores, end_bonuses=None))
    if (again.end_reason, record.end_reason) == ("resignation", "forfeit"):
        again = replace(again, end_reason="forfeit")  # older logs have no timeout for an idle game
    for part in ("deals", "scores", "end_reason"):
        _compare(part, getattr(record, part), getattr(again, part))
    if checksum(document) != record.checksum:
        raise Mismatch("The game replays, but the checksum differs: the record has been edited.")
    return facts


def set_up(record: Record) -> tuple[Game, list[Fact]]:
    """The game before its first move."""
    seats = len(record.players)
    for deal in record.preset_deals:
        named = {deal.upcard, *deal.stock}.union(*deal.hands)
        if strangers := sorted(named - set(DECK)):
            raise Mismatch(f"preset_deals names {strangers[0]!r}, which is not a card.")
    try:
        check_rules(rules := record.rules, seats)
        game = engine.new_game(rules, seats, record.seed, record.first_dealer, record.preset_deals)
    except InvalidSetup as error:
        raise Mismatch(f"The game could not have been set up. {error}") from None
    if record.format == 1:
        game = replace(game, sheet=replace(game.sheet, reach=(), entries=()))
    return engine.start(game, record.entropy) if record.deals else (game, [])


def _follows_a_timeout(move: RecordedMove, previous: RecordedMove | None) -> bool:
    same_turn = previous and previous.by == "clock" and previous.type.startswith("draw_")
    return move.type == "forfeit" or (move.by == "clock" and not same_turn)


def apply_recorded(game: Game, move: RecordedMove) -> tuple[Game, list[Fact]]:
    if move.type == "forfeit":
        engine.check_open(game)
        return endings.resign(game, move.seat, "forfeit")
    return engine.apply(game, move.seat, as_move(move))


def as_move(move: RecordedMove) -> Move:
    card = None if move.type.startswith("draw_") else move.card
    return Move(cast("MoveType", move.type), card, move.melds, move.layoffs)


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
