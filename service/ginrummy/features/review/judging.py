"""Playing a record again, and judging each move. This is pure, and it loads the evaluator."""

from collections.abc import Iterator
from statistics import fmean

from msgspec.structs import replace

from ginrummy.bots.backstory import Backstory
from ginrummy.bots.evaluator.judge import LEAST_BLAMED, Judge
from ginrummy.bots.evaluator.knowledge import Observer
from ginrummy.bots.evaluator.values import Evaluation
from ginrummy.bots.memory import cards_taken
from ginrummy.engine import game as engine
from ginrummy.engine.events import Event, Fact, SecretDeal
from ginrummy.engine.legality import is_a_choice
from ginrummy.engine.moves import Move
from ginrummy.engine.records.record import Record, RecordedMove
from ginrummy.engine.records.verify import apply_recorded, as_move, set_up
from ginrummy.engine.solver import mask_of
from ginrummy.engine.state import Game
from ginrummy.engine.view import event_for, view_for
from ginrummy.features.review import luck
from ginrummy.features.review.report import MOST_MOVES, Finding, Grade, Part
from ginrummy.messages import Message
from ginrummy.messages.wording import Params

MOVES_A_PART = 40  # under a fifth of a second
# The least loss of each grade. A loss within two standard errors is never blamed.
GRADES: tuple[tuple[float, Grade], ...] = (
    (8, "blunder"),
    (4, "mistake"),
    (LEAST_BLAMED, "inaccuracy"),
)


def parts_of(
    record: Record, first_move: int = 0, backstory: Backstory | None = None
) -> Iterator[Part]:
    """The review from `first_move` on, a part at a time. The last part may be empty."""
    game, facts = set_up(record)
    seats, moves, event_id = _Seats(backstory), record.moves[:MOST_MOVES], 0
    findings: list[Finding] = []
    deal_luck: list[tuple[int, int, float]] = []
    for index, move in enumerate(moves):
        seats.see(game, facts)
        event_id += len(facts)
        if index >= first_move and game.hand and move.type not in ("resign", "forfeit"):
            if isinstance(facts[-1], SecretDeal):
                dealt = luck.with_an_upcard(game, facts[-1])
                deal_luck += ((game.hand.number, n, seats.luck_of_deal(dealt, n)) for n in (0, 1))
            findings.append(seats.judge(game, move, move.event_id or event_id + 1))
        game, facts = apply_recorded(game, move)
        if index >= first_move and (index + 1) % MOVES_A_PART == 0 and index + 1 < len(moves):
            yield Part(findings, deal_luck, index + 1)
            findings, deal_luck = [], []
    yield Part(findings, deal_luck, len(moves))


def grade_of(loss: float, error: float) -> Grade:
    blamed = (grade for least, grade in GRADES if loss >= least and loss > 2 * error)
    return next(blamed, "good")


class _Seats:
    """What each seat has seen. A move is judged from this alone; only luck looks at the deck."""

    def __init__(self, backstory: Backstory | None) -> None:
        self._stories = {backstory.seat: backstory} if backstory else {}
        self._observers = [
            Observer(n, story.habits if (story := self._stories.get(n)) else None) for n in (0, 1)
        ]
        self._this_hand: list[list[Event]] = [[], []]

    def see(self, game: Game, facts: list[Fact]) -> None:
        for seat, observer in enumerate(self._observers):
            events = [event_for(fact, seat) for fact in facts]
            observer.see(events, game.rules.knock_limit)
            is_new_hand = facts and isinstance(facts[-1], SecretDeal)
            self._this_hand[seat] = events[-1:] if is_new_hand else self._this_hand[seat] + events

    def judge(self, game: Game, recorded: RecordedMove, event_id: int) -> Finding:
        seat, played = recorded.seat, as_move(recorded)
        if played.type == "knock":
            played = replace(played, melds=None)
        view = (judge := self._judge_for(game, seat)).view
        assert game.hand is not None
        assert view.you is not None
        upcard = view.discard_pile[-1] if view.discard_pile else None
        finding = Finding(
            event_id, view.hand_number, seat, view.you.cards, upcard, view.stock_count, played
        )
        if played.type == "draw_stock":
            seed = f"{game.seed} {view.hand_number}"
            gain = luck.of_draw(judge.evaluation, game.hand.stock, seed)
            finding = replace(finding, luck=round(gain, 2))
        if not is_a_choice(view.legal_moves) or recorded.by == "clock":
            return finding
        took = tuple(cards_taken(self._this_hand[seat], 1 - seat))
        finding = replace(finding, opponent_took=took, discard_pile=view.discard_pile)
        if view.knock:
            return _judge_layoffs(game, judge, finding)
        if played == judge.best:
            return replace(finding, best=played)
        loss, error = judge.loss_of(played)
        grade, reasons = grade_of(loss, error), _as_stored(judge.reasons(played))
        return replace(
            finding, best=judge.best, loss=loss, error=error, grade=grade, reasons=reasons
        )

    def luck_of_deal(self, game: Game, seat: int) -> float:
        view, known = (judge := self._judge_for(game, seat)).view, judge.known
        assert view.you is not None

        def worth(hand: int) -> float:
            return Evaluation(view, known._replace(held=hand)).worth_of([hand])[0]

        others = luck.other_deals(view, f"{game.seed} {seat}")
        return worth(mask_of(view.you.cards)) - fmean(map(worth, others))

    def _judge_for(self, game: Game, seat: int) -> Judge:
        view, story = view_for(game, seat), self._stories.get(seat)
        view = story.at_its_score(view) if story else view
        return Judge(view, self._this_hand[seat], self._observers[seat])


def _judge_layoffs(game: Game, judge: Judge, finding: Finding) -> Finding:
    """Every card that matters is known, so the cost is exact, and any cost is blamed."""

    def gain(move: Move) -> int:
        result = engine.apply(game, finding.seat, move)[0].last_hand
        assert result is not None
        return result.players[finding.seat].points - result.players[1 - finding.seat].points

    best, finding = judge.best, replace(finding, knock=judge.view.knock)
    if not (loss := gain(best) - gain(finding.played)):
        return replace(finding, best=finding.played)
    reasons = _as_stored(judge.reasons(finding.played))
    grade = grade_of(max(loss, LEAST_BLAMED), 0)
    return replace(finding, best=best, loss=loss, grade=grade, reasons=reasons)


def _as_stored(reasons: list[Message]) -> tuple[tuple[str, Params], ...]:
    return tuple((each.code, each.params) for each in reasons)
