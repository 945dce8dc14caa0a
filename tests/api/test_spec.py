import re

import pytest
from openapi_spec_validator import validate

from ginrummy.api.problems import KINDS
from ginrummy.config import SETTINGS
from tests.harness.processes import ROOT
from tests.harness.spec import DOCUMENT, check_schema

OPERATIONS = [
    operation
    for path in DOCUMENT["paths"].values()
    for method, operation in path.items()
    if method != "parameters"
]


def test_the_committed_document_is_the_served_one(client):
    assert client.get("/openapi.json").json == DOCUMENT, "Run `make openapi`."


def test_it_is_valid_openapi_3_1():
    validate(DOCUMENT)
    assert DOCUMENT["openapi"] == "3.1.0"


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation["operationId"])
def test_each_operation_is_described_with_true_examples(operation):
    assert operation["summary"]
    assert operation["description"]
    for part in (operation.get("requestBody", {}), *operation["responses"].values()):
        for content in part.get("content", {}).values():
            assert content["example"]
            if reference := content["schema"].get("$ref"):
                check_schema(reference.rpartition("/")[2], content["example"])


def test_the_docs_page_loads_only_from_the_service(client):
    addresses = re.findall('(?:src|href)="([^"]+)"', client.get("/docs").body.decode())
    assert len(addresses) >= 3
    assert {client.get("/" + address).status for address in addresses} == {200}


def test_the_manual_lists_every_error_code_and_setting():
    api, operation = ((ROOT / "docs" / name).read_text() for name in ("api.md", "operation.md"))
    assert [code for code in KINDS if f"`{code}`" not in api] == []
    assert [s.variable for s in SETTINGS if f"`{s.variable}`" not in operation] == []
