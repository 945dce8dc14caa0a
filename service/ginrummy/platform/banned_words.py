"""Finding a banned word in a name, however it is disguised. This is pure.

A word counts only from one boundary to another, so "classic" and "Scunthorpe" are allowed. A
boundary is any character but a letter, a capital after a small letter, or any place in a script
that is written without spaces. Inside a word, characters that are not letters are passed over.

Ordinary spelling is no disguise: "Will" is not "mill", "Rose" is not "rosé", and the initial of
"Ana L." is not the end of a word.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from ginrummy.platform.letters import plain_letter, without_accents

_STAND_INS = dict(zip("013457@$!|+", ("o", "il", *"east", "a", "s", "i", "il", "t"), strict=True))
# Plain letters that are written for each other. Unicode's table has many more, such as w for m.
_LOOK_ALIKES = {"I": "l", "l": "i"}
SHORT_WORD = 5  # without its accents, such a word is often a name: rosé, péter
_INITIAL = r"(?<!\w)[A-Z](?!\w)\.?"
_ORDINARY_NAME = re.compile(
    rf"(?:(?:{_INITIAL} ?){{0,2}}[A-Z][a-z]+\b[ '-]?)+(?:{_INITIAL} ?){{0,2}}"
)
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")


class _Character(NamedTuple):
    plain: str  # with no case, accent or decoration
    readings: frozenset[str]  # all that it looks like
    is_letter: bool
    case: str  # "Lu" or "Ll", if it has one
    stands_alone: bool


class WordFilter:
    def __init__(self, words: Iterable[str], allowed_names: Iterable[str] = ()) -> None:
        self._spellings: dict[str, list[str]] = {}  # by a word's bare letters
        self._with_lone_letters: set[str] = set()  # phrases such as "ménage à trois"
        for word in words:
            bare = "".join(each.plain for each in _characters(word) if _counts(each))
            self._spellings.setdefault(bare, []).append(_accented_letters(word, bare))
            if 1 in map(len, without_accents(word).split()) and len(bare) > SHORT_WORD:
                self._with_lone_letters.add(bare)
        self._starts = {word[:end] for word in self._spellings for end in range(1, len(word) + 1)}
        allowed = sorted((unicodedata.normalize("NFC", n) for n in allowed_names), key=len)[::-1]
        pattern = "|".join(map(re.escape, allowed)) or "(?!)"
        self._allowed = re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)

    def finds_one_in(self, name: str) -> bool:
        name = unicodedata.normalize("NFC", name)
        parts = list(map(without_accents, self._allowed.split(name)))
        found = self._words_in(parts)
        if found and _ORDINARY_NAME.fullmatch(without_accents(name)):
            between_initials = [each for part in parts for each in re.split(_INITIAL, part)]
            found &= self._words_in(between_initials) | self._with_lone_letters
        spellings = (accented for word in found for accented in self._spellings[word])
        return any(set(accented) <= set(name.lower()) for accented in spellings)

    def _words_in(self, texts: Iterable[str]) -> set[str]:
        return {word for text in texts for word in self._spelt_by(_characters(text))}

    def _spelt_by(self, characters: list[_Character]) -> Iterator[str]:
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
            whole = longer | read if _is_drawn_out(characters, index) else longer
            if _is_boundary(characters, index + 1):
                yield from (word for word, plain in whole if plain and word in self._spellings)
            read = whole if character.is_letter else longer | read


def _accented_letters(word: str, bare: str) -> str:
    """Those that a name must have too."""
    if len(bare) > SHORT_WORD or not bare.isascii():
        return ""
    letters = unicodedata.normalize("NFC", word).lower()
    return "".join(char for char in letters if char.isalpha() and not char.isascii())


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
    return [each for char in without_accents(text) for each in _read(char)]


@lru_cache(maxsize=4096)
def _read(char: str) -> tuple[_Character, ...]:
    from confusable_homoglyphs.confusables import is_confusable  # it loads Unicode's table

    cases = {char, char.lower()}
    found = [each for case in cases for each in is_confusable(case, greedy=True) or ()]
    shapes = {plain_letter(shape["c"]) for each in found for shape in each["homoglyphs"]}
    category, plain = unicodedata.category(char), plain_letter(char)
    is_letter = category[0] in "LM" or plain.isalpha()
    stands_alone = unicodedata.name(char, "").startswith(_UNSPACED)
    readings = {shape for shape in shapes if len(shape) == 1} | set(_STAND_INS.get(char, ""))
    if char.isascii() and is_letter:
        readings = {*filterfalse(str.isascii, readings), *_LOOK_ALIKES.get(char, "")}
    return tuple(
        _Character(each, frozenset({each, *readings}), is_letter, category, stands_alone)
        for each in plain  # one, but for such as ß
    )
