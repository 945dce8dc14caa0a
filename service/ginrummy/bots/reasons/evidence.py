"""Facts of a position that a reason can cite."""

from ginrummy.bots.expert import Position
from ginrummy.bots.odds import PARTNERS
from ginrummy.engine.cards import Card, Cards, points
from ginrummy.engine.melds import arrange, gin_cards
from ginrummy.engine.rules import STOCK_RESERVE
from ginrummy.engine.solver import BIT, cards_of, mask_of, meld_makers, solve
from ginrummy.messages import Message


def without(cards: Cards, card: Card) -> Cards:
    return tuple(other for other in cards if other != card)


def ends_the_hand(position: Position) -> bool:
    """Whether a discard now leaves nobody another draw from the stock."""
    return _turns_left(position) <= 0


def will_draw_again(position: Position) -> bool:
    """Whether this seat gets another turn, if the others draw from the stock."""
    return _turns_left(position) >= position.view.standings.count("active")


def _turns_left(position: Position) -> int:
    view = position.view
    by_turns = view.rules.max_turns - position.memory.turns - 1
    if view.rules.reshuffle:
        return by_turns
    return min(by_turns, view.stock_count - STOCK_RESERVE)


def melding_draws(position: Position, kept: Cards) -> Cards:
    return melding_cards(mask_of(kept), position.odds.unseen)


def melding_cards(held: int, unseen: int) -> Cards:
    """The unseen cards that would go into a meld and so lower the deadwood."""
    now, makers = solve(held)[0], cards_of(meld_makers(held) & unseen)
    return tuple(card for card in makers if solve(held | BIT[card])[0] <= now)


def gin_draws(position: Position, kept: Cards) -> Cards:
    return cards_of(mask_of(gin_cards(kept)) & position.odds.unseen)


def partners(card: Card) -> list[int]:
    """The pairs that make a meld with this card, one mask each."""
    return [1 << a | 1 << b for a, b in PARTNERS[BIT[card].bit_length() - 1]]


def live_partners(position: Position, card: Card) -> list[int]:
    """Those pairs that the next player could be holding."""
    could_hold = position.odds.unseen | position.memory.rival_holds
    return [pair for pair in partners(card) if pair & could_hold == pair]


def among(pairs: list[int], cards: int) -> Cards:
    return cards_of(sum({bit for pair in pairs for bit in (pair & -pair, pair & pair - 1)}) & cards)


def best_pair(position: Position, kept: Cards, using: Card) -> Message | None:
    """The loose pair with `using` in it that most unseen cards would complete."""
    loose = arrange(kept).deadwood
    pairs = [cards_of(BIT[using] | BIT[card]) for card in without(loose, using) if using in loose]
    outs = {pair: cards_of(meld_makers(mask_of(pair)) & position.odds.unseen) for pair in pairs}
    pair = max(pairs, key=lambda pair: (len(outs[pair]), points(pair)), default=None)
    if pair is None or not outs[pair]:
        return None
    code = "reason.pair_for_set" if pair[0][0] == pair[1][0] else "reason.pair_for_run"
    return Message(code, pair=pair, cards=outs[pair], count=len(outs[pair]))


def open_run(position: Position, kept: Cards, using: Card) -> Message | None:
    """Two loose cards in a row, with the cards at both ends unseen."""
    others = {card for card in arrange(kept).deadwood if card[1] != using[1]}
    pair = best_pair(position, tuple(card for card in kept if card not in others), using)
    return pair if pair and pair.params["count"] == 2 else None
