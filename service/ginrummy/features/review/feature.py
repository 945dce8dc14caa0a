"""The route, and what this feature declares."""

import time

from flask import Response

from ginrummy.features.feature import Feature
from ginrummy.features.review.lines import LINES, Lines
from ginrummy.features.review.report import Review, ReviewProgress, review_of
from ginrummy.features.review.store import channel_of
from ginrummy.features.tables.errors import READ_REFUSALS
from ginrummy.features.tables.reading import read_revealed, read_scores
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.gate import caller, name_of, waiting_client
from ginrummy.platform.http.problems import Refused, declare_problems
from ginrummy.platform.http.replies import reply
from ginrummy.platform.http.requests.fields import Query, QueryInteger
from ginrummy.platform.http.requests.language import language
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.http.spec.document import reply_header
from ginrummy.platform.tokens import digest

routes = Routes[Lines]("review", "What each move of a finished game cost.")

declare_problems(409, "review_needs_two_seats")


class ReviewQuerySchema(Query):
    wait = QueryInteger(0, 60, load_default=0, about="Seconds to wait for the review to be ready.")


@routes.operation("GET", "/games/<game_id>/review", needs="viewer", rate_limited=True)
@routes.errors(*READ_REFUSALS, "game_not_finished", "review_needs_two_seats", "too_many_streams")
@routes.query(ReviewQuerySchema)
@routes.reply(200, Review)
@routes.reply(202, ReviewProgress, headers=reply_header("Retry-After", "Seconds to wait."))
def get_review(lines: Lines, game_id: str, wait: int) -> Response:
    """Review a finished game

    For whoever may read its record. The first request starts the work, and gets 202 until it is
    done. The review is then kept with the game.
    """
    return answer(lines, caller(), game_id, wait)


def answer(lines: Lines, asking: Caller, game_id: str, wait: int) -> Response:
    table = read_revealed(lines.reviews.tables, game_id, asking)
    if len(table.seats) != 2:
        raise Refused("review_needs_two_seats")
    reviews, give_up_at = lines.reviews, time.monotonic() + wait
    if not (stored := reviews.read(game_id)).parts:
        has_key = bool(asking.key_app and not asking.player)
        lines.join(digest(name_of(asking)), game_id, has_key=has_key)
    if wait and not stored.parts:
        client, subscriber = waiting_client(is_seated=False), reviews.tables.service.subscriber
        with client, subscriber.listening(channel_of(game_id), lambda _: client.wake()):
            while not stored.parts and not client.must_stop and time.monotonic() < give_up_at:
                client.wait(give_up_at - time.monotonic())
                stored = reviews.read(game_id)
    if stored.parts:
        terms = table.game.rules, read_scores(reviews.tables, game_id, asking), language()
        return reply(review_of(stored.parts, *terms, is_cut_short=stored.is_cut_short))
    response = reply(ReviewProgress(round(stored.progress, 2)), 202)
    response.headers["Retry-After"] = "1"
    return response


def review_feature(lines: Lines) -> Feature:
    return Feature([routes.bind(lines)], compute_jobs=[lines.jobs], other_keys=f"{LINES}:.+")
