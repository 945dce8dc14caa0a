"""Request bodies and query strings."""

from typing import Any

from ginrummy.platform.http.gate import gate
from ginrummy.platform.http.requests import fields
from ginrummy.platform.http.requests.bodies import load, own_body
from ginrummy.platform.http.requests.fields import Query, Request, refuse
from ginrummy.platform.http.requests.paging import PageQuerySchema
from ginrummy.platform.times import FOREVER

_WHY = "Why, for the audit log. Leave players' names out of it: it outlives an erasure."


class _Reason(fields.Text):
    def _deserialize(self, value: object, *args: Any, **options: Any) -> str:
        if not (text := super()._deserialize(value).strip()):
            refuse("field_required")
        return text


class _BanEnd(fields.Time):
    def __init__(self) -> None:
        super().__init__(about="A time, `forever`, or `none` to lift the ban.")
        self.metadata = {"description": self.metadata["description"]}  # not always a date-time

    def _deserialize(self, value: object, *args: Any, **options: Any) -> Any:
        if value in ("forever", "none"):
            return FOREVER if value == "forever" else 0
        if (until := super()._deserialize(value)) <= gate().service.now():
            refuse("ban_in_the_past")
        return until


class ReasonSchema(Request):
    reason = _Reason(500, required=True, about=_WHY)


class ReasonQuerySchema(Query):
    reason = _Reason(500, about=f"Required, here or in a JSON body. {_WHY}")


def reason_of(in_query: str | None) -> str:
    """Some clients and proxies cannot send a body with DELETE."""
    return in_query or str(load(ReasonSchema(), own_body())["reason"])


class SanctionsSchema(ReasonSchema):
    name = fields.Name()
    banned_until = _BanEnd()
    unranked = fields.Boolean(about="Keeps the player off every leaderboard.")


class SignOutSchema(ReasonSchema):
    since = fields.Time(required=True, about="When the key may have leaked.")


class ReportChangeSchema(ReasonSchema):
    status = fields.Choice(("closed",), about="Default: closed.")


class SearchQuerySchema(PageQuerySchema):
    q = fields.Text(255, about="The start of a name, or a whole id, friend code or external id.")


class ReportQuerySchema(PageQuerySchema):
    status = fields.Choice(("open", "closed"), about="Default: open.")


class AuditQuerySchema(PageQuerySchema):
    action = fields.Text(40, about="Only this action, such as `ban`.")
    subject = fields.Text(64, about="Only what was done to the thing with this id.")


class DaysQuerySchema(Query):
    days = fields.QueryInteger(1, 366, load_default=30, about="How many days, from today back.")
