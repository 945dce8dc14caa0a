"""Listing a player's games."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf

from msgspec.structs import replace

from ginrummy.engine.state import Status
from ginrummy.features.players.keys import of_player
from ginrummy.features.players.replies import GameList, ListedGame, ListedSeat
from ginrummy.features.players.store import Player, PlayerStore, share_expiry
from ginrummy.features.players.summary import (
    Row,
    Summary,
    drop_lapsed_rows,
    put_row,
    row_of,
    summary_in,
    void_mark,
)
from ginrummy.features.tables.storage.store import TableStore
from ginrummy.features.tables.table import default_name
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.times import Now, moment

MOST_PASSED_OVER = 1000  # games that a filter leaves out, for one page
MOST_LOOKED_AT = 5  # of a player's latest games, for one to watch


class Position(str):
    """A game's place in a list: the time of its latest change, and its id."""

    @property
    def game_id(self) -> str:
        return self.partition(":")[2]


@dataclass
class GameLists:
    _redis: Redis
    _now: Now
    _players: PlayerStore
    _games: TableStore
    _tournament_name: Callable[[str], str | None]

    def page(
        self,
        player_id: str,
        status: Status | None,
        limit: int,
        cursor: str | None,
        *,
        dealt: bool = False,
        practice: bool = True,
    ) -> GameList:
        own, position = of_player(player_id), position_of(cursor, "[0-9]{13}:[a-z2-7]{20}")
        drop_lapsed_rows(self._redis, player_id, self._now())
        most = limit + MOST_PASSED_OVER * (dealt or not practice)
        key = getattr(own, status or "all")
        positions = list(map(Position, self._redis.following(key, position, most + 1, rev=True)))
        summaries, read = list[Summary](), 0
        while len(summaries) < limit and (some := positions[read:most][: limit - len(summaries)]):
            read += len(some)
            rows = self._redis.read("HMGET", own.games, *(each.game_id for each in some))
            found = (s for s in map(summary_in, rows) if s and status in (None, s.status))
            found = (each for each in found if practice or not each.is_practice)
            summaries += (each for each in found if not (dealt and each.ended_undealt))
        known = self._players.find_all(s.player_id for each in summaries for s in each.seats)
        ids = sorted({each.tournament_id for each in summaries if each.tournament_id})
        titles = dict(zip(ids, parallel_map(self._tournament_name, ids), strict=True))
        ended = {each.id: each.is_kept for each in summaries if each.status == "finished"}
        gone = self._games.gone_among(ended)
        marks = self._redis.values(own.games, list(map(void_mark, ended)))
        voided = {id for id, mark in zip(ended, marks, strict=True) if mark is not None}
        games = [
            _listed(s, player_id, known, titles, s.id in gone, s.id in voided) for s in summaries
        ]
        return GameList(games, cursor_of(positions[read - 1]) if read < len(positions) else None)

    def every_game(self, player_id: str, status: Status | None = None) -> Iterator[ListedGame]:
        page = self.page(player_id, status, 100, None)
        yield from page.games
        while page.next_cursor:
            yield from (page := self.page(player_id, status, 100, page.next_cursor)).games

    def games_to_watch(self, player_ids: Sequence[str]) -> dict[str, str]:
        """By player: the public game in which they are playing, the latest changed."""
        own = [of_player(id) for id in player_ids]
        latest = self._redis.read_all([("ZRANGE", k.playing, -MOST_LOOKED_AT, -1) for k in own])
        wanted = [
            (id, ("HGET", names.games, Position(position.decode()).game_id))
            for id, names, positions in zip(player_ids, own, latest, strict=True)
            for position in positions
        ]
        games = map(summary_in, self._redis.read_all([read for _, read in wanted]))
        public = ((id, g) for (id, _), g in zip(wanted, games, strict=True) if g and g.is_public)
        return {
            id: g.id for id, g in public if any(s.player_id == id and not s.is_out for s in g.seats)
        }

    def positions(
        self, player_id: str, status: Status | None, after: str, limit: int
    ) -> list[Position]:
        """The oldest first."""
        key = getattr(of_player(player_id), status or "all")
        return list(map(Position, self._redis.following(key, after, limit)))

    def reconcile(self, key: str, player_id: str) -> None:
        """A game that is listed as unfinished may have gone, with no news of an end."""
        own = of_player(player_id)
        for id in (Position(each).game_id for each in self._redis.texts("ZRANGE", key, 0, -1)):
            stored = self._redis.read("HGET", own.games, id)
            summary, old = summary_in(stored), row_of(stored)
            has_expired = summary and (summary.expires_at or inf) < self._now()
            if summary and has_expired and self._games.gone_among({id: False}):
                ended = Row.of(old.version + 1, replace(summary, status="finished", turn=None))
                with self._redis.transaction() as change:
                    change.expect(stored, "HGET", own.games, id)
                    put_row(change, own, id, old, ended if old.status == "playing" else None)
                    share_expiry(change, player_id)


def _listed(
    summary: Summary,
    player_id: str,
    known: Mapping[str | None, Player],
    titles: Mapping[str, str | None],
    is_gone: bool,
    is_voided: bool,
) -> ListedGame:
    seats = []
    for number, seat in enumerate(summary.seats):
        if each := known.get(seat.player_id):
            seats.append(
                ListedSeat(
                    number, each.name, each.id, None, seat.joined, each.avatar, each.automated
                )
            )
        else:
            name = seat.name or default_name(number)
            seats.append(ListedSeat(number, name, None, seat.bot, seat.joined, None))
    own = [seat.player_id for seat in summary.seats].index(player_id)
    return ListedGame(
        id=summary.id,
        status=summary.status,
        seat=own,
        your_turn=summary.turn == own,
        players=seats,
        winner=summary.winner,
        updated_at=moment(summary.updated_at),
        end_reason=summary.end_reason,
        rated=summary.rated,
        tournament_id=summary.tournament_id,
        rematch_of=summary.rematch_of,
        preset=summary.preset,
        hand_number=summary.hand_number,
        totals=summary.totals,
        voided=is_voided,
        practice=summary.is_practice,
        tournament_name=titles.get(summary.tournament_id or ""),
        out=summary.seats[own].is_out,
        expired=is_gone,
    )
