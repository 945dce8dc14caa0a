"""Holding replies to the OpenAPI document. A field that it does not list is a failure."""

import json
import re
from functools import cache

from jsonschema_rs import Draft202012Validator

from tests.harness.processes import ROOT

DOCUMENT = json.loads((ROOT / "openapi/openapi.json").read_text())


def _closed(node):
    if isinstance(node, dict):
        closing = {"additionalProperties": False} if "properties" in node else {}
        return closing | {key: _closed(value) for key, value in node.items()}
    return [_closed(item) for item in node] if isinstance(node, list) else node


@cache
def _validator(reference):
    return Draft202012Validator({"$ref": reference, "components": _closed(DOCUMENT["components"])})


def check_schema(name, value):
    _validator(f"#/components/schemas/{name}").validate(value)


_TEMPLATES = {
    template: re.compile(re.sub("{[^}]+}", "[^/]+", template))
    for template in sorted(DOCUMENT["paths"], key=lambda template: template.count("{"))
}


def template_of(path):
    address = path.partition("?")[0]
    return next((name for name, form in _TEMPLATES.items() if form.fullmatch(address)), None)


def check_reply(method, path, reply):
    template = template_of(path)
    operation = DOCUMENT["paths"].get(template, {}).get(method.lower())
    if operation is None:
        if reply.status >= 400 and method != "HEAD":
            check_schema("Problem", reply.json)
        return
    response = operation["responses"].get(str(reply.status))
    assert response, f"{method} {template} does not list {reply.status}: {reply.body[:300]}"
    if reply.json is not None:
        _validator(response["content"][reply.headers["Content-Type"]]["schema"]["$ref"]).validate(
            reply.json
        )
    if reply.status >= 400:
        assert f"`{reply.code}`" in response["description"], f"{method} {template}: {reply.code}"
