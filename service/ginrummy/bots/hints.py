"""The expert's decision, put into words for a learner."""

from collections.abc import Sequence

from msgspec import Struct

from ginrummy.bots import policy
from ginrummy.bots.expert import Decision, decide
from ginrummy.bots.style import style_for
from ginrummy.engine.cards import POINTS, Card, Cards, points
from ginrummy.engine.events import Event
from ginrummy.engine.melds import arrange, gin_cards
from ginrummy.engine.moves import Move
from ginrummy.engine.solver import BIT, cards_of, mask_of, meld_makers
from ginrummy.engine.view import View

RISKY = 0.15
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

# An ordinary chance to knock. A hint names what sets a position apart from it.
_ORDINARY = {
    "late": 0.6,
    "very_late": 0.36,
    "deadwood_late": 0.3,
    "gin_draws": 1,
    "loose_cards": 0.67,
    "rival_pickups": 0.5,
    "layoff_points": 0.1,
}
_TIME = ("late", "very_late", "deadwood_late")
# Each reason, with the facts that it puts into words. The one that weighed most is given.
_FOR_KNOCKING = {
    "it is early, so your opponent probably holds much more": [(name, "low") for name in _TIME],
    "{only}{gin_cards} would give you gin next turn": [
        ("gin_draws", "low"),
        ("loose_cards", "high"),
    ],
    "these points could win the game": [("game_in_reach", "high")],
    "the hand is about to end with no score": [("last_chance", "high")],
    "your opponent is still shedding high cards": [("rival_discards_high", "high")],
    "nothing can be laid off in this game": [("no_layoffs", "high")],
    "gin pays little extra in this game": [("bonuses", "low")],
}
_FOR_WAITING = {
    "this late, a knock wins little and may be undercut": [(name, "high") for name in _TIME],
    "{gin_cards} would give you gin next turn": [("gin_draws", "high")],
    "your opponent has been building melds from the pile": [("rival_pickups", "high")],
    "your opponent's low discards suggest an undercut": [("rival_discards_high", "low")],
    "gin and undercuts pay well in this game": [("bonuses", "high")],
}


class Hint(Struct, frozen=True):
    move: Move
    reason: str


def hint(view: View, events: Sequence[Event]) -> Hint:
    decision = decide(view, events)
    word = {"discard": _discard, "knock": _knock, "draw_discard": _take, "big_gin": _big_gin}
    return Hint(decision.move, word.get(decision.move.type, _decline)(view, decision))


def _big_gin(view: View, decision: Decision) -> str:
    return f"Every card is in a meld: big gin scores a bonus of {view.rules.big_gin_bonus}."


def _take(view: View, decision: Decision) -> str:
    upcard, you = view.discard_pile[-1], policy.own_hand(view)
    if not decision.plans:
        return f"Take {upcard}: it gives you gin."
    kept = arrange(_without((*you.cards, upcard), decision.plans[0].discard))
    for meld in kept.melds:
        if upcard in meld:
            return f"Take {upcard}: it melds with {' '.join(_without(meld, upcard))}."
    if draw := _best_draw(kept.deadwood, decision.unseen, using=upcard):
        gain = f"it goes with {' '.join(_without(draw[0], upcard))}, and {draw[1]}"
    elif kept.deadwood_points < you.deadwood_points:
        gain = f"it cuts your deadwood from {you.deadwood_points} to {kept.deadwood_points}"
    else:
        gain = f"it has more ways to meld than {decision.plans[0].discard}"
    free = (
        " The first upcard is free: it costs you no draw." if view.phase == "upcard_offer" else ""
    )
    return f"Take {upcard}: {gain}.{free}"


def _decline(view: View, decision: Decision) -> str:
    upcard = view.discard_pile[-1]
    if len(view.legal_moves) == 1:
        return "Everyone passed the upcard, so you must draw from the stock."
    action = "Pass" if view.phase == "upcard_offer" else "Draw from the stock"
    if policy.upcard_melds(view):
        return f"{action}: {upcard} would meld, but gains less than a fresh card is likely to."
    return f"{action}: {upcard} makes no meld, and does too little for your hand."


def _discard(view: View, decision: Decision) -> str:
    plan, you = decision.plans[0], policy.own_hand(view)
    card, kept = plan.discard, arrange(_without(you.cards, plan.discard))
    sentences = [f"Do not knock yet: {_why_wait(view, decision)}."] if decision.knock_facts else []

    dearest = min(decision.plans, key=lambda other: other.prospects.deadwood)
    if card not in you.deadwood:
        why = "your melds can spare it"
    elif dearest.prospects.deadwood == plan.prospects.deadwood:
        why = f"it sheds {POINTS[card]} deadwood, as much as any card can"
    elif dearest.prospects.danger > max(RISKY, plan.prospects.danger):
        why = f"{dearest.discard} would shed more, but is likelier to complete an opponent's meld"
    else:
        why = f"it has less chance of melding than {dearest.discard}"
        if dearest.prospects.melding_draws >= plan.prospects.melding_draws:
            why = f"on balance it is worth less to you than {dearest.discard}"
    sentences.append(f"Discard {card}: {why}.")
    if draw := _best_draw(kept.deadwood, decision.unseen):
        sentences.append(f"Keep {' '.join(draw[0])}: {draw[1]}.")
    return " ".join(sentences)


def _knock(view: View, decision: Decision) -> str:
    card = decision.move.card
    if decision.knock_facts is None or card is None:
        return f"Knock with {card}: that is gin, and gin cannot be undercut."
    why = _weightiest(view, decision, _FOR_KNOCKING, 1) or "waiting for gin is not worth the risk"
    return f"Knock with {card}, leaving {policy.discard_choices(view)[card]} deadwood: {why}."


def _why_wait(view: View, decision: Decision) -> str:
    why = _weightiest(view, decision, _FOR_WAITING, -1)
    return why or "playing on for gin or an undercut should score more"


def _weightiest(
    view: View, decision: Decision, reasons: dict[str, list[tuple[str, str]]], direction: int
) -> str | None:
    weights, terms = style_for(view).knocking, {}
    for name, value in (decision.knock_facts or {}).items():
        excess = value - _ORDINARY.get(name, 0)
        terms[name, "high" if excess > 0 else "low"] = weights[name] * excess
    pushes = {
        words: direction * sum(terms.get(fact, 0) for fact in facts)
        for words, facts in reasons.items()
    }
    words = max(pushes, key=pushes.__getitem__)
    if pushes[words] <= 0:
        return None
    kept = _without(policy.own_hand(view).cards, decision.plans[0].discard)
    count = (mask_of(gin_cards(kept)) & decision.unseen).bit_count()
    return words.format(only="only " * (count > 0), gin_cards=_counted(count, "unseen card"))


def _best_draw(loose: Cards, unseen: int, using: Card | None = None) -> tuple[Cards, str] | None:
    """The pair of loose cards that most unseen cards would complete, and a phrase for that."""
    pairs = [(a, b) for a in loose for b in loose if BIT[a] < BIT[b] and using in (None, a, b)]
    outs = {pair: cards_of(meld_makers(mask_of(pair)) & unseen) for pair in pairs}
    pair = max(pairs, key=lambda pair: (len(outs[pair]), points(pair)), default=None)
    if pair is None or not outs[pair]:
        return None
    cards = outs[pair]
    verb, meld = "complete" + "s" * (len(cards) == 1), "set" if pair[0][0] == pair[1][0] else "run"
    return pair, f"{_counted(len(cards), 'unseen card')} ({' '.join(cards)}) {verb} the {meld}"


def _counted(count: int, noun: str) -> str:
    return f"{_NUMBERS[count] if count < len(_NUMBERS) else count} {noun}{'s' * (count != 1)}"


def _without(cards: Cards, card: Card) -> Cards:
    return tuple(other for other in cards if other != card)
