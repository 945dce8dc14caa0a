"""Dealing a hand, from the shuffle or from a preset deal."""

from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from ginrummy.engine.cards import DECK, POINTS, Card, Cards, in_order, repeated
from ginrummy.engine.errors import InvalidSetup
from ginrummy.engine.events import Fact, SecretDeal
from ginrummy.engine.rules import Rules
from ginrummy.engine.shuffle import shuffled
from ginrummy.engine.state import Deal, Game, Hand
from ginrummy.messages import Message


def knock_limit_under(rules: Rules, first_upcard: Card | None) -> int:
    if not (rules.upcard_limit and first_upcard):
        return rules.knock_limit
    return 0 if first_upcard[0] == "A" else min(rules.knock_limit, POINTS[first_upcard])


def check_deals(deals: Sequence[Deal], seats: int, hand_size: int) -> None:
    errors = {}
    for index, preset in enumerate(deals):
        if len(preset.hands) != seats:
            errors[f"deals.{index}.hands"] = Message(
                "wrong_hand_count", needed=seats, given=len(preset.hands)
            )
        for seat, cards in enumerate(preset.hands):
            if len(cards) != hand_size:
                errors[f"deals.{index}.hands.{seat}"] = Message(
                    "wrong_card_count", needed=hand_size, given=len(cards)
                )
        if twice := repeated(chain(*preset.hands, [preset.upcard], preset.stock)):
            errors[f"deals.{index}"] = Message("cards_repeated", cards=twice)
    if errors:
        raise InvalidSetup(errors)


def deal(game: Game, dealer: int) -> tuple[Game, list[Fact]]:
    number = game.hand.number + 1 if game.hand else 1
    rules, size = game.rules, game.rules.hand_size
    seats = game.clockwise_from(dealer)
    order = shuffled(DECK, game.seed, game.entropy, number, 0)
    if number <= len(game.deals):
        order = _stacked(game.deals[number - 1], seats, order)

    cards: list[Cards] = [()] * len(game.standings)
    for place, seat in enumerate(seats):
        cards[seat] = in_order(order[place * size : (place + 1) * size])
    upcard, *stock = order[len(seats) * size :]

    hand = Hand(
        number=number,
        dealer=dealer,
        cards=tuple(cards),
        stock=tuple(stock),
        discards=(upcard,),
        knock_limit=knock_limit_under(rules, upcard),
        doubled=rules.spade_double and upcard[1] == "S",
        turn=seats[0],
    )
    dealt = SecretDeal(number, dealer, upcard, hand.cards, seats[0] if rules.eleven_cards else None)
    if rules.eleven_cards:
        held = tuple(map(dealt.held_by, range(len(cards))))
        hand = replace(hand, cards=held, discards=(), phase="discard", drawn=upcard)
    return replace(game, hand=hand), [dealt]


def _stacked(preset: Deal, seats: list[int], order: Cards) -> Cards:
    """The deck that deals `preset`, with the cards it does not use shuffled below."""
    top = (*chain.from_iterable(preset.hands[seat] for seat in seats), preset.upcard, *preset.stock)
    named = set(top)
    return (*top, *(card for card in order if card not in named))
