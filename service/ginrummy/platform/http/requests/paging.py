"""Lists that come a page at a time."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode

from ginrummy.platform.http.problems import invalid_field
from ginrummy.platform.http.requests.fields import Query, QueryInteger, Text


class PageQuerySchema(Query):
    limit = QueryInteger(1, 200, load_default=50, about="The most entries to return.")
    cursor = Text(400, about="The `next_cursor` of the page before.")


class RankingQuerySchema(PageQuerySchema):
    around = Text(64, about="A player's id, or `me`, to centre the page on.")


def cursor_of(position: str | int) -> str:
    return urlsafe_b64encode(str(position).encode()).decode().rstrip("=")


def position_of(cursor: str | None, pattern: str = "[0-9]{1,15}") -> str | None:
    """What `cursor_of` was given, if it has the form that this list writes."""
    if cursor is None:
        return None
    try:
        position = urlsafe_b64decode(cursor + "==").decode()
    except ValueError:
        position = ""
    if not re.fullmatch(pattern, position):
        raise invalid_field("cursor", "bad_cursor")
    return position
