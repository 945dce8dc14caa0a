"""The expert's decision, put into words for a learner."""

from collections.abc import Sequence

from msgspec import Struct

from ginrummy.bots import policy
from ginrummy.bots.expert import Decision, decide
from ginrummy.engine.cards import POINTS, Card, Cards, points
from ginrummy.engine.events import Event
from ginrummy.engine.melds import arrange
from ginrummy.engine.moves import Move
from ginrummy.engine.solver import BIT, cards_of, mask_of, meld_makers
from ginrummy.engine.view import View

RISKY = 0.15
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

# A knock term is named only when it pushed the way that its words claim.
_FOR_KNOCKING = {
    "game_in_reach": "these points could win the game",
    "game_in_sight": "you are close to the target, so sure points count most",
    "last_chance": "the hand is about to end with no score",
    "loose_cards": "gin is still far off",
    "rival_discards_high": "your opponent is still shedding high cards",
    "no_layoffs": "nothing can be laid off in this game",
    "bonuses": "gin pays little extra in this game",
}
_FOR_WAITING = {
    "rival_pickups": "your opponent has been building melds from the pile",
    "rival_discards_high": "your opponent's low discards suggest a hand that would undercut you",
    "layoff_points": "you could lay off and undercut if your opponent knocks",
    "deadwood_late": "this much deadwood is easily undercut by now",
    "bonuses": "gin and undercuts pay well in this game",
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
    sentences = [f"Do not knock yet: {_why_wait(decision)}."] if decision.knock_terms else []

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
    card, terms = decision.move.card, decision.knock_terms
    if terms is None or card is None:
        return f"Knock with {card}: that is gin, and gin cannot be undercut."
    reasons = {words: terms[name] for name, words in _FOR_KNOCKING.items()}
    reasons["it is early, so your opponent probably holds much more"] = _earliness(terms)
    why = max(reasons, key=reasons.__getitem__)
    if reasons[why] <= 0:
        why = "waiting for gin is not worth the risk"
    return f"Knock with {card}, leaving {policy.discard_choices(view)[card]} deadwood: {why}."


def _why_wait(decision: Decision) -> str:
    terms, plan = decision.knock_terms or {}, decision.plans[0]
    reasons = {words: terms[name] for name, words in _FOR_WAITING.items()}
    reasons["this late, a knock wins little and may be undercut"] = _earliness(terms)
    gin_draws = _counted(max(1, round(plan.prospects.gin_draws)), "card")
    reasons[f"about {gin_draws} still to come would give you gin"] = terms["gin_draws"]
    why = min(reasons, key=reasons.__getitem__)
    return why if reasons[why] < 0 else "playing on for gin or an undercut should score more"


def _earliness(terms: dict[str, float]) -> float:
    return terms["always"] + terms["late"] + terms["very_late"]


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
