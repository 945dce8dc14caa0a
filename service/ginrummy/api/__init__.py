"""HTTP: routes, problems and the OpenAPI document. No rules here."""
