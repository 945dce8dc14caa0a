"""Loaded by Schemathesis, so that a long poll does not hold up the run."""

import schemathesis

VALID_WAITS = {str(seconds) for seconds in range(1, 61)}


@schemathesis.hook
def before_call(context, case, kwargs):
    # A bad wait goes out as it is, or its refusal could not be checked.
    if str(case.query.get("wait")) in VALID_WAITS:
        case.query["wait"] = 0
