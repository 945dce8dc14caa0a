"""Trying a decision again: the hand's own deal, and the moves that led to that decision."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ginrummy.bots.backstory import Backstory
from ginrummy.bots.evaluator.knowledge import Observer
from ginrummy.engine import dealing
from ginrummy.engine import game as engine
from ginrummy.engine.events import SecretDeal, StockReshuffled
from ginrummy.engine.legality import is_a_choice, legal_moves
from ginrummy.engine.moves import Move
from ginrummy.engine.records.record import RecordedMove, RecordedPlayer, moves_in
from ginrummy.engine.records.verify import as_move
from ginrummy.engine.scoring import blank_sheet, enter
from ginrummy.engine.state import Deal, Game
from ginrummy.engine.view import event_for
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play.change import MOST_EVENTS_REMEMBERED
from ginrummy.features.tables.reading import read_revealed
from ginrummy.features.tables.table import Table
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import invalid_field
from ginrummy.platform.redis.errors import retry_on_conflict

_FIELD = "from.event_id"


class PracticeRequest(Struct, frozen=True):
    game_id: str
    event_id: int


class Practice(NamedTuple):
    source: Table
    seat: int
    deal: Deal
    dealer: int
    moves: list[Move]
    backstory: Backstory


@retry_on_conflict
def practice_for(tables: Tables, caller: Caller, asked: PracticeRequest) -> Practice:
    source, event_id = read_revealed(tables, asked.game_id, caller), asked.event_id
    if len(source.seats) != 2:
        raise invalid_field("from.game_id", "practice_needs_two_seats")
    # A turn has four events at most. A knock is known only by the event that follows it.
    after = max(event_id - 4 * source.game.rules.max_turns - 8, 0)
    log = tables.store.read_anywhere(source.id, after=after, limit=event_id + 1 - after).log
    deals = [
        (each.id, each.fact)
        for each in log
        if isinstance(each.fact, SecretDeal) and each.id < event_id
    ]
    if not deals:
        raise invalid_field(_FIELD, "not_a_decision")
    deal_id, dealt = deals[-1]
    facts = [each.fact for each in log if each.id > deal_id]
    moves = list(moves_in(((fact, None) for fact in facts), [RecordedPlayer("")] * 2))
    ids = [deal_id + (move.event_id or 0) for move in moves]
    if event_id not in ids:
        raise invalid_field(_FIELD, "not_a_decision")
    if any(isinstance(fact, StockReshuffled) for fact in facts[: event_id - deal_id]):
        raise invalid_field(_FIELD, "practice_after_a_reshuffle")

    *earlier, decision = moves[: ids.index(event_id) + 1]
    game = _as_dealt(source.game, dealt)
    assert game.hand is not None
    deal = Deal(dealt.hands, dealt.upcard, game.hand.stock)
    for move in earlier:
        game, _ = engine.apply(game, move.seat, as_move(move))
    was_chosen = decision.by != "clock" and decision.type != "resign"
    if not was_chosen or not is_a_choice(legal_moves(game, decision.seat)):
        raise invalid_field(_FIELD, "not_a_decision")
    story = _backstory(tables, source, deal_id, decision, event_id - deal_id)
    return Practice(source, decision.seat, deal, dealt.dealer, list(map(as_move, earlier)), story)


def _as_dealt(finished: Game, dealt: SecretDeal) -> Game:
    """The log has no stock, so the hand is dealt again from the seed."""
    assert finished.hand is not None
    before = replace(finished.hand, number=dealt.hand_number - 1)
    game = replace(finished, hand=before, ending=None, standings=("active", "active"))
    return dealing.deal(game, dealt.dealer)[0]


def _backstory(
    tables: Tables, source: Table, deal_id: int, decision: RecordedMove, after_event: int
) -> Backstory:
    """The score and the opponent's habits at that deal, as the review knew them."""
    rules, seat, played = source.game.rules, decision.seat, as_move(decision)
    if source.backstory and source.backstory.seat == seat:
        return replace(source.backstory, played=played, after_event=after_event)
    after = max(deal_id - MOST_EVENTS_REMEMBERED, 0)
    log = tables.store.read_anywhere(source.id, after=after, limit=deal_id - after).log
    observer = Observer(seat)
    observer.see((event_for(each.fact, seat) for each in log), rules.knock_limit)
    sheet, dealt = blank_sheet(rules, 2), log[-1].fact
    assert isinstance(dealt, SecretDeal)
    for result in tables.store.hand_results(source)[: dealt.hand_number - 1]:
        sheet = enter(sheet, rules, result)
    columns = sheet.columns if rules.columns > 1 else ()
    return Backstory(seat, sheet.totals, columns, observer.habits, played, after_event)
