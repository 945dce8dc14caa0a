"""Waiting for a game to change: long polls and streams."""

import random
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from msgspec.structs import replace

from ginrummy.features.tables.access import viewer_of
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.http.replies import events_of, game_of
from ginrummy.features.tables.live.feeds import Feed
from ginrummy.features.tables.live.presence import HEARTBEAT_SECONDS
from ginrummy.features.tables.play.attendance import is_awaited
from ginrummy.features.tables.reading import note_waiting, read_game
from ginrummy.features.tables.storage.store import PAGE
from ginrummy.features.tables.table import TableWithSecrets
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.http.replies import encode
from ginrummy.platform.http.waiting import WaitingClient
from ginrummy.platform.redis.errors import StoreUnavailable


@dataclass
class Viewer:
    """One client's place in a game's feed. `state` is what it was last given."""

    _tables: Tables
    _caller: Caller
    _client: WaitingClient
    _feed: Feed
    state: TableWithSecrets

    def __post_init__(self) -> None:
        self._beat_at = time.monotonic() + HEARTBEAT_SECONDS
        self._connection = ""

    def catch_up(self, after: int, limit: int) -> bool:
        """Bring `state` up to date, with events after `after`. Return whether anything is new.

        The token is checked each time, since a seat can change hands.
        """
        feed, known = self._feed, self.state.table
        if feed.is_gone:
            raise GameNotFound
        table = feed.table
        if table.version <= known.version and after >= known.last_event_id:
            return False
        log = feed.events_after(after) if table.version >= known.version else None
        if log is None and limit:
            self.state = read_game(self._tables, table.id, self._caller, after, limit)
        else:
            seat = viewer_of(table, self._caller, self._tables.now())
            self.state = replace(self.state, table=table, seat=seat, log=(log or [])[:limit])
            if seat is not None and known.game.hand is None and is_awaited(table, seat):
                self.state = read_game(self._tables, table.id, self._caller, after, limit)
        return True

    def wait(self, seconds: float) -> bool:
        """Sleep until something may have changed. Return whether a heartbeat is due."""
        pause = min(seconds, self._beat_at - time.monotonic())
        if expires_at := self._feed.table.expires_at:
            pause = min(pause, max((expires_at - self._tables.now()) / 1000, 0) + 0.1)
        if not self._client.wait(pause):
            self._feed.check()
        if time.monotonic() < self._beat_at:
            return False
        self._beat_at = time.monotonic() + HEARTBEAT_SECONDS
        self.note_connected()
        with suppress(StoreUnavailable):
            note_waiting(self._tables, self.state.table, self.state.seat)
        return True

    def encoded(self, form: Hashable, encode: Callable[[TableWithSecrets], bytes]) -> bytes:
        state, log = self.state, self.state.log
        if state.table is not self._feed.table:
            return encode(state)
        same_for = form, state.seat, state.is_for_its_maker, log[0].id if log else 0, len(log)
        return self._feed.encoded(same_for, lambda: encode(state))

    def note_connected(self) -> None:
        table, seat = self.state.table, self.state.seat
        if seat is not None:
            self._connection = self._connection or random.randbytes(6).hex()
            with suppress(StoreUnavailable):
                self._tables.presence.connected(table.id, seat, self._connection)

    def note_left(self, seat: int | None, *, has_hung_up: bool) -> None:
        presence = self._tables.presence
        if self._connection and seat is not None and not self._feed.is_gone:
            with suppress(StoreUnavailable):
                left = presence.hung_up if has_hung_up else presence.answered
                left(self.state.table.id, seat, self._connection)


@contextmanager
def viewing(
    tables: Tables, caller: Caller, client: WaitingClient, state: TableWithSecrets
) -> Iterator[Viewer]:
    with client, tables.feeds.following(state.table, client) as feed:
        viewer = Viewer(tables, caller, client, feed, state)
        viewer.note_connected()
        is_cut_off = False
        try:
            yield viewer
        except GeneratorExit:  # a write to the stream failed before the hang-up was seen
            is_cut_off = True
            raise
        finally:
            viewer.note_left(state.seat, has_hung_up=is_cut_off or client.has_hung_up)


def poll(
    viewer: Viewer,
    client: WaitingClient,
    seconds: float,
    is_news: Callable[[TableWithSecrets], bool],
    limit: int = 0,
) -> None:
    """Wait until the viewer's state is news, or the time is up."""
    give_up_at, after = time.monotonic() + seconds, viewer.state.table.last_event_id
    while not (viewer.catch_up(after, limit) and is_news(viewer.state)):
        if client.must_stop or (left := give_up_at - time.monotonic()) <= 0:
            return
        viewer.wait(left)


def stream(viewer: Viewer, client: WaitingClient, after: int, *, views: bool) -> Iterator[bytes]:
    """Server-Sent Events, starting with the viewer's state. It ends with the game."""
    encode_change = _events_and_view if views else _events
    is_new = True
    while not client.must_stop:
        table, log = viewer.state.table, viewer.state.log
        if is_new and (log or views):
            after = log[-1].id if log else after
            yield viewer.encoded(views, encode_change)
        if table.game.ending and after >= table.last_event_id:
            return
        try:
            is_new = viewer.catch_up(after, PAGE)
            while not is_new and not client.must_stop:
                if viewer.wait(HEARTBEAT_SECONDS):
                    yield b": waiting\n\n"
                is_new = viewer.catch_up(after, PAGE)
        except StoreUnavailable:
            is_new = False
            time.sleep(random.uniform(0.5, 2))
        except Refused:
            return


def _events(state: TableWithSecrets) -> bytes:
    events = zip(state.log, events_of(state), strict=True)
    return b"".join([b"id: %d\ndata: %s\n\n" % (each.id, encode(event)) for each, event in events])


def _events_and_view(state: TableWithSecrets) -> bytes:
    is_behind = state.log and state.log[-1].id < state.table.last_event_id
    view = b"" if is_behind else b"event: view\ndata: %s\n\n" % encode(game_of(state))
    return _events(state) + view
