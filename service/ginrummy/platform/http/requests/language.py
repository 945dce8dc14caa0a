"""The language of a reply."""

from functools import lru_cache

from flask import request
from werkzeug.http import parse_accept_header

from ginrummy.messages import ENGLISH, LANGUAGES

_LONGEST_HEADER = 256


def language() -> str:
    """Asking marks the reply as worded, so it gets `Content-Language`."""
    chosen = _best_language(request.environ.get("HTTP_ACCEPT_LANGUAGE", "")[:_LONGEST_HEADER])
    request.environ["ginrummy.language"] = chosen
    return chosen


@lru_cache(maxsize=256)
def _best_language(header: str) -> str:
    # Werkzeug's best_match would take a weak `en` over a strong `es-MX`.
    for tag, quality in sorted(parse_accept_header(header), key=lambda pair: -pair[1]):
        if quality and (primary := tag.lower().replace("_", "-").partition("-")[0]) in LANGUAGES:
            return primary
    return ENGLISH
