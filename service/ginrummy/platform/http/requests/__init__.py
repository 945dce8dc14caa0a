"""Reading a request: its body, fields, paging, language and idempotency key."""
