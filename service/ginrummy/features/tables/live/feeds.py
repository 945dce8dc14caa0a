"""One feed for each game that this worker's clients wait on.

However many clients there are, a change is read once, and encoded once for each kind of viewer.
A change that this worker made is not read at all.
"""

import random
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager

import gevent

from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.storage.commit import Commit
from ginrummy.features.tables.storage.store import PAGE, Stored, TableStore
from ginrummy.features.tables.table import Logged, Table
from ginrummy.platform import load
from ginrummy.platform.greenlets import let_others_run
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.http.waiting import WaitingClient
from ginrummy.platform.redis.errors import Conflict, StoreUnavailable
from ginrummy.platform.service import Service
from ginrummy.platform.times import MINUTE, Now

RECHECK_MS = 2 * MINUTE  # in case a wake-up went astray
RECENT_EVENTS, KNOWN_REVISIONS = 64, 16
WOKEN_AT_ONCE = 50  # and then other games' requests get their turn
PACE_SECONDS = 0.05
QUICK_MS = 200  # from one change of a game to the next; no person is so quick


class Pace:
    """A change is passed on at once, unless its game is quick and the worker is busy.

    Then changes are gathered for a moment, so several moves reach each client in one write.
    """

    def __init__(self) -> None:
        self._waiting: dict[Callable[[], None], None] = {}

    def soon(self, task: Callable[[], None], is_quick: bool) -> None:
        if not (is_quick and load.is_busy()):
            return task()
        if not self._waiting:
            gevent.spawn(self._catch_up)
        self._waiting[task] = None
        return None

    def _catch_up(self) -> None:
        gevent.sleep(PACE_SECONDS)
        tasks, self._waiting = self._waiting, {}
        for task in tasks:
            task()


class Feed:
    def __init__(self, store: TableStore, now: Now, pace: Pace, table: Table) -> None:
        self.table, self.is_gone = table, False
        self.clients: dict[WaitingClient, None] = {}
        # The revision last announced, and some that the feed has or that this worker is storing.
        self._heard, self._known = "", deque([table.revision], KNOWN_REVISIONS)
        self._store, self._now, self._pace = store, now, pace
        self._recent: list[Logged] = []
        self._encoded: dict[Hashable, bytes] = {}
        self._read_at, self._changed_at, self._is_quick = now(), 0, False
        self._stale = self._reading = self._wake_again = self._waking = False

    def events_after(self, after: int) -> list[Logged] | None:
        """None if the feed no longer has them all."""
        missing = self.table.last_event_id - after
        return None if missing > len(self._recent) else self._recent[-missing:] * (missing > 0)

    def encoded(self, what: Hashable, encode: Callable[[], bytes]) -> bytes:
        """`encode()` of the current table, done once for all who ask for the same."""
        if (data := self._encoded.get(what)) is None:
            data = self._encoded[what] = encode()
        return data

    def hear(self, revision: bytes | None) -> None:
        self._heard = revision.decode() if revision else ""
        if self._heard in self._known:
            return
        self._store.doubt(self.table.id, self._heard)
        if revision:
            self._note_a_change()
            self._pace.soon(self._reload_if_behind, self._is_quick)
        else:  # a deletion, or a new subscription
            self.reload()

    def expect(self, commit: Commit) -> None:
        self._known.append(commit.after.revision)
        self._note_a_change()

    def settle(self, commit: Commit, failure: Exception | None) -> None:
        if failure is None and self.table.revision == commit.before.revision:
            self._advance(commit.after, commit.log)
        elif failure is None or isinstance(failure, StoreUnavailable):
            self._known.clear()  # after a failure, it may have been stored all the same
            self._pace.soon(self.reload, self._is_quick)

    def check(self) -> None:
        """Neither an expiry nor a lost wake-up sends a message."""
        now = self._now()
        if now - self._read_at > RECHECK_MS or (self.table.expires_at or now + 1) <= now:
            self.reload()

    def reload(self) -> None:
        self._stale = True
        if not self._reading:
            self._reading = True
            gevent.spawn(self._read_until_current)

    def read(self, receipt_name: bytes = b"") -> Stored:
        known = self.table
        stored = self._store.read_anywhere(known.id, receipt_name, known.last_event_id, PAGE)
        self._store.confirm(table := stored.table)
        if self.table is not known:
            raise Conflict  # a commit or another reading came in meanwhile
        self._read_at = self._now()
        if table.revision[:16] != known.revision[:16]:
            if table.version <= known.version:
                # Redis was taken back to an earlier state, so clients must start again from there.
                for client in self.clients:
                    client.stop()
            self._known.append(table.revision)
            self._advance(table, stored.log)
        return stored

    def _note_a_change(self) -> None:
        before, self._changed_at = self._changed_at, self._now()
        self._is_quick = self._changed_at - before < QUICK_MS

    def _reload_if_behind(self) -> None:
        if self._heard not in self._known:
            self.reload()

    def _advance(self, table: Table, log: list[Logged]) -> None:
        is_whole = self.table.last_event_id + len(log) == table.last_event_id
        self._recent = [*self._recent[-RECENT_EVENTS:], *log] if is_whole else []
        self.table, self._encoded, self._read_at = table, {}, self._now()
        self._pace.soon(self._wake_clients, self._is_quick)

    def _read_until_current(self) -> None:
        try:
            while self._stale and self.clients:
                self._stale = False
                try:
                    self.read()
                except Conflict:
                    self._stale = True
                except StoreUnavailable:
                    # Streams stay open: an EventSource gives up if its reconnection gets 503.
                    self._stale = True
                    gevent.sleep(random.uniform(0.3, 1))
        except Refused:
            self.is_gone = True
            self._wake_clients()
        finally:
            self._reading = False

    def _wake_clients(self) -> None:
        if len(self.clients) <= WOKEN_AT_ONCE:
            for client in self.clients:
                client.wake()
            return
        self._wake_again = True
        if not self._waking:
            self._waking = True
            gevent.spawn(self._wake_in_turns)

    def _wake_in_turns(self) -> None:
        while self._wake_again:
            self._wake_again = False
            for count, client in enumerate(list(self.clients), 1):
                client.wake()
                if count % WOKEN_AT_ONCE == 0:
                    let_others_run()
        self._waking = False


class Feeds:
    def __init__(self, store: TableStore, service: Service) -> None:
        self._store, self._subscriber, self._now = store, service.subscriber, service.now
        self._is_cluster, self._pace = service.redis.is_cluster, Pace()
        self._feeds: dict[str, Feed] = {}

    @contextmanager
    def following(self, table: Table, client: WaitingClient) -> Iterator[Feed]:
        channel = keys.channel(table.id, is_cluster=self._is_cluster)
        if (feed := self._feeds.get(table.id)) is None:
            feed = self._feeds[table.id] = Feed(self._store, self._now, self._pace, table)
            feed.clients[client] = None
            self._subscriber.add(channel, feed.hear)
        elif feed.table.version != table.version:
            feed.reload()
        feed.clients[client] = None
        try:
            yield feed
        finally:
            del feed.clients[client]
            if not feed.clients:
                del self._feeds[table.id]
                self._subscriber.remove(channel, feed.hear)

    def read(self, game_id: str, receipt_name: bytes) -> Stored:
        """For a move. Its reading also serves the clients that wait here."""
        if feed := self._feeds.get(game_id):
            return feed.read(receipt_name)
        return self._store.read_anywhere(game_id, receipt_name)

    def commit_all(self, commits: Sequence[Commit]) -> list[Exception | None]:
        """Store them, and hand them to the clients that wait here."""
        feeds = [self._feeds.get(commit.after.id) for commit in commits]
        followed = [(place, feed) for place, feed in enumerate(feeds) if feed]
        for place, feed in followed:
            feed.expect(commits[place])
        failures = self._store.commit_all(commits)
        for place, feed in followed:
            feed.settle(commits[place], failures[place])
        return failures
