"""Keeping a finished game's view of its rematch up to date.

The two games may be on different cluster slots, so the rematch changes first, and its state is
then copied here: at once by whoever changed it, and again from the news.
"""

from ginrummy.features.news import News
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.table import Offer, OfferStatus, Table
from ginrummy.platform.redis.errors import retry_on_conflict


def offer_of(rematch: Table, request_hash: str | None) -> Offer:
    game = rematch.game
    resigned = game.standings.index("resigned") if "resigned" in game.standings else None
    status: OfferStatus = "started" if game.hand else "offered"
    if game.ending and not game.hand:
        status = "lapsed" if resigned is None and game.ending.reason == "abandoned" else "declined"
    accepted = tuple(number for number, seat in enumerate(rematch.seats) if seat.joined_at)
    declined_by = resigned if status == "declined" else None
    return Offer(rematch.id, status, accepted, rematch.call_off_at, declined_by, request_hash)


def with_current_offer(tables: Tables, table: Table) -> Table:
    """The table, with its offer brought up to date if that was still open. May raise Conflict."""
    known = table.offer if table.offer and table.offer.id == table.rematch_id else None
    if table.rematch_id is None or (known and known.status != "offered"):
        return table
    try:
        offer = offer_of(tables.store.find(table.rematch_id), known.request_hash if known else None)
    except GameNotFound:
        offer = Offer(table.rematch_id, "lapsed", known.accepted if known else ())
    return table if offer == known else commit(TableChange(tables, table), offer=offer)[0]


@retry_on_conflict
def follow_rematch(tables: Tables, news: News) -> None:
    if news.rematch_of and news.is_milestone:
        tables.visit(news.rematch_of, lambda table: with_current_offer(tables, table))
