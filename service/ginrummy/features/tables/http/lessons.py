"""The lessons, as data that any client can teach."""

from functools import cache
from typing import Annotated, Any

from flask import Response
from msgspec import Meta, Raw, Struct

from ginrummy.engine.lessons import SCRIPTS, Script
from ginrummy.engine.moves import Move
from ginrummy.features.tables.context import Tables
from ginrummy.messages import word
from ginrummy.platform.http.replies import encode, reply
from ginrummy.platform.http.requests.language import language
from ginrummy.platform.http.routes import Routes

routes = Routes[Tables]("lessons", "Learning the game.")


class LessonStep(Struct):
    """That seat makes one of `moves`."""

    seat: int
    text: str
    moves: list[Move]


class Lesson(Struct):
    """`ending` is the text to show after the last step."""

    id: str
    title: str
    game: Annotated[dict[str, Any], Meta(description="A body for `POST /v1/games`.")]
    steps: list[LessonStep]
    ending: str


class LessonList(Struct):
    lessons: list[Lesson]


@routes.operation("GET", "/lessons", needs="nothing", uses_store=False)
@routes.reply(200, LessonList)
def list_lessons(tables: Tables) -> Response:
    """List the lessons

    In the order to take them. The learner has seat 0, and the client plays seat 1's steps with
    that seat's token. If the game is not over after the last step, resign seat 1.
    """
    return reply(_encoded_lessons(language()))


@cache
def _encoded_lessons(language: str) -> Raw:
    return Raw(encode(LessonList([_lesson(id, each, language) for id, each in SCRIPTS.items()])))


def _lesson(id: str, script: Script, language: str) -> Lesson:
    def text(part: str | int) -> str:
        return word(f"lesson.{id}.{part}", {}, language)

    game = {
        "players": [{}, {"name": word("lesson.coach", {}, language)}],
        "rules": {"preset": "classic", "max_hands": 1},
        "deals": [script.deal],
        "first_dealer": 1 - script.steps[0][0],
    }
    steps = [LessonStep(seat, text(n), moves) for n, (seat, moves) in enumerate(script.steps, 1)]
    return Lesson(id, text("title"), game, steps, text("ending"))
