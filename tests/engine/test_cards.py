import pytest

from ginrummy.engine.cards import DECK, parse_card


@pytest.mark.parametrize(
    "text",
    [
        *("TH", "th", " tH ", "10H", "0H", "HT", "H10", "T♥", "♥10", "T♡", "10♥\ufe0f"),
        *("♥\ufe0e10", "10 of Hearts", "ten  of hearts"),
    ],
)
def test_spellings(text):
    assert parse_card(text) == "TH"


def test_every_card_reads_as_itself():
    assert tuple(map(parse_card, DECK)) == DECK
    assert parse_card("queen of spades") == parse_card("Q♤") == "QS"


@pytest.mark.parametrize("text", ["", "1H", "11H", "TX", "THH", "T H", "joker", "ten of"])
def test_anything_else_is_refused_by_name(text):
    with pytest.raises(ValueError, match=f"'{text}' is not a card"):
        parse_card(text)
