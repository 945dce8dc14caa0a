"""The lessons. Each is a preset deal, and the moves that its steps allow.

The texts are the messages `lesson.<id>.title`, `.1`, `.2` and so on, and `.ending`.
"""

from typing import NamedTuple

from ginrummy.engine.cards import Cards, parse_card
from ginrummy.engine.moves import DISCARD, DRAW_DISCARD, DRAW_STOCK, KNOCK, PASS, Move
from ginrummy.engine.state import Deal

LEARNER, COACH = 0, 1


class Script(NamedTuple):
    deal: Deal
    steps: list[tuple[int, list[Move]]]  # a seat, and the moves that it may choose from


def _cards(text: str) -> Cards:
    return tuple(map(parse_card, text.split()))


def _deal(learner: str, coach: str, upcard: str, stock: str = "") -> Deal:
    return Deal((_cards(learner), _cards(coach)), parse_card(upcard), _cards(stock))


def _discard(cards: str) -> list[Move]:
    return [DISCARD[card] for card in _cards(cards)]


def _knock(card: str) -> list[Move]:
    return [KNOCK[parse_card(card)]]


TAKE, DRAW = [DRAW_DISCARD], [DRAW_STOCK]

SCRIPTS = {
    "melds": Script(
        _deal("4H 5H 6H 9C 9D 9S 2C 3D KS QD", "AS 3S 5C 7C 8D TH JC 2H 6S KH", "7H"),
        [(LEARNER, TAKE), (LEARNER, _discard("KS QD"))],
    ),
    "drawing": Script(
        _deal("3S 4S 5S JC JD 8H 2D 6C AH KH", "QS QC 7D 7C 5D 4C 2H 9S TD JH", "QH", "8C 3D"),
        [
            *((COACH, TAKE), (COACH, _discard("9S")), (LEARNER, DRAW), (LEARNER, _discard("KH"))),
            *(
                (COACH, DRAW),
                (COACH, _discard("JH")),
                (LEARNER, TAKE),
                (LEARNER, _discard("8H 8C")),
            ),
        ],
    ),
    "first_upcard": Script(
        _deal("5C 6C 7C 2S 2H 9D TD 4H AS 8S", "AC 3C 3D 5S 6H 7H 9C JS QC 4D", "KH", "2D"),
        [(LEARNER, [PASS]), (COACH, [PASS]), (LEARNER, DRAW), (LEARNER, _discard("8S"))],
    ),
    "knocking": Script(
        _deal("3C 4C 5C 8D 8H 8S JS QS 2D 7H", "AD AH AC 4H 5H 6H 9C TD 3S 6D", "KS"),
        [(LEARNER, TAKE), (LEARNER, _knock("7H"))],
    ),
    "gin": Script(
        _deal("6D 7D 8D KC KH KS 2S 3S 4S 9H", "4H 5H 6H JC JD JH 9D 5S AC 3C", "5D"),
        [(LEARNER, TAKE), (LEARNER, _knock("9H"))],
    ),
    "undercut": Script(
        _deal("2S 2H 2D 5D 6D 7D 7C 9C AH 3S", "4C 5C 6C 9D 9H 9S JH QH 7S KD", "KH"),
        [(LEARNER, [PASS]), (COACH, TAKE), (COACH, _knock("KD"))],
    ),
    "safe_discards": Script(
        _deal("2C 3C 4C 5S 5D 5C 9H AD 3D 7S", "6H 7H QS KC KD 2S 4D TC 9S JD", "8H", "QD"),
        [(COACH, TAKE), (COACH, _discard("QS")), (LEARNER, DRAW), (LEARNER, _discard("QD"))],
    ),
    "knock_or_wait": Script(
        _deal("3S 4S 5S 7H 8H 9H 8D 9D KC 2C", "JC JS JH AC AD 4H 5D 6C QD 3H", "TD", "KS 6S"),
        [
            *((LEARNER, TAKE), (LEARNER, _discard("KC")), (COACH, DRAW), (COACH, _discard("KS"))),
            *((LEARNER, DRAW), (LEARNER, _knock("2C"))),
        ],
    ),
}
DEALS = [(script.deal,) for script in SCRIPTS.values()]
