"""Turning a message into words, from the gettext catalogues in this folder."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Annotated

from msgspec import Meta, Struct

ENGLISH = "en"
LANGUAGES = (ENGLISH, "es")

Value = int | str | tuple[str, ...]
Params = Annotated[dict[str, Value], Meta(description="The values that the text names.")]


class Worded(Struct, frozen=True):
    """A message with its text. Branch on `code`, and show `text`."""

    code: str
    params: Params
    text: str


class Message:
    """What to say, in no language yet. `str()` gives the English."""

    __slots__ = ("code", "params")

    def __init__(self, code: str, /, **params: Value) -> None:
        self.code, self.params = code, params

    def __str__(self) -> str:
        return self.text(ENGLISH)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.code, self.params) == (other.code, other.params)

    def __repr__(self) -> str:
        return f"Message({self.code!r}, **{self.params!r})"

    def text(self, language: str) -> str:
        return word(self.code, self.params, language)

    def worded(self, language: str) -> Worded:
        return Worded(self.code, self.params, self.text(language))


def word(code: str, params: Mapping[str, Value], language: str) -> str:
    forms = catalogue(language)[code]
    # Both languages have a form for one and a form for any other count.
    template = forms[0] if params.get("count") == 1 else forms[-1]
    return _Filler(language).vformat(template, (), params)


@cache
def catalogue(language: str) -> dict[str, tuple[str, ...]]:
    """The templates by code. The .po files are read as they are, so there is no build step."""
    from babel.messages.pofile import read_po  # slow to import, and most commands word nothing

    templates: dict[str, tuple[str, ...]] = {}
    with files(__package__).joinpath(f"{language}.po").open("rb") as source:
        for entry in read_po(source):
            if isinstance(entry.id, str):
                templates[entry.id] = (str(entry.string),)
            else:
                templates[entry.id[0]] = tuple(entry.string or ())
    del templates[""]  # the file's header
    return templates


class _Filler(Formatter):
    """Lists are joined by spaces, or with `:commas` by commas. `:words` spells a small number."""

    def __init__(self, language: str) -> None:
        self._language = language

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, tuple | list):
            return (", " if format_spec == "commas" else " ").join(value)
        if format_spec == "words" and isinstance(value, int):
            numbers = word("card_counts", {}, self._language).split()
            return numbers[value] if value < len(numbers) else str(value)
        return format(value, format_spec)
