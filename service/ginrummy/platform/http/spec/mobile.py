"""The document for openapi-generator's Kotlin, Swift, Dart and C# clients.

It describes the same API as the main document, in the few shapes that those generators handle:
no unions, no enums and no closed objects. So an app also keeps working when the API grows.
"""

import json
import re
from copy import deepcopy
from typing import Any

from ginrummy.platform.http.spec.document import operations_of
from ginrummy.platform.http.spec.schemas import SCHEMAS, Schema

# Flutter, Dart, Swift or a generator's own support code already uses the names on the left. And
# a legal move and a move to send are one type, so that the first can be posted as it is.
_RENAMED = {
    "Column": "ScoreColumn",
    "Record": "GameRecord",
    "Clock": "TurnClock",
    "Result": "GameResult",
    "MoveRequest": "Move",
}
_PLAIN_STRINGS = ("Card", "CardInput", "ErrorCode")
_LONGEST_LIST_OF_VALUES = 20


def mobile_document(main: Schema) -> Schema:
    document = deepcopy(main)
    document["openapi"] = "3.0.3"
    document["servers"] = [{"url": "http://127.0.0.1:8000"}]  # a relative one does not compile
    del document["webhooks"]
    _leave_out_the_operator(document)
    schemas = document["components"]["schemas"]
    for name, schema in list(schemas.items()):
        if "discriminator" in schema:
            schemas[name] = _one_object([_take(schemas, each) for each in schema["oneOf"]])
    for name in _PLAIN_STRINGS:
        del schemas[name]
    for name, new_name in _RENAMED.items():
        if name in schemas:
            schemas[new_name] = schemas.pop(name)
    document["components"]["schemas"] = {name: _plain(schemas[name]) for name in sorted(schemas)}
    _simplify_schemas_in(document["paths"])
    _simplify_schemas_in(document["components"]["parameters"])
    return document


def _leave_out_the_operator(document: Schema) -> None:
    paths, schemas = document["paths"], document["components"]["schemas"]
    theirs = [paths.pop(path) for path in list(paths) if path.startswith("/v1/admin/")]
    for name in _used_by(theirs, schemas) - _used_by(paths, schemas):
        del schemas[name]
    operations = (each for path in paths.values() for each in operations_of(path))
    tags = {tag for each in operations for tag in each.get("tags", ())}
    document["tags"] = [tag for tag in document["tags"] if tag["name"] in tags]


def _used_by(node: object, schemas: dict[str, Schema]) -> set[str]:
    names = set(re.findall(SCHEMAS + r"(\w+)", json.dumps(node)))
    return names.union(*(_used_by(schemas[name], schemas) for name in names))


def _take(schemas: dict[str, Schema], reference: Schema) -> Schema:
    return schemas.pop(reference["$ref"].removeprefix(SCHEMAS))


def _one_object(kinds: list[Schema]) -> Schema:
    """Every kind's fields together. Only those that all kinds have are required."""
    properties = {name: node for kind in kinds for name, node in kind["properties"].items()}
    types = [kind["properties"]["type"]["enum"][0] for kind in kinds]
    properties["type"] = {"type": "string", "enum": types}
    required = [name for name in properties if all(name in kind["required"] for kind in kinds)]
    about = "`type` says which of the other fields are set. Skip a type that you do not know."
    return {"type": "object", "description": about, "properties": properties, "required": required}


def _simplify_schemas_in(node: Any) -> None:
    if isinstance(node, list):
        for item in node:
            _simplify_schemas_in(item)
    elif isinstance(node, dict):
        for key, value in node.items():
            if key == "schema":
                node[key] = _plain(value)
            elif key != "example":
                _simplify_schemas_in(value)


def _plain(schema: Schema) -> Schema:
    node = dict(schema)
    if choices := node.pop("anyOf", None):
        values = [choice for choice in choices if choice != {"type": "null"}]
        return _plain(node | values[0]) if len(values) == 1 else {}
    if name := node.get("$ref", "").removeprefix(SCHEMAS):
        is_plain = name in _PLAIN_STRINGS
        return {"type": "string"} if is_plain else {"$ref": SCHEMAS + _RENAMED.get(name, name)}
    if isinstance(node.get("type"), list):
        node.update(type=node["type"][0], nullable=True)
    values = [str(value) for value in node.pop("enum", ()) if value is not None]
    if 0 < len(values) <= _LONGEST_LIST_OF_VALUES:
        node["description"] = f"{node.get('description', '')} Now: {', '.join(values)}.".strip()
    if node.get("additionalProperties") is False:
        del node["additionalProperties"]
    for key in ("items", "additionalProperties"):
        if key in node:
            node[key] = _plain(node[key])
    if node.get("type") == "number":
        node["format"] = "double"  # else it becomes a BigDecimal
    if "properties" in node:
        # A field that can be null is optional, the one form that every generator makes nullable.
        fields = node["properties"]
        required = [name for name in node.pop("required", ()) if not _may_be_null(fields[name])]
        node["properties"] = {name: _plain(field) for name, field in fields.items()}
        node |= {"required": required} if required else {}
    return node


def _may_be_null(node: Schema) -> bool:
    return "null" in node.get("type", ()) or {"type": "null"} in node.get("anyOf", ())
