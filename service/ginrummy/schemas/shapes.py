"""Short ways to describe reply fields. Replies are not dumped through schemas: tests compare."""

from collections.abc import Iterable
from typing import Any

from marshmallow import Schema, fields, validate

from ginrummy.schemas.base import Ref

Field = fields.Field[Any]


def _options(description: str, null: bool, optional: bool) -> dict[str, Any]:
    metadata = {"description": description} if description else {}
    return {"required": not optional, "allow_none": null, "metadata": metadata}


def number(description: str = "", *, null: bool = False, optional: bool = False) -> Field:
    return fields.Integer(**_options(description, null, optional))


def text(description: str = "", *, null: bool = False, optional: bool = False) -> Field:
    return fields.String(**_options(description, null, optional))


def flag(description: str = "", *, optional: bool = False) -> Field:
    return fields.Boolean(**_options(description, False, optional))


def time(description: str = "", *, null: bool = False) -> Field:
    return fields.DateTime(**_options(description, null, False))


def word(choices: Iterable[str], description: str = "", *, null: bool = False) -> Field:
    return fields.String(
        validate=validate.OneOf(list(choices)), **_options(description, null, False)
    )


def ref(name: str, description: str = "", *, null: bool = False, optional: bool = False) -> Field:
    return Ref(name, **_options(description, null, optional))


def one(schema: type[Schema], description: str = "", *, null: bool = False) -> Field:
    return fields.Nested(schema, **_options(description, null, False))


def many(
    item: Field | type[Schema], description: str = "", *, null: bool = False, optional: bool = False
) -> Field:
    inner = item if isinstance(item, fields.Field) else fields.Nested(item)
    return fields.List(inner, **_options(description, null, optional))


def cards(description: str = "", *, optional: bool = False) -> Field:
    return many(ref("Card"), description, optional=optional)


def strings(description: str = "") -> Field:
    return fields.Dict(fields.String(), fields.String(), **_options(description, False, False))
