"""Why one discard is better than another."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ginrummy.bots import policy
from ginrummy.bots.expert import Position
from ginrummy.bots.prospects import Prospects
from ginrummy.bots.reasons import evidence
from ginrummy.bots.reasons.evidence import without
from ginrummy.bots.reasons.opinion import Opinion, Topic
from ginrummy.engine.cards import Card, Cards
from ginrummy.engine.melds import arrange
from ginrummy.engine.solver import BIT, bits, cards_of, mask_of, same_ranks
from ginrummy.messages import Message

CLEAR_GAP, LIKELY = 3, 20  # percent
BIG_GAP = 4  # points of deadwood
_TOPIC_OF: dict[str, Topic] = {
    **dict.fromkeys(
        ("deadwood", "loose_cards", "highest_loose", "deadwood_near_a_knock"), "deadwood"
    ),
    **dict.fromkeys(("danger", "danger_points"), "safety"),
    "promise": "promise",
}


class _Fact(NamedTuple):
    topic: Topic
    why: Message | None
    stands_out: bool = False  # a strong player would name it, whatever else counts


def compare(position: Position, card: Card, other: Card, opinion: Opinion | None) -> list[Message]:
    lead = Message("reason.discard", card=card, other=other)
    if evidence.ends_the_hand(position):
        may_be_taken = position.view.rules.last_discard_knock
        safer = _safety(position, card, other) if may_be_taken else None
        return [lead, safer or Message("reason.hand_ends")]

    gains = opinion.gains if opinion else _experts_gains(position, card, other)
    facts = sorted(
        (fact for fact in _facts(position, card, other, opinion) if fact.why),
        key=lambda fact: (not fact.stands_out, -gains.get(fact.topic, 0)),
    )
    if not facts:
        return [lead, *_with_no_fact(position, card, other, opinion)]
    # A second fact is given only if it stands out too, or counts for nearly as much as the first.
    least = max(gains.get(facts[0].topic, 0) / 2, 0)
    more = (fact for fact in facts[1:] if fact.topic != "safety_later")
    told = [facts[0], *(f for f in more if f.stands_out or gains.get(f.topic, 0) > least)]
    reasons = [lead]
    for topic, why, _ in told[:2]:
        reasons += filter(None, (why, opinion and _chance(topic, card, other, opinion)))
    return reasons


def _experts_gains(position: Position, card: Card, other: Card) -> dict[Topic, float]:
    ours, theirs = (position.plan(position.held, each).prospects for each in (card, other))
    gains: dict[Topic, float] = defaultdict(float)
    for name, weight, own, instead in zip(
        Prospects._fields, position.weights, ours, theirs, strict=True
    ):
        gains[_TOPIC_OF.get(name, "outs")] += weight * (own - instead)
    return gains


def _facts(position: Position, card: Card, other: Card, opinion: Opinion | None) -> Iterator[_Fact]:
    """Those that speak for `card`. The evaluator must agree with what is said of safety."""
    left = policy.discard_choices(position.view)
    yield _Fact("deadwood", _deadwood(position, card, other), left[other] - left[card] >= BIG_GAP)
    safe, risky = (opinion.fits[card], opinion.fits[other]) if opinion else (0, LIKELY)
    if risky > safe:
        took = _they_took(position, card, other)
        yield _Fact("safety", _safety(position, card, other), bool(took) and risky >= LIKELY)
    if evidence.will_draw_again(position):
        outs = _outs(position, card, other)
        yield _Fact("outs", outs, stands_out=True)
        yield _Fact("promise", None if outs else _ways(position, card, other))
        if safe >= risky + CLEAR_GAP and risky < LIKELY and not _they_took(position, other, card):
            yield _Fact("safety_later", _safety(position, other, card))


def _chance(topic: Topic, card: Card, other: Card, opinion: Opinion) -> Message | None:
    """The evaluator's estimate, which only ever follows a fact."""
    safe, risky = opinion.fits[card], opinion.fits[other]
    if topic == "safety" and risky >= safe + CLEAR_GAP:
        return Message("reason.chance_taken", card=card, other=other, chance=safe, instead=risky)
    if topic == "safety_later":
        return Message("reason.safe_for_later", other=other, chance=risky)
    likely, less_likely = opinion.out_chances
    if topic == "outs" and likely >= less_likely + LIKELY / 2:
        return Message("reason.out_chance", chance=likely, instead=less_likely, other=other)
    return None


def _with_no_fact(
    position: Position, card: Card, other: Card, opinion: Opinion | None
) -> list[Message]:
    """Nothing that can be named sets the two apart, so this says why `card` may go at all."""
    reasons = [_why_it_may_go(position, card)]
    if opinion is None or opinion.is_close:
        return [*reasons, Message("reason.close_call", card=card, other=other)]
    better, worse = map(round, opinion.points)
    worth = Message("reason.worth_more", card=card, other=other, points=better, instead=worse)
    chance = _chance("safety", card, other, opinion)
    return reasons + ([chance] if chance else [worth] * (better > worse))


def _why_it_may_go(position: Position, card: Card) -> Message:
    held, loose = position.you.cards, position.you.deadwood
    kept = without(held, card)
    if evidence.will_draw_again(position):
        if gins := evidence.gin_draws(position, kept):
            return Message("reason.gin_draws", cards=gins, count=len(gins))
        if card in loose and not evidence.best_pair(position, held, card):
            return Message("reason.has_no_partner", card=card)
        if draws := evidence.melding_draws(position, kept):
            return Message("reason.still_melds", card=card, cards=draws, count=len(draws))
    return Message("reason.leaves", card=card, deadwood=arrange(kept).deadwood_points)


def _deadwood(position: Position, card: Card, other: Card) -> Message | None:
    held = position.you.cards
    kept, instead = arrange(without(held, card)), arrange(without(held, other))
    if kept.deadwood_points >= instead.deadwood_points:
        return None
    for meld in kept.melds:
        if other in meld:
            return Message("reason.in_a_meld", other=other, meld=meld)
    left, other_left = kept.deadwood_points, instead.deadwood_points
    return Message(
        "reason.less_deadwood", card=card, other=other, deadwood=left, instead=other_left
    )


def _they_took(position: Position, card: Card, other: Card) -> Message | None:
    """Cards of one rank that they took are for a set, so they say nothing of a run."""
    held = position.memory.rival_holds
    in_sets = sum(bit for bit in bits(held) if (same_ranks(bit) & held).bit_count() > 1)

    def near(card: Card) -> Cards:
        telling = held & ~in_sets | held & same_ranks(BIT[card])
        return evidence.among(evidence.live_partners(position, card), telling)

    took = near(other)
    is_news = len(took) > len(near(card))
    return Message("reason.they_took", other=other, cards=took) if is_news else None


def _safety(position: Position, card: Card, other: Card) -> Message | None:
    memory = position.memory
    ours, theirs = (evidence.live_partners(position, each) for each in (card, other))
    if took := _they_took(position, card, other):
        return took
    if theirs and not ours:
        return Message("reason.cannot_meld", card=card, other=other)
    let_go = memory.rival_discarded | memory.rival_declined
    shed, other_shed = (evidence.among(evidence.partners(each), let_go) for each in (card, other))
    if len(shed) > len(other_shed) and len(ours) <= len(theirs):
        return Message("reason.they_let_go", card=card, cards=shed)
    if len(ours) < len(theirs):
        return Message(
            "reason.fewer_melds", card=card, other=other, count=len(ours), more=len(theirs)
        )
    return None


def _outs(position: Position, card: Card, other: Card) -> Message | None:
    kept, instead = (without(position.you.cards, each) for each in (card, other))
    gins, other_gins = (evidence.gin_draws(position, each) for each in (kept, instead))
    if len(gins) > len(other_gins):
        return Message("reason.gin_draws", cards=gins, count=len(gins))
    draws, other_draws = (evidence.melding_draws(position, each) for each in (kept, instead))
    if len(draws) > len(other_draws):
        extra = cards_of(mask_of(draws) & ~mask_of(other_draws))
        more = Message("reason.more_draws", other=other, cards=extra, count=len(extra))
        return evidence.best_pair(position, kept, other) or more
    run, lost = evidence.open_run(position, kept, other), evidence.open_run(position, instead, card)
    return None if lost else run


def _ways(position: Position, card: Card, other: Card) -> Message | None:
    within_reach = position.odds.unseen | position.held
    ways, other_ways = (
        sum(pair & within_reach == pair for pair in evidence.partners(each))
        for each in (card, other)
    )
    if other_ways > ways:
        return Message("reason.more_ways", card=card, other=other, count=other_ways, fewer=ways)
    return None
