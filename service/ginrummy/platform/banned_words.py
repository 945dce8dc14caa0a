"""Finding a banned word in a name, however it is disguised. This is pure.

A word counts only from one boundary to another, so "classic" and "Scunthorpe" are allowed. A
boundary is any character but a letter, a capital after a small letter, or any place in a script
that is written without spaces. Inside a word, characters that are not letters are passed over.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_STAND_INS = dict(zip("013457@$!|+", ("o", "il", *"east", "a", "s", "i", "il", "t"), strict=True))
_LATIN_LETTER = re.compile(r"(?:LATIN|INDICATOR SYMBOL) .*?LETTER (?:\w+ )*?([A-Z])\b(?! [A-Z]$)")
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")


class _Character(NamedTuple):
    plain: str  # with no case, accent or decoration
    readings: frozenset[str]  # all that it looks like
    is_letter: bool
    case: str  # "Lu" or "Ll", if it has one
    stands_alone: bool


class WordFilter:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = {"".join(c.plain for c in _characters(word) if _counts(c)) for word in words}
        self._starts = {word[:end] for word in self._words for end in range(1, len(word) + 1)}

    def finds_one_in(self, name: str) -> bool:
        characters = _characters(name)
        # Each is a word's start that has been read, and whether any of it was written plainly.
        read: set[tuple[str, bool]] = set()
        for index, character in enumerate(characters):
            before = read | {("", False)} if _is_boundary(characters, index) else read
            longer = {
                (start + reading, is_plain or character.is_letter or reading == character.plain)
                for start, is_plain in before
                for reading in character.readings
                if start + reading in self._starts
            }
            is_drawn_out = _is_drawn_out(characters, index)
            whole = longer | read if is_drawn_out else longer
            if _is_boundary(characters, index + 1) and any(
                p and s in self._words for s, p in whole
            ):
                return True
            read = whole if character.is_letter else longer | read
        return False


def _counts(character: _Character) -> bool:
    return unicodedata.category(character.plain)[0] not in "PZC"


def _is_boundary(characters: list[_Character], index: int) -> bool:
    if index in (0, len(characters)):
        return True
    left, right = characters[index - 1 : index + 1]
    if left.plain.isdigit() and right.plain.isdigit():
        return False
    if not (left.is_letter and right.is_letter) or left.stands_alone or right.stands_alone:
        return True
    return (left.case, right.case) == ("Ll", "Lu")


def _is_drawn_out(characters: list[_Character], index: int) -> bool:
    """A repeat in a run of three or more. Two are ordinary spelling: "good" is not "god"."""
    around = "".join(each.plain for each in characters[max(index - 2, 0) : index + 2])
    plain = characters[index].plain
    return index > 0 and characters[index - 1].plain == plain and plain * 3 in around


def _characters(text: str) -> list[_Character]:
    bare = "".join(char for char in unicodedata.normalize("NFKD", text) if not _is_accent(char))
    return [each for char in unicodedata.normalize("NFC", bare) for each in _read(char)]


def _is_accent(char: str) -> bool:
    """Not the vowel signs of Indic scripts, or the marks that voice a kana: those spell words."""
    name = unicodedata.name(char, "")
    return name.startswith(("COMBINING", "VARIATION")) and "KATAKANA" not in name


@lru_cache(maxsize=4096)
def _read(char: str) -> tuple[_Character, ...]:
    from confusable_homoglyphs.confusables import is_confusable  # it loads Unicode's table

    found = [
        each for case in {char, char.lower()} for each in is_confusable(case, greedy=True) or ()
    ]
    shapes = {_plain(shape["c"]) for each in found for shape in each["homoglyphs"]}
    category, plain = unicodedata.category(char), _plain(char)
    is_letter = category[0] in "LM" or plain.isalpha()
    stands_alone = unicodedata.name(char, "").startswith(_UNSPACED)
    readings = {shape for shape in shapes if len(shape) == 1} | set(_STAND_INS.get(char, ""))
    return tuple(
        _Character(each, frozenset({each, *readings}), is_letter, category, stands_alone)
        for each in plain  # one, but for such as ß
    )


def _plain(text: str) -> str:
    """Unicode's names tell that ø, ł and ᴋ are forms of o, l and k."""
    named = len(text) == 1 and _LATIN_LETTER.search(unicodedata.name(text, ""))
    return named[1].lower() if named and len(text.casefold()) == 1 else text.casefold()
