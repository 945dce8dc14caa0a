"""The route, and what this feature declares."""

from ginrummy.features.feature import Feature, PersonalData
from ginrummy.features.news import Follower
from ginrummy.features.results.feed import ResultsFeed
from ginrummy.features.results.result import ResultPage
from ginrummy.platform.http.gate import calling_app
from ginrummy.platform.http.requests.paging import PageQuerySchema
from ginrummy.platform.http.routes import Routes

routes = Routes[ResultsFeed]("results", "Every ended game of an app, for its backend.")


@routes.operation("GET", "/results", needs="backend")
@routes.query(PageQuerySchema)
def list_results(feed: ResultsFeed, limit: int, cursor: str | None) -> ResultPage:
    """Read the results feed

    Every ended game of the app exactly once, the oldest first, for 30 days. Keep `next_cursor`,
    and ask again with it to get what has ended since.
    """
    return feed.page(calling_app(), limit, cursor)


def results_feature(feed: ResultsFeed) -> Feature:
    follower = Follower(
        "results",
        feed.follow,
        feed.lacks,
        take_back=feed.mark_voided,
        has_taken_back=feed.is_voided,
    )
    keys = "app:[^:]+:results(/seen|/rewritten|/voided|/days)?"
    kept = PersonalData("seat_metadata", keys, feed.export, feed.erase_seat, is_by_game=True)
    return Feature([routes.bind(feed)], [follower], personal_data=[kept])
