"""Hearing of moves: the event log, the long poll and the stream."""

from collections.abc import Iterator

from flask import Response, request

from ginrummy.api.incoming import context, load, optional_token
from ginrummy.api.operations import Routes
from ginrummy.api.outgoing import encode, events_of, reply
from ginrummy.play import reading, waiting
from ginrummy.play.seen import Seen
from ginrummy.schemas.replies import EventPageSchema
from ginrummy.schemas.requests import EventsQuerySchema, StreamQuerySchema

routes = Routes("events", __name__, url_prefix="/v1", description="Hearing of each move.")

_CURSOR = StreamQuerySchema()
_STREAM_EXAMPLE = 'id: 2\ndata: {"id":2,"type":"passed","seat":0,"at":"2026-01-01T12:00:00Z"}\n\n'


@routes.operation(
    "GET",
    "/games/<game_id>/events",
    query=EventsQuerySchema,
    reply=EventPageSchema,
    token="optional",
    errors=["too_many_streams"],
)
def list_events(query: dict[str, int], game_id: str) -> Response:
    """Read or wait for events

    The events after `after`, as this viewer may see them. With `wait`, the reply comes as soon
    as there is one, or empty after that many seconds.
    """
    seen = waiting.poll(context(), game_id, optional_token(), **query)
    return reply({"events": events_of(seen), "last_event_id": seen.table.last_event_id})


@routes.operation(
    "GET",
    "/games/<game_id>/stream",
    query=StreamQuerySchema,
    token="optional",
    headers=["LastEventId"],
    errors=["too_many_streams"],
    responses={
        200: {
            "description": "Each message has an event's id as `id`, and its JSON as `data`.",
            "content": {
                "text/event-stream": {"schema": {"type": "string"}, "example": _STREAM_EXAMPLE}
            },
        },
        204: {"description": "The game is over, and you have every event."},
    },
)
def stream_events(query: dict[str, int], game_id: str) -> Response:
    """Stream events

    Server-Sent Events, starting after `Last-Event-ID`, else after `after`. A comment is sent at
    once and every 15 seconds. The stream closes after `game_ended`; if it closes sooner,
    reconnect with the last id. Without a token it is the public stream.
    """
    if last_id := request.headers.get("Last-Event-ID"):
        query = load(_CURSOR, {"after": last_id})
    after, token = query["after"], optional_token()
    seen = reading.read_game(context(), game_id, token, after, waiting.PAGE)
    if seen.table.game.ending and not seen.log:
        return Response(status=204, headers={"Cache-Control": "no-store"})

    leave = waiting.take_place(context())
    response = Response(
        _messages(waiting.follow(context(), token, seen, after)),
        mimetype="text/event-stream",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )
    response.call_on_close(leave)
    return response


def _messages(batches: Iterator[Seen | None]) -> Iterator[bytes]:
    yield b": connected\n\n"
    for seen in batches:
        if seen is None:
            yield b": waiting\n\n"
        else:
            yield b"".join(b"id: %d\ndata: %s\n\n" % (e["id"], encode(e)) for e in events_of(seen))
