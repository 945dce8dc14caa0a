"""HTTP plumbing: callers, bodies, problems, paging and the OpenAPI document. Knows no feature."""
