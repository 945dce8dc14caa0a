"""Why to take the upcard, or to leave it."""

from ginrummy.bots import policy
from ginrummy.bots.expert import Position
from ginrummy.bots.reasons import evidence
from ginrummy.bots.reasons.evidence import without
from ginrummy.bots.reasons.knocks import why_it_wins
from ginrummy.bots.reasons.opinion import Opinion
from ginrummy.engine.melds import arrange
from ginrummy.engine.solver import BIT
from ginrummy.messages import Message


def take(position: Position, opinion: Opinion | None) -> list[Message]:
    view, you = position.view, position.you
    upcard, least = view.discard_pile[-1], policy.deadwood_after_taking(view)
    if policy.is_last_discard_offer(view):
        lead = Message("reason.take_not_pass", card=upcard)
        return [lead, Message("reason.last_knock", deadwood=least)]
    is_offer = view.phase == "upcard_offer"
    reasons = [Message("reason.take_not_pass" if is_offer else "reason.take", card=upcard)]
    plans = (position.plan(position.held | BIT[upcard], card) for card in you.cards)
    discard = (opinion and opinion.after_taking) or max(plans).discard
    cards = without((*you.cards, upcard), discard)
    kept = arrange(cards)
    meld = next((meld for meld in kept.melds if upcard in meld), None)
    if least == 0:
        return [*reasons, Message("reason.gives_gin")]
    if wins := why_it_wins(position):
        return [*reasons, Message("reason.allows_knock", deadwood=least), *wins]
    after, gins = kept.deadwood_points, evidence.gin_draws(position, cards)
    is_nearer = len(gins) > len(evidence.gin_draws(position, you.cards))
    gin = [Message("reason.gin_draws", cards=gins, count=len(gins))] * is_nearer
    cut = [Message("reason.cuts_deadwood", deadwood=you.deadwood_points, after=after)] * (
        opinion is not None and after < you.deadwood_points
    )
    if meld:
        return [*reasons, Message("reason.melds_with", cards=without(meld, upcard)), *cut, *gin]
    if gin:
        reasons += *cut, *gin
    elif least <= view.knock_limit < you.deadwood_points:
        reasons.append(Message("reason.allows_knock", deadwood=least))
    elif pair := evidence.best_pair(position, cards, upcard):
        reasons += pair, *cut
    elif least < you.deadwood_points:
        reasons.append(Message("reason.cuts_deadwood", deadwood=you.deadwood_points, after=least))
    else:
        reasons.append(Message("reason.replaces", other=discard))
    return reasons + [Message("reason.upcard_is_free")] * is_offer


def decline(position: Position) -> list[Message]:
    view, now = position.view, position.you.deadwood_points
    upcard, least = view.discard_pile[-1], policy.deadwood_after_taking(view)
    if policy.is_last_discard_offer(view):
        return [
            Message("reason.pass", card=upcard),
            Message("reason.last_undercut", deadwood=least),
        ]
    reasons = [
        Message("reason.pass" if view.phase == "upcard_offer" else "reason.draw", card=upcard)
    ]
    melds = any(upcard in meld for meld in arrange((*position.you.cards, upcard)).melds)
    if least >= now:
        code = "reason.melds_for_nothing" if melds else "reason.no_meld_no_gain"
        reasons.append(Message(code, card=upcard, deadwood=now))
    else:
        code = "reason.melds_for_little" if melds else "reason.no_meld_small_gain"
        reasons.append(Message(code, card=upcard, deadwood=now, after=least))
    if gins := evidence.gin_draws(position, position.you.cards):
        reasons.append(Message("reason.stock_has_gin", cards=gins, count=len(gins)))
    elif draws := evidence.melding_draws(position, position.you.cards):
        reasons.append(Message("reason.stock_has_melds", cards=draws, count=len(draws)))
    return reasons
