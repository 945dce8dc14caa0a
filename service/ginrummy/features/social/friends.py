"""Asking, accepting, parting and blocking, and the lists that follow from them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ginrummy.features.players.games import GameLists
from ginrummy.features.players.inbox import Inboxes
from ginrummy.features.players.limits import accepts_challenges, check_not_blocked
from ginrummy.features.players.store import Player, PlayerStore
from ginrummy.features.social.pair import Pair, State
from ginrummy.features.social.replies import Block, BlockList, Friend, FriendList, Relation
from ginrummy.features.social.store import STATES, Pairs, lists_of
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play import managing
from ginrummy.messages import Message
from ginrummy.platform.apps import App
from ginrummy.platform.config import RateLimit
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.gate import count_against, count_for_crowded
from ginrummy.platform.http.problems import Refused, declare_problems
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.times import SECOND, moment
from ginrummy.platform.tokens import digest

MOST_FRIENDS = 1000  # with the requests that the player has sent
CROWDED_FROM = 1000  # requests to answer
MOST_BLOCKS = 1000
REQUESTS_TO_ONE = RateLimit(5, 86400)
ONLINE_MS = 100 * SECOND  # a use is noted twice a minute, and a long poll lasts one at most

declare_problems(409, "too_many_friends", "too_many_blocks")


class Friends:
    def __init__(
        self, tables: Tables, pairs: Pairs, players: PlayerStore, lists: GameLists, inboxes: Inboxes
    ) -> None:
        self._tables, self._now, self._pairs = tables, tables.now, pairs
        self._players, self._lists, self._inboxes = players, lists, inboxes
        self.copying = tables.service.queue("pairs", lambda job: self.copy(*job.subject.split(":")))

    def ask(self, player_id: str, other: Player) -> Friend:
        def change(pair: Pair) -> Pair:
            check_not_blocked(pair, player_id)
            state = pair.state_for(player_id)
            if state is None and other.challenges == "nobody":
                raise Refused("not_accepting")
            own = lists_of(player_id).friends
            if state in (None, "received") and self._pairs.count(own, 1) >= MOST_FRIENDS:
                raise Refused("too_many_friends", Message("too_many_friends", limit=MOST_FRIENDS))
            if state is None:
                received = self._pairs.count(lists_of(other.id).friends, 0, 0)
                count_for_crowded("asks", other.id, is_crowded=received >= CROWDED_FROM)
                count_against(REQUESTS_TO_ONE, f"asks:{digest(player_id + other.id)}")
            return pair.asked(player_id, self._now())

        state = self._change(player_id, other.id, change).state_for(player_id) or "sent"
        return self._friends([(other, state)])[0]

    def relation(self, player_id: str, other: Player) -> Relation:
        pair = self._pairs.between(player_id, other.id)
        state, is_open = pair.state_for(player_id), not pair.blocked_by
        is_playing = not other.ban_in_force(self._now())
        may_ask = is_open and state is None and other.challenges != "nobody"
        may_challenge = is_open and is_playing and accepts_challenges(other, pair)
        blocked = player_id in pair.blocked_by
        return Relation(state, blocked, may_challenge, may_befriend=may_ask or state == "received")

    def part(self, player_id: str, other_id: str) -> None:
        self._change(player_id, other_id, Pair.parted)

    def block(self, player_id: str, other_id: str) -> None:
        def change(pair: Pair) -> Pair:
            is_full = self._pairs.count(lists_of(player_id).blocks) >= MOST_BLOCKS
            if is_full and player_id not in pair.blocked_by:
                raise Refused("too_many_blocks", Message("too_many_blocks", limit=MOST_BLOCKS))
            return pair.blocked(player_id, self._now())

        self._change(player_id, other_id, change)

    def unblock(self, player_id: str, other_id: str) -> None:
        self._change(player_id, other_id, lambda pair: pair.unblocked(player_id))

    def friends_of(self, player_id: str, limit: int, cursor: str | None) -> FriendList:
        rows, following = self._page(lists_of(player_id).friends, limit, cursor)
        return FriendList(self._friends([(each, STATES[n]) for each, n in rows]), following)

    def blocks_of(self, player_id: str, limit: int, cursor: str | None) -> BlockList:
        rows, following = self._page(lists_of(player_id).blocks, limit, cursor)
        blocks = [Block(o.id, o.name, o.avatar, moment(at), o.automated) for o, at in rows]
        return BlockList(blocks, following)

    def export_friends(self, app: App, player_id: str) -> Iterator[object]:
        count = self._pairs.count(lists_of(player_id).friends)
        yield from self.friends_of(player_id, count, None).friends

    def export_blocks(self, app: App, player_id: str) -> Iterator[object]:
        yield from self.blocks_of(player_id, 2 * MOST_BLOCKS, None).blocks

    def erase(self, app: App | None, player_id: str) -> None:
        """The player has gone, so copying each of their pairs clears it."""
        for key in lists_of(player_id):
            while rows := self._pairs.rows(key, 0, 50):
                parallel_map(partial(self.copy, player_id), [other_id for other_id, _ in rows])

    def reconcile_lists(self, key: str, player_id: str) -> None:
        if self._players.find(player_id) is None:  # a guest who has expired
            self.erase(None, player_id)

    def reconcile_pair(self, key: str, first_id: str, second_id: str) -> None:
        """A restore can leave a half missing."""
        self.copy(first_id, second_id, notify=False)

    def copy(self, first_id: str, second_id: str, *, notify: bool = True) -> None:
        """Bring both players' lists, inboxes and offers in line with their pair."""
        pairs, pair = self._pairs, self._pairs.between(first_id, second_id)
        if not pair.is_empty and len(self._players.find_all((first_id, second_id))) < 2:
            self._change(first_id, second_id, lambda _: Pair())
            return
        for own, other in ((first_id, second_id), (second_id, first_id)):
            pairs.copy_half(own, other, pair)
            if notify and pair.state_for(own) == "received":
                self._inboxes.add([own], "friend_request", pair.at, other)
            elif notify and pair.are_friends and pair.asked_by == own:
                self._inboxes.add([own], "friend_added", pair.at, other)
            offers = self._lists.every_game(own, "waiting") if own in pair.blocked_by else ()
            for game in list(offers):
                if any(seat.player_id == other for seat in game.players):
                    managing.part_players(self._tables, game.id, own, other)
        if pairs.between(first_id, second_id) != pair:  # so what was just copied may be old
            self.copy(first_id, second_id)

    @retry_on_conflict
    def _change(self, player_id: str, other_id: str, change: Callable[[Pair], Pair]) -> Pair:
        after = change(before := self._pairs.between(player_id, other_id))
        job = self._pairs.store(player_id, other_id, before, after, self.copying)
        self.copy(player_id, other_id)  # if this fails, the job is done when its lease runs out
        self.copying.release(job, None)
        return after

    def _page(
        self, key: str, limit: int, cursor: str | None
    ) -> tuple[list[tuple[Player, int]], str | None]:
        first = int(position_of(cursor) or 0)
        rows = self._pairs.rows(key, first, limit + 1)
        known = self._players.find_all(id for id, _ in rows[:limit])
        found = [(known[id], score) for id, score in rows[:limit] if id in known]
        return found, cursor_of(first + limit) if len(rows) > limit else None

    def _friends(self, rows: Sequence[tuple[Player, State]]) -> list[Friend]:
        games = self._lists.games_to_watch([each.id for each, state in rows if state == "friend"])
        friends = []
        for who, state in rows:
            game = games.get(who.id)
            online = self._now() - who.seen_at < ONLINE_MS if state == "friend" else None
            friends.append(Friend(who.id, who.name, who.avatar, state, online, who.automated, game))
        return friends
