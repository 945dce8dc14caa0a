"""Strict fields and the base of request schemas."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from marshmallow import Schema, ValidationError, fields, validate

from ginrummy.engine.cards import DECK, Card, parse_card

MAX_NAME = 40
_TEXT_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e")


class Request(Schema):
    """Unknown fields are refused, and an optional field that is null counts as absent."""

    error_messages: ClassVar[dict[str, str]] = {"type": "Must be a JSON object."}  # type: ignore[misc]

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.allow_none = not field_obj.required


def given(data: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in data.items() if value is not None}


def about(description: str, **more: object) -> dict[str, object]:
    return {"description": description, **more}


class Whole(fields.Integer):
    def __init__(self, low: int, high: int, **options: Any) -> None:
        super().__init__(strict=True, validate=validate.Range(low, high), **options)


class Switch(fields.Boolean):
    def _deserialize(self, value: object, *args: Any, **options: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError("Must be true or false.")
        return value


class Word(fields.String):
    """One of a few words, in any letter case."""

    def __init__(self, choices: Iterable[str], **options: Any) -> None:
        super().__init__(validate=validate.OneOf(list(choices)), **options)

    def _deserialize(self, value: object, *args: Any, **options: Any) -> str:
        return super()._deserialize(value, *args, **options).lower()


class Ref(fields.Field[Any]):
    """A value that the OpenAPI document describes by one of `COMPONENTS`."""

    def __init__(self, component: str, **options: Any) -> None:
        super().__init__(**options)
        self.component = component


class CardInput(Ref):
    def __init__(self, **options: Any) -> None:
        super().__init__("CardInput", **options)

    def _deserialize(self, value: object, *args: Any, **options: Any) -> Card:
        if not isinstance(value, str):
            raise ValidationError('A card is a string, such as "TH".')
        try:
            return parse_card(value)
        except ValueError as error:
            raise ValidationError(str(error)) from None


class Listed(fields.List[Any]):
    """A list whose length is checked before its items, so a long one is refused at once."""

    def __init__(self, item: fields.Field[Any], fewest: int, most: int, **options: Any) -> None:
        self._length = validate.Length(fewest, most, error="Must have {min} to {max} items.")
        super().__init__(item, validate=self._length, **options)

    def _deserialize(self, value: object, *args: Any, **options: Any) -> Any:
        if not isinstance(value, list):
            raise ValidationError("Must be a list.")
        return tuple(super()._deserialize(self._length(value), *args, **options))


def _no_control_characters(name: str) -> None:
    for char in name:
        if unicodedata.category(char) in ("Cc", "Zl", "Zp") or char in _TEXT_DIRECTION_OVERRIDES:
            raise ValidationError(f"Must have no control characters, and has U+{ord(char):04X}.")
    if name.isspace():
        raise ValidationError("Must not be blank.")


def name_field() -> fields.String:
    return fields.String(
        validate=[validate.Length(1, MAX_NAME), _no_control_characters],
        metadata=about("Any script, no control characters. Show it as text, never as HTML."),
    )


def entropy_field() -> fields.String:
    def letters_and_digits(text: str) -> None:
        if text and not (text.isascii() and text.isalnum()):
            raise ValidationError("Must be ASCII letters and digits.")

    return fields.String(
        validate=[validate.Length(max=64), letters_and_digits],
        metadata=about(
            "Random letters and digits that are mixed into every shuffle.", pattern="^[A-Za-z0-9]*$"
        ),
    )


def flatten(messages: object, path: str = "") -> dict[str, list[str]]:
    """Turn marshmallow's nested errors into `{"players.0.name": [...]}`."""
    if not isinstance(messages, dict):
        texts = messages if isinstance(messages, list) else [messages]
        return {path or "body": [str(text) for text in texts]}
    flat: dict[str, list[str]] = {}
    for key, inner in messages.items():
        deeper = path if key == "_schema" else f"{path}.{key}".removeprefix(".")
        flat |= flatten(inner, deeper)
    return flat


COMPONENTS: dict[str, dict[str, object]] = {
    "Card": {"type": "string", "enum": list(DECK), "description": "Rank, then suit."},
    "CardInput": {
        "anyOf": [{"$ref": "#/components/schemas/Card"}, {"type": "string"}],
        "description": "A card as `TH`, or spelt like `10h`, `0H`, `HT`, `T♥` or `10 of Hearts`.",
    },
}
