"""The JSON Schemas of replies. Each comes from the struct that is sent, so the two agree."""

from inspect import cleandoc
from typing import Any

import msgspec

SCHEMAS = "#/components/schemas/"

Schema = dict[str, Any]

_structs: dict[str, type] = {}
_names: dict[str, str] = {}
_details: dict[str, dict[str, Schema]] = {}


def name_of(struct: type) -> str:
    """The name of a struct's schema. Asking for it puts the schema in the document."""
    _structs[struct.__name__] = struct
    return _names.get(struct.__name__, struct.__name__)


def describe(struct: type, name: str | None = None, /, **properties: Schema) -> None:
    """Give a struct's schema another name, or its properties more keywords than its types say."""
    _names[struct.__name__] = name or struct.__name__
    _details[struct.__name__] = properties


def reply_schemas() -> dict[str, Schema]:
    """A type whose `Meta` has a title gets a schema of that name, which others refer to."""
    template = SCHEMAS + "{name}"
    _, generated = msgspec.json.schema_components(_structs.values(), ref_template=template)
    schemas: dict[str, Schema] = {}
    for name, schema in generated.items():
        schemas[_names.get(name, name)] = _struct(schema, _details.get(name, {}), schemas)
    return schemas


def _struct(generated: Schema, details: dict[str, Schema], named: dict[str, Schema]) -> Schema:
    properties, required = {}, []
    for name, node in generated["properties"].items():
        # msgspec describes what it could read. We describe what is sent, defaults included.
        if (name in generated["required"] or "default" in node) and not node.get("x-omitted"):
            required.append(name)
        tidy = properties[name] = _tidy(node, named) | details.get(name, {})
        if "enum" in tidy and "null" in tidy["type"]:
            tidy["enum"] = [*tidy["enum"], None]
    about = (
        {"description": cleandoc(generated["description"])} if "description" in generated else {}
    )
    return {"type": "object", **about, "properties": properties, "required": required}


def _tidy(generated: Schema, named: dict[str, Schema]) -> Schema:
    node = {key: value for key, value in generated.items() if key != "default"}
    is_omitted = node.pop("x-omitted", False)
    if title := node.pop("title", None):
        named.setdefault(title, _tidy(node, named))
        return {"$ref": SCHEMAS + title}
    if "$ref" in node:
        name = node["$ref"].removeprefix(SCHEMAS)
        node["$ref"] = SCHEMAS + _names.get(name, name)
    if "enum" in node:
        node["type"] = "string" if isinstance(node["enum"][0], str) else "integer"
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            node[key] = _tidy(node[key], named)
    if "anyOf" in node:
        choices = [_tidy(choice, named) for choice in node.pop("anyOf")]
        values = [choice for choice in choices if choice != {"type": "null"}]
        if len(values) > 1:
            node["oneOf" if "discriminator" in node else "anyOf"] = choices
        elif is_omitted:
            node = values[0] | node
        elif "$ref" in values[0]:
            node["anyOf"] = [values[0], {"type": "null"}]
        else:
            node = values[0] | node | {"type": [values[0]["type"], "null"]}
    return node
