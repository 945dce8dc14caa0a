"""A review: as it is worked out and stored, and as it is sent."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ginrummy.engine.cards import Card, Cards
from ginrummy.engine.dealing import knock_limit_under
from ginrummy.engine.melds import Melds, arrange
from ginrummy.engine.moves import Move
from ginrummy.engine.rules import Rules
from ginrummy.engine.scoring import Scores
from ginrummy.engine.state import Knock
from ginrummy.features.review.win_chances import sheets_of, win_chances
from ginrummy.messages import Message, Params, Worded

Grade = Literal["best", "good", "inaccuracy", "mistake", "blunder"]

BLAMED = ("inaccuracy", "mistake", "blunder")
WORST = 5
MOST_MOVES = 2000  # about 40 hands. The rest of a longer game is left out.


class Finding(Struct, frozen=True, array_like=True):
    """One move. A move that was no choice has no `best`, and is kept only for its luck."""

    event_id: int
    hand_number: int
    seat: int
    cards: Cards
    upcard: Card | None
    stock_count: int
    played: Move
    luck: float = 0
    best: Move | None = None
    loss: float = 0
    error: float = 0
    grade: Grade = "best"
    reasons: tuple[tuple[str, Params], ...] = ()
    opponent_took: Cards | None = None
    discard_pile: Cards | None = None
    knock: Knock | None = None


class Part(Struct, frozen=True):
    """The findings for some consecutive moves, and the luck of the deals among them by seat."""

    findings: list[Finding]
    deal_luck: list[tuple[int, int, float]]  # hand number, seat, points
    next_move: int


class Decision(Struct):
    """`loss` is in points of that hand, weighed by what they do for winning the game.

    It is judged from what the seat could know then.
    `error` is its standard error. `cards` are those held before the move, with their best `melds`
    and the `deadwood_points` that those leave. `opponent_took` and `discard_pile` can be null in a
    stored review.
    """

    event_id: int
    hand_number: int
    seat: int
    cards: Cards
    melds: Melds
    deadwood_points: int
    upcard: Card | None
    stock_count: int
    played: Move
    best: Move
    loss: float
    error: float
    grade: Grade
    reasons: Annotated[
        list[Worded], Meta(description="Why `best` is better. Empty if it was played.")
    ]
    opponent_took: Annotated[Cards | None, Meta(description="From the pile, and still held.")]
    discard_pile: Cards | None
    knock: Annotated[Knock | None, Meta(description="What a `lay_off` answered.")]


class PlayerReview(Struct):
    """`luck` is what the deals and draws gave this seat, in points."""

    seat: int
    decisions: int
    points_lost: float
    luck: float


class HandReview(Struct):
    """The lists are by seat. `totals_before` is the score as the hand was dealt.

    `win_chances` are of winning the game, after this hand.
    """

    hand_number: int
    points_lost: list[float]
    luck: list[float]
    win_chances: list[float]
    totals_before: tuple[int, ...]
    knock_limit: int


class Review(Struct):
    players: list[PlayerReview]
    hands: list[HandReview]
    decisions: list[Decision]
    left_out: Annotated[Worded | None, Meta(description="What a very long game's review omits.")]
    worst: Annotated[
        list[list[int]],
        Meta(
            description="By seat: the `event_id`s of up to five blamed moves, the costliest first."
        ),
    ]


class ReviewProgress(Struct):
    progress: Annotated[float, Meta(description="From 0 to 1.")]


def review_of(
    parts: Sequence[Part], rules: Rules, scores: Scores, language: str, *, is_cut_short: bool
) -> Review:
    sheets = sheets_of(rules, scores)
    chances = win_chances(rules, sheets, scores.winner)
    findings = [finding for part in parts for finding in part.findings]
    first_upcards = {each.hand_number: each.upcard for each in reversed(findings)}
    hands: dict[int, HandReview] = {}

    def hand(number: int) -> HandReview:
        if number not in hands:
            after = [round(chance, 3) for chance in chances[number - 1]]
            limit = knock_limit_under(rules, first_upcards.get(number))
            before = sheets[number - 1].totals
            hands[number] = HandReview(number, [0, 0], [0, 0], after, before, limit)
        return hands[number]

    for number, seat, luck in (each for part in parts for each in part.deal_luck):
        hand(number).luck[seat] = round(luck, 2)
    for each in findings:
        totals = hand(each.hand_number)
        totals.points_lost[each.seat] = round(totals.points_lost[each.seat] + each.loss, 2)
        totals.luck[each.seat] = round(totals.luck[each.seat] + each.luck, 2)
    decisions = [_decision(each, each.best, language) for each in findings if each.best]
    players = [
        PlayerReview(
            seat=seat,
            decisions=sum(each.seat == seat for each in decisions),
            points_lost=round(sum(each.points_lost[seat] for each in hands.values()), 2),
            luck=round(sum(each.luck[seat] for each in hands.values()), 2),
        )
        for seat in (0, 1)
    ]
    blamed = sorted((f for f in findings if f.grade in BLAMED), key=lambda each: -each.loss)
    left_out = Message("review.cut_short", moves=MOST_MOVES, hand=max(hands, default=0))
    worst = [[each.event_id for each in blamed if each.seat == seat][:WORST] for seat in (0, 1)]
    omitted = left_out.worded(language) if is_cut_short else None
    return Review(players, list(hands.values()), decisions, omitted, worst)


def _decision(finding: Finding, best: Move, language: str) -> Decision:
    arranged = arrange(finding.cards)
    return Decision(
        event_id=finding.event_id,
        hand_number=finding.hand_number,
        seat=finding.seat,
        cards=finding.cards,
        melds=arranged.melds,
        deadwood_points=arranged.deadwood_points,
        upcard=finding.upcard,
        stock_count=finding.stock_count,
        played=finding.played,
        best=best,
        loss=finding.loss,
        error=finding.error,
        grade=finding.grade,
        reasons=[Message(code, **params).worded(language) for code, params in finding.reasons],
        opponent_took=finding.opponent_took,
        discard_pile=finding.discard_pile,
        knock=finding.knock,
    )
