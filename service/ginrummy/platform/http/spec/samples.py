"""Examples for the OpenAPI document, made from a schema where no real one is given."""

from typing import Any

from ginrummy.platform.http.spec.schemas import SCHEMAS, Schema

SAMPLE_ID = "m4vjq2xk7t3zr5bwc6hd"
_BY_NAME = {"name": "North", "seat": 0, "winner": 0, "rating": 1500, "next_cursor": None}


def sample(node: Schema, schemas: dict[str, Schema], real: dict[str, Any], name: str = "") -> Any:
    if "$ref" in node:
        target = node["$ref"].removeprefix(SCHEMAS)
        return real[target] if target in real else sample(schemas[target], schemas, real, name)
    if choices := node.get("anyOf") or node.get("oneOf"):
        return sample(choices[0], schemas, real, name)
    if "enum" in node:
        return node["enum"][0]
    kind = node["type"] if isinstance(node["type"], str) else node["type"][0]
    if kind == "object":
        fields = node.get("required", ())
        return {each: sample(node["properties"][each], schemas, real, each) for each in fields}
    if kind == "array":
        return [sample(node["items"], schemas, real, name.removesuffix("s"))]
    if name in _BY_NAME and (_BY_NAME[name] is not None or "null" in node["type"]):
        return _BY_NAME[name]
    if node.get("format") == "date-time":
        return "2026-01-01T12:00:00Z"
    text = SAMPLE_ID if name == "id" or name.endswith("_id") else name
    return {"string": text, "integer": 1, "number": 1.5, "boolean": False}[kind]
