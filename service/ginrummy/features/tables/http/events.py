"""Hearing of moves: the event log, the long poll and the stream."""

from collections.abc import Iterator

from flask import Response, request
from msgspec import Raw

from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import READ_REFUSALS
from ginrummy.features.tables.http.replies import EventPage, events_of
from ginrummy.features.tables.http.requests import EventsQuerySchema, StreamQuerySchema
from ginrummy.features.tables.live import waiting
from ginrummy.features.tables.reading import read_game
from ginrummy.features.tables.storage.store import PAGE
from ginrummy.features.tables.table import TableWithSecrets
from ginrummy.platform.http.gate import caller, waiting_client
from ginrummy.platform.http.replies import encode, no_content, reply
from ginrummy.platform.http.requests.bodies import load
from ginrummy.platform.http.routes import Routes

routes = Routes[Tables]("events", "Hearing of each move.")

_CURSOR = StreamQuerySchema()
_STREAM_EXAMPLE = 'id: 2\ndata: {"type":"passed","id":2,"at":"2026-01-01T12:00:00Z","seat":0}\n\n'


@routes.operation("GET", "/games/<game_id>/events", needs="viewer")
@routes.errors(*READ_REFUSALS, "too_many_streams")
@routes.query(EventsQuerySchema)
@routes.reply(200, EventPage)
def list_events(tables: Tables, game_id: str, after: int, limit: int, wait: int) -> Response:
    """Read or wait for events

    The events after `after`, as this viewer may see them. With `wait`, the reply comes as soon
    as there is one, or empty after that many seconds.
    """
    state = read_game(tables, game_id, caller(), after, limit)
    if state.log or not wait:
        return reply(Raw(_event_page(state)))
    client = waiting_client(is_seated=state.seat is not None)
    with waiting.viewing(tables, caller(), client, state) as viewer:
        waiting.poll(viewer, client, wait, lambda state: bool(state.log), limit)
        return reply(Raw(viewer.encoded("events", _event_page)))


def _event_page(state: TableWithSecrets) -> bytes:
    return encode(EventPage(events_of(state), state.table.last_event_id))


@routes.operation("GET", "/games/<game_id>/stream", needs="viewer")
@routes.headers("LastEventId")
@routes.errors(*READ_REFUSALS, "too_many_streams")
@routes.query(StreamQuerySchema)
@routes.text_reply("text/event-stream", _STREAM_EXAMPLE)
@routes.reply(204, description="The game is over, and you have every event.")
def stream_events(
    tables: Tables, game_id: str, after: int, views: bool, last_event_id: int | None
) -> Response:
    """Stream events

    Server-Sent Events, starting after `Last-Event-ID`, else `lastEventId`, else `after`. Each
    message has an event's id as `id` and its JSON as `data`. A comment is sent at once and every
    15 seconds. The stream closes after `game_ended`; if it closes sooner, reconnect with the last
    id. Without a token it is the public stream.
    """
    if header := request.headers.get("Last-Event-ID"):
        after = load(_CURSOR, {"after": header})["after"]
    elif last_event_id is not None:
        after = last_event_id
    asking = caller()
    state = read_game(tables, game_id, asking, after, PAGE)
    if state.table.game.ending and not state.log:
        return no_content()
    client = waiting_client(is_seated=state.seat is not None)

    def messages() -> Iterator[bytes]:
        with waiting.viewing(tables, asking, client, state) as viewer:
            yield b": connected\n\n"
            yield from waiting.stream(viewer, client, after, views=views)

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    response = Response(messages(), mimetype="text/event-stream", headers=headers)
    response.call_on_close(client.close)  # also when the stream is never started
    return response
