"""Marking a field that replies leave out when it has no value."""

from typing import Annotated, TypeVar

from msgspec import Meta

T = TypeVar("T")

# For structs with `omit_defaults`. The OpenAPI document shows it as optional, and never null.
Omitted = Annotated[T | None, Meta(extra_json_schema={"x-omitted": True})]
