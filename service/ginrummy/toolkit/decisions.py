"""A record as a table, with a row for each decision. docs/reference/research.md has the columns."""

from collections.abc import Iterator
from typing import NamedTuple

from ginrummy.bots.memory import cards_taken, turns_of
from ginrummy.engine.events import Discarded, Event, SecretDeal
from ginrummy.engine.legality import is_a_choice, legal_moves
from ginrummy.engine.records.narration import grouped, printable
from ginrummy.engine.records.record import Record, RecordedMove
from ginrummy.engine.records.verify import apply_recorded, as_move, set_up
from ginrummy.engine.state import Game
from ginrummy.engine.view import event_for, view_for


class Decision(NamedTuple):
    game_id: str
    rules: str
    hand: int
    turn: int
    seat: int
    player: str
    score: int
    other_scores: str
    columns: str
    phase: str
    cards: str
    deadwood: int
    knock_limit: int
    doubled: bool
    stock_count: int
    discard_pile: str
    others_took: str
    others_discarded: str
    knock: str
    move: str
    card: str
    hand_outcome: str
    hand_won: bool
    hand_points: int
    other_hand_points: int
    game_won: bool
    end_reason: str


def decisions_in(record: Record) -> Iterator[Decision]:
    game, facts = set_up(record)
    public: list[Event] = []  # this hand's
    for move in record.moves:
        if facts and isinstance(facts[-1], SecretDeal):
            public, facts = [], facts[-1:]
        public += (event_for(fact, None) for fact in facts)
        was_chosen = move.by != "clock" and move.type not in ("resign", "forfeit")
        if was_chosen and is_a_choice(legal_moves(game, move.seat)):
            yield _decision(record, game, public, move)
        game, facts = apply_recorded(game, move)


def _decision(record: Record, game: Game, public: list[Event], made: RecordedMove) -> Decision:
    """All but the last six columns come from the seat's view and the public events."""
    seat, move, seats = made.seat, as_move(made), len(record.players)
    view, others = view_for(game, seat), [(seat + n) % seats for n in range(1, seats)]
    assert view.you is not None
    result = next(iter(record.scores.hands[view.hand_number - 1 : view.hand_number]), None)
    points = {shown.seat: shown.points for shown in result.players} if result else {}
    return Decision(
        game_id=_as_text(record.game_id),
        rules=_as_text(view.rules.preset),
        hand=view.hand_number,
        turn=turns_of(public, seat) + 1,
        seat=seat,
        player=_as_text(record.players[seat].name),
        score=view.totals[seat],
        other_scores=" ".join(str(view.totals[other]) for other in others),
        columns=" ".join(f"{c.totals[seat]}:{c.totals[others[0]]}" for c in view.columns),
        phase=view.phase or "",
        cards=" ".join(view.you.cards),
        deadwood=view.you.deadwood_points,
        knock_limit=view.knock_limit,
        doubled=view.doubled,
        stock_count=view.stock_count,
        discard_pile=" ".join(view.discard_pile),
        others_took=" ".join(card for other in others for card in cards_taken(public, other)),
        others_discarded=" ".join(
            e.card for e in public if type(e) is Discarded and e.seat != seat
        ),
        knock=grouped(view.knock.melds, view.knock.deadwood) if view.knock else "",
        move=move.type,
        card=move.card or " ".join(move.layoffs or ()),
        hand_outcome=result.outcome if result else "unfinished",
        hand_won=result is not None and result.winner == seat,
        hand_points=points.get(seat, 0),
        other_hand_points=sum(points.get(other, 0) for other in others),
        game_won=record.scores.winner == seat,
        end_reason=record.end_reason,
    )


def _as_text(text: str) -> str:
    """A spreadsheet could take whatever does not begin with a letter for a formula or a number."""
    return "'" * (not text[:1].isalpha()) + printable(text)
