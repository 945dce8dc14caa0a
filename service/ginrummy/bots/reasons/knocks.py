"""Why to knock, or to play on."""

from ginrummy.bots import policy
from ginrummy.bots.chances import Score
from ginrummy.bots.expert import Position
from ginrummy.bots.memory import turns_of
from ginrummy.bots.plain_wins import plain_win
from ginrummy.bots.reasons import evidence
from ginrummy.bots.reasons.evidence import without
from ginrummy.bots.reasons.opinion import Opinion
from ginrummy.engine.cards import Card
from ginrummy.engine.moves import Move
from ginrummy.engine.solver import cards_of
from ginrummy.messages import Message

EARLY_TURNS = 5  # of the opponent's
MANY_GIN_DRAWS = 3
REAL_RISK = 10  # percent


def knock(
    position: Position, card: Card, other: Move | None, opinion: Opinion | None
) -> list[Message]:
    view, left = position.view, policy.discard_choices(position.view)
    if left[card] == 0:
        return [Message("reason.gin", card=card, bonus=view.rules.gin_bonus)]
    if other is None:
        return [Message("reason.must_knock", card=card, deadwood=left[card])]
    if other.type == "knock" and other.card:
        lead = Message("reason.knock_not_knock", card=card, other=other.card)
        own, instead = left[card], left[other.card]
        if own >= instead:
            return [lead, Message("reason.fewer_layoffs")]
        why = Message(
            "reason.less_deadwood", card=card, other=other.card, deadwood=own, instead=instead
        )
        return [lead, why]

    reasons = [Message("reason.knock", card=card, deadwood=left[card])]
    if wins := why_it_wins(position):
        return [*reasons, *wins]
    if not evidence.will_draw_again(position):
        return [*reasons, Message("reason.no_more_turns")]
    reasons += (early := _early(position))
    if opinion and not early:
        reasons.append(Message("reason.undercut_chance", chance=opinion.undercut))
    gins = evidence.gin_draws(position, without(position.you.cards, other.card or card))
    if not gins:
        reasons.append(Message("reason.no_gin_draws"))
    elif len(gins) < MANY_GIN_DRAWS or not early:
        reasons.append(Message("reason.few_gin_draws", cards=gins, count=len(gins)))
    return reasons + (_race(opinion) if opinion else [])


def why_it_wins(position: Position) -> list[Message]:
    """Empty, unless this turn has a plain win."""
    view = position.view
    if (win := plain_win(view, position.events)) is None:
        return []
    need = len(view.totals) == 2 and Score.of(view).points_to_win(position.you.seat)
    return [
        *([Message("reason.game_in_reach", count=need)] if need else []),
        *_early(position),
        Message("reason.wins_the_game", chance=min(round(100 * win.chance), 99)),
    ]


def _early(position: Position) -> list[Message]:
    if not (turns := turns_of(position.events, position.rival)):
        return [Message("reason.no_turn_yet")]
    return [Message("reason.early", count=turns)] * (turns <= EARLY_TURNS)


def _race(opinion: Opinion) -> list[Message]:
    chance = opinion.they_end_next
    return [Message("reason.they_end_next", chance=chance)] if chance > 1 else []


def wait(
    position: Position, card: Card, knock_card: Card, opinion: Opinion | None
) -> list[Message]:
    view, memory = position.view, position.memory
    deadwood = policy.discard_choices(view)[knock_card]
    reasons = [Message("reason.wait", card=card, deadwood=deadwood)]
    kept, draws_again = without(position.you.cards, card), evidence.will_draw_again(position)
    if gins := evidence.gin_draws(position, kept) if draws_again else ():
        reasons.append(Message("reason.gin_draws", cards=gins, count=len(gins)))
    if len(reasons) > 1 and len(gins) >= MANY_GIN_DRAWS:
        return [*reasons, _bonuses(position)]
    turns = turns_of(position.events, position.rival)
    may_be_undercut = deadwood and (opinion is None or opinion.undercut >= REAL_RISK)
    if may_be_undercut and memory.rival_holds.bit_count() >= 2:
        took = cards_of(memory.rival_holds)
        reasons.append(Message("reason.undercut_they_took", cards=took, deadwood=deadwood))
    elif may_be_undercut and turns > EARLY_TURNS:
        stock = view.stock_count
        reasons.append(Message("reason.undercut_time", turns=turns, stock=stock, deadwood=deadwood))
    else:
        if draws_again and not gins and (draws := evidence.melding_draws(position, kept)):
            reasons.append(Message("reason.still_melds", card=card, cards=draws, count=len(draws)))
        return [*reasons, _bonuses(position)]
    return reasons + (
        [Message("reason.undercut_chance", chance=opinion.undercut)] if opinion else []
    )


def _bonuses(position: Position) -> Message:
    rules = position.view.rules
    return Message("reason.bonuses", gin=rules.gin_bonus, undercut=rules.undercut_bonus)
