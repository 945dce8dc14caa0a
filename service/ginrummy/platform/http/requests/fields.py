"""Strict fields and the bases of request schemas. Their errors are messages, not English text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial
from typing import Any, ClassVar, NoReturn

import msgspec
from marshmallow import EXCLUDE, Schema, ValidationError, fields, post_load, pre_load

from ginrummy.engine.cards import Card, parse_card
from ginrummy.engine.errors import Malformed
from ginrummy.messages import Message

MAX_NAME = 40
MAX_METADATA_BYTES = 2048
LARGEST_ID = 2**31 - 1

_TEXT_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e")
# Letters and symbols that draw nothing: the Hangul fillers, the blank Braille cell, a null note.
_BLANK_LETTERS = frozenset("\u115f\u1160\u3164\uffa0\u2800\U0001d159")
_WHOLE_NUMBER = re.compile(r"([0-9]{1,19})(\.0+)?")
_NOTHING: tuple[object, ...] = (None, "", [], {})


def refuse(code: str, field: str = "_schema", /, **params: int | str | tuple[str, ...]) -> NoReturn:
    raise ValidationError([Message(code, **params)], field)


class Request(Schema):
    """Unknown fields are refused. An optional field that is null or empty counts as absent."""

    error_messages: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        "type": Message("not_an_object"),
        "unknown": Message("unknown_field"),
    }

    builds: ClassVar[Callable[..., object]] = dict  # what the loaded fields are handed to

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.allow_none = not field_obj.required

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> object:
        return type(self).builds(**data)

    @pre_load
    def _drop_empty(self, data: object, **_: object) -> object:
        """Unity cannot write null, and sends "" or [] for a field that it has not set."""
        if not isinstance(data, dict):
            return data
        known = {field.data_key or name: field for name, field in self.fields.items()}
        return {
            name: value
            for name, value in data.items()
            if name not in known or known[name].required or value not in _NOTHING
        }


class Query(Request):
    """Unknown parameters are ignored, since proxies and analytics add their own."""

    class Meta:
        unknown = EXCLUDE

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        """A query string has no null."""

    @post_load
    def _build(self, data: dict[str, Any], **_: object) -> object:
        return dict.fromkeys(self.fields) | data


class _Worded(fields.Field[Any]):
    default_error_messages: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        "required": [Message("field_required")],
        "null": [Message("field_is_null")],
    }

    def __init__(self, *args: Any, about: str = "", **options: Any) -> None:
        super().__init__(*args, **options)
        self.metadata = {**self.metadata, **({"description": about} if about else {})}

    def document(self, **keywords: object) -> None:
        """Add keywords to this field's JSON Schema."""
        self.metadata = {**keywords, **self.metadata}


class Integer(_Worded, fields.Integer):
    """Godot and Lua write 1 as 1.0, which JSON Schema counts as a whole number too."""

    def __init__(self, low: int, high: int, **options: Any) -> None:
        super().__init__(**options)
        self.low, self.high = low, high
        self.document(minimum=low, maximum=high)

    def _deserialize(self, value: Any, *args: Any, **options: Any) -> int:
        is_whole = type(value) is int or (type(value) is float and value.is_integer())
        if not (is_whole and self.low <= value <= self.high):
            refuse("out_of_range", low=self.low, high=self.high)
        return int(value)


class IntegerChoice(Integer):
    def __init__(self, choices: Sequence[int], **options: Any) -> None:
        super().__init__(min(choices), max(choices), **options)
        self.choices = choices

    def _deserialize(self, value: Any, *args: Any, **options: Any) -> int:
        if isinstance(value, bool) or value not in self.choices:
            refuse("not_a_choice", choices=tuple(map(str, self.choices)))
        return int(value)


class QueryInteger(Integer):
    """A whole number in a query string or header."""

    def _deserialize(self, value: Any, *args: Any, **options: Any) -> int:
        match = _WHOLE_NUMBER.fullmatch(value)
        return super()._deserialize(int(match[1]) if match else None)


class Boolean(_Worded, fields.Boolean):
    def _deserialize(self, value: object, *args: Any, **options: Any) -> bool:
        if not isinstance(value, bool):
            refuse("not_true_or_false")
        return value


class QueryBoolean(Boolean):
    def _deserialize(self, value: Any, *args: Any, **options: Any) -> bool:
        return super()._deserialize({"true": True, "false": False}.get(value.lower()))


class Text(_Worded, fields.String):
    def __init__(self, longest: int, **options: Any) -> None:
        super().__init__(**options)
        self.longest = longest
        self.document(maxLength=longest, **({"minLength": 1} if self.required else {}))

    def _deserialize(self, value: object, *args: Any, **options: Any) -> str:
        if not isinstance(value, str):
            refuse("not_text")
        if not 1 <= len(value) <= self.longest:
            refuse("text_length", high=self.longest)
        return value


class Choice(_Worded, fields.String):
    """One of a few words, in any letter case."""

    def __init__(self, choices: Iterable[str], **options: Any) -> None:
        super().__init__(**options)
        self.choices = tuple(choices)

    def _deserialize(self, value: object, *args: Any, **options: Any) -> str:
        if not isinstance(value, str) or value.lower() not in self.choices:
            refuse("not_a_choice", choices=self.choices)
        return value.lower()


class Name(Text):
    def __init__(self, longest: int = MAX_NAME, **options: Any) -> None:
        about = "Any script, no control characters. Show it as text, never as HTML."
        super().__init__(longest, about=about, **options)

    def _deserialize(self, value: object, *args: Any, **options: Any) -> str:
        name = super()._deserialize(value)
        for char in name:
            category = unicodedata.category(char)
            if category in ("Cc", "Zl", "Zp") or char in _TEXT_DIRECTION_OVERRIDES:
                refuse("control_character", character=f"U+{ord(char):04X}")
        if not any(map(_is_visible, name)):
            refuse("blank_name")
        return name


def _is_visible(char: str) -> bool:
    """Spaces, format characters and combining marks show nothing by themselves."""
    category = unicodedata.category(char)
    is_reserved_blank = category == "Cn" and not 0x1F000 <= ord(char) < 0x40000  # newer emoji, CJK
    shows_nothing = category in ("Zs", "Cf", "Mn", "Me") or char in _BLANK_LETTERS
    return not (shows_nothing or is_reserved_blank)


class _Spelt(Text):
    """Text that has only these characters."""

    def __init__(self, longest: int, characters: str, fault: str, about: str) -> None:
        super().__init__(longest, about=about)
        self.pattern, self.fault = f"^[{characters}]*$", fault
        self.document(pattern=self.pattern)

    def _deserialize(self, value: object, *args: Any, **options: Any) -> str:
        if not re.fullmatch(self.pattern, text := super()._deserialize(value)):
            refuse(self.fault)
        return text


_OF_ENTROPY = "Random letters and digits that are mixed into every shuffle."
_OF_A_REFERENCE = "Needs the API key. Results show it, also after an erasure, so name nobody in it."
Entropy = partial(_Spelt, 64, "A-Za-z0-9", "not_letters_and_digits", _OF_ENTROPY)
Avatar = partial(_Spelt, 40, "a-z0-9_-", "not_an_avatar", "An id of your app's choosing.")
Reference = partial(Text, 100, about=_OF_A_REFERENCE)


class Time(_Worded, fields.String):
    """RFC 3339, read as epoch milliseconds."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.document(format="date-time")

    def _deserialize(self, value: object, *args: Any, **options: Any) -> Any:
        try:
            time = msgspec.convert(value, datetime)
        except msgspec.ValidationError:
            refuse("not_a_time")
        if time.tzinfo is None or not 2000 <= time.year <= 2200:
            refuse("not_a_time")
        return round(time.timestamp() * 1000)


class CardInput(_Worded):
    def _deserialize(self, value: object, *args: Any, **options: Any) -> Card:
        if not isinstance(value, str):
            refuse("card_is_text")
        try:
            return parse_card(value)
        except Malformed as error:
            raise ValidationError([error.message]) from None


class Nested(_Worded, fields.Nested):
    pass


class List(_Worded, fields.List[Any]):
    """A list whose length is checked before its items, so a long one is refused at once."""

    def __init__(self, item: fields.Field[Any], fewest: int, most: int, **options: Any) -> None:
        super().__init__(item, **options)
        self.fewest, self.most = fewest, most
        self.document(minItems=fewest, maxItems=most)

    def checked(self, value: object) -> list[Any]:
        if not isinstance(value, list):
            refuse("not_a_list")
        if not self.fewest <= len(value) <= self.most:
            refuse("list_length", low=self.fewest, high=self.most)
        return value

    def _deserialize(self, value: object, *args: Any, **options: Any) -> Any:
        return tuple(super()._deserialize(self.checked(value), *args, **options))


class Metadata(_Worded, fields.Dict):
    def __init__(self, about: str) -> None:
        super().__init__(fields.String(), fields.String(), about=about)

    def _deserialize(self, value: object, *args: Any, **options: Any) -> Any:
        if not isinstance(value, dict):
            refuse("not_an_object")
        if (size := len(msgspec.json.encode(value))) > MAX_METADATA_BYTES:
            refuse("metadata_too_large", size=size, limit=MAX_METADATA_BYTES)
        if wrong := [name for name, text in value.items() if not isinstance(text, str)]:
            raise ValidationError({name: {"value": [Message("not_text")]} for name in wrong})
        return value
