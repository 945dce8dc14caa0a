"""The marshmallow schemas: they validate requests, and are the source of the OpenAPI document."""
