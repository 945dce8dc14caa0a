"""Refusals that are not the rules' own."""


class Refused(Exception):
    """`code` is the API's error code, and `extra` goes into the problem document."""

    def __init__(self, code: str, detail: str, *, retry_after: int = 0, **extra: object) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        self.retry_after = retry_after
        self.extra = extra


def invalid_request(errors: dict[str, list[str]]) -> Refused:
    faults = [f"{field}: {' '.join(messages)}" for field, messages in errors.items()]
    more = f" And {len(faults) - 5} more." if len(faults) > 5 else ""
    return Refused("invalid_request", " ".join(faults[:5]) + more, errors=errors)


def key_reused() -> Refused:
    return Refused(
        "idempotency_key_reused",
        "This Idempotency-Key was used for a different request. Use a new key for a new request.",
    )
