"""Keeping players' lists, notices and statistics in step with their games."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from msgspec.structs import asdict, replace

from ginrummy.features.news import RESULTS_KEPT_MS, News, Tally
from ginrummy.features.players import store, summary
from ginrummy.features.players.figures import Figures
from ginrummy.features.players.inbox import Inboxes
from ginrummy.features.players.keys import of_player
from ginrummy.features.players.limits import Relations
from ginrummy.features.players.replies import NoticeType
from ginrummy.features.players.store import Player, PlayerStore, changing, share_expiry
from ginrummy.features.players.summary import Row, drop_lapsed_rows, put_row, row_of, void_mark
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play import managing
from ginrummy.features.tables.play.news import turn_news_of
from ginrummy.features.tables.table import Table
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.redis.transaction import Transaction
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY, SECOND

REMIND_AFTER_MS = 30 * SECOND  # a suspended phone leaves its socket open, and seems to be watching
MOST_OPPONENTS = 200


@dataclass
class Following:
    _service: Service
    _players: PlayerStore
    _inboxes: Inboxes
    _relations: Relations
    _figures: Figures

    def __post_init__(self) -> None:
        self._redis, self._now = self._service.redis, self._service.now

    def follow(self, tables: Tables, news: News) -> None:
        def follow_for(player_id: str) -> None:
            if (player := self._note(player_id, news)) is None:
                return managing.erase_player(tables, news.game_id, player_id)
            if news.started or (news.end and news.end.was_played):
                self._figures.note_played(player, news.at)
            # Staff's job goes through the player's list, where this game may not have been yet.
            if news.is_milestone and player.name_locked_until > self._now():
                managing.rename_player(tables, news.game_id, player_id, player.name)
            if news.is_milestone and player.banned_until > self._now():
                managing.resign_player(tables, news.game_id, player_id)
            return None

        if not (news.rematch_of and news.opened):  # nobody has asked, and a rival may replace it
            parallel_map(follow_for, [*filter(None, (s.player_id for s in news.seats)), *news.left])

    def follow_turn(self, tables: Tables, table: Table) -> int | None:
        """One who is watching is told of their turn only if they have not moved for a while."""
        if (turn := table.game.turn) is None:
            return None
        news, player_id = turn_news_of(table), table.seats[turn].player_id
        if player_id and self._now() >= news.at + REMIND_AFTER_MS:
            self.follow(tables, news)
            self._inboxes.add([player_id], "your_turn", news.at, table.id)
            return None
        if player_id and tables.presence.is_watching(table.id, turn):
            news = replace(news, turn_began=False)
        self.follow(tables, news)
        return news.at + REMIND_AFTER_MS if player_id else None

    def lacks(self, news: News) -> bool:
        for player_id in filter(None, (seat.player_id for seat in news.seats)):
            row = self._redis.read("HGET", of_player(player_id).games, news.game_id)
            is_missing = row_of(row).status != "finished" if row else news.hand_number > 0
            if is_missing and self._players.find(player_id):
                return True
        return False

    @retry_on_conflict
    def take_back(self, tables: Tables, news: News) -> None:
        self.follow(tables, news)  # the game may have ended a moment ago
        statistics = _statistics(news)
        for player_id in filter(None, (seat.player_id for seat in news.seats)):
            own, mark = of_player(player_id), void_mark(news.game_id)
            with changing(self._redis, player_id) as (change, player):
                if player and not change.read("HEXISTS", own.games, mark):
                    change.write("HSET", own.games, mark, "")
                    for name, count in statistics.get(player_id, {}).items():
                        known = int(change.fields(own.player).get(name, 0))
                        change.write("HSET", own.player, name, max(known - count, 0))

    def has_taken_back(self, news: News) -> bool:
        known = self._players.find_all(seat.player_id for seat in news.seats).values()
        marks = [("HEXISTS", of_player(each.id).games, void_mark(news.game_id)) for each in known]
        return all(self._redis.read_all(marks))

    @retry_on_conflict
    def _note(self, player_id: str, news: News) -> Player | None:
        """Return the player, unless they have gone. A version that is known changes nothing."""
        own = of_player(player_id)
        reads = [("HGET", own.games, news.game_id)]
        with changing(self._redis, player_id, *reads) as (change, player):
            old = row_of(change.read(*reads[0]))
            if player is None or old.status == "finished" or old.version >= news.version:
                return player
            seat = next((n for n, s in enumerate(news.seats) if s.player_id == player_id), None)
            if seat is None:  # they have left a quick match
                put_row(change, own, news.game_id, old, Row(news.version, "left", "-"))
                change.write("ZADD", own.undealt, news.expires_at or news.at + DAY, news.game_id)
            else:
                new = Row.of(news.version, summary.summary_of(news))
                put_row(change, own, news.game_id, old, new)
                self._note_seat(change, player, news, seat, old)
            if news.is_milestone or old.status != "playing":
                counts_in = () if seat is None else _limits_counted_in(news, seat)
                for name in ("open", "offering", "invited"):
                    until = (news.expires_at or "+inf") if name in counts_in else None
                    change.set_score(getattr(own, name), news.game_id, until)
            else:
                change.write("ZADD", own.open, news.expires_at or "+inf", news.game_id)
            share_expiry(change, player_id)
            if seat is not None and (tally := news.seats[seat].tally) and tally.hands:
                store.keep_for_good(change, player_id)  # so a guest now stays
        if seat is None or (news.end and not news.hand_number):
            drop_lapsed_rows(self._redis, player_id, self._now())
        return player

    def _note_seat(
        self, change: Transaction, player: Player, news: News, number: int, old: Row
    ) -> None:
        own, seat = of_player(player.id), news.seats[number]
        others = [s.player_id for s in news.seats if s.player_id and s.joined and s is not seat]
        if news.end and not news.hand_number:
            # An erasure finds the seat's metadata in the game's result through this list.
            in_results_until = news.at + RESULTS_KEPT_MS + DAY if seat.metadata else 0
            leaves_at = max(news.expires_at or inf, in_results_until)
            change.write("ZADD", own.undealt, leaves_at, news.game_id)
        elif old.status == "left":
            change.write("ZREM", own.undealt, news.game_id)
        if news.status == "playing" and old.status != "playing":
            for other in others:
                change.write("ZADD", own.opponents, news.at, other)
            change.write("ZREMRANGEBYRANK", own.opponents, 0, -MOST_OPPONENTS - 1)
        for name, count in _statistics(news).get(player.id, {}).items():
            change.write("HINCRBY", own.player, name, count)
        if notices := list(_notices(news, number)):
            is_challenged = not (seat.joined or news.rematch_of)
            is_strangers = is_challenged and not (others and self._know(player.id, others[0]))
            self._inboxes.put(change, player, notices, is_strangers=is_strangers)

    def _know(self, player_id: str, other_id: str) -> bool:
        have_met = self._redis.read("ZSCORE", of_player(player_id).opponents, other_id)
        return bool(have_met) or self._relations.between(player_id, other_id).are_friends


def _notices(news: News, number: int) -> Iterator[str]:
    def notice(type: NoticeType, *game_ids: str) -> str:
        return " ".join((type, str(news.at), *game_ids))

    if news.status == "waiting" and not news.seats[number].joined:
        people = sum(seat.joined and not seat.bot for seat in news.seats)
        if news.opened:
            yield notice("challenged", news.game_id)
        elif news.rematch_of and news.seated and people == 1:
            yield notice("rematch_offered", news.rematch_of, news.game_id)
    if news.started:
        yield notice("game_started", news.game_id)
    if news.turn_began and news.turn == number:
        yield notice("your_turn", news.game_id)
    if news.end:
        yield notice("game_ended", news.game_id)


def _statistics(news: News) -> dict[str, dict[str, int]]:
    """By player: what this news adds to each of their counts."""
    if not ((end := news.end) and end.was_played) or news.preset_deals:
        return {}
    counts = {}
    for number, seat in enumerate(news.seats):
        own = {"games": 1, "wins": int(end.winner == number), **asdict(seat.tally or Tally())}
        if own["wins"] and news.rated:
            own |= {"rated_wins": 1, "cheap_wins": int(end.is_cheap)}
        if seat.player_id:
            counts[seat.player_id] = own
    return counts


def _limits_counted_in(news: News, number: int) -> tuple[str, ...]:
    """A challenge counts against its sender, so that it cannot stop its target from playing."""
    if news.status == "finished":
        return ()
    if not news.seats[number].joined:
        return ("invited",)
    is_offering = any(seat.player_id and not seat.joined for seat in news.seats)
    return ("open", "offering") if is_offering else ("open",)
