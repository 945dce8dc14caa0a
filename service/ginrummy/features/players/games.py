"""A player's games: following them in the news, and listing them."""

from collections.abc import Callable, Iterator, Mapping
from math import inf

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from ginrummy.engine.state import Status
from ginrummy.features.news import RESULTS_KEPT_MS, End, News, Tally
from ginrummy.features.players.inbox import Inboxes, keys_for_notices
from ginrummy.features.players.keys import of_player
from ginrummy.features.players.limits import Relations
from ginrummy.features.players.replies import GameList, ListedGame, ListedSeat, NoticeType
from ginrummy.features.players.store import Player, PlayerStore
from ginrummy.features.players.summary import Summary, summary_in, summary_of
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play import managing
from ginrummy.features.tables.storage.store import TableStore
from ginrummy.features.tables.table import default_name
from ginrummy.platform.greenlets import parallel_map, raise_first
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY, moment

_NOTE, _LIST = Script(__package__, "note_game", uses="notify"), Script(__package__, "list_games")
_TAKE_BACK = Script(__package__, "take_back")
_UNLIST = Script(__package__, "unlist", even_if_full=True)
_GONE, _SANCTIONED = 0, 2  # answers of note_game.lua


class Position(str):
    """A game's place in a list: the time of its latest change, and its id."""

    @property
    def game_id(self) -> str:
        return self.partition(":")[2]


class _Extras(Struct, omit_defaults=True):
    """What note_game.lua does besides listing the game."""

    counts_in: str = ""  # the limits that it counts against, until `expires_at`
    expires_at: str | None = None
    leaves_at: str | None = None
    opponents: list[str] = []
    challenger: str | None = None
    notices: list[str] = []
    statistics: dict[str, int] = {}
    has_played: bool = False
    followed_apps: str | None = None


_encode = msgspec.json.encode


class GameLists:
    def __init__(
        self,
        service: Service,
        players: PlayerStore,
        games: TableStore,
        inboxes: Inboxes,
        relations: Relations,
        tournament_name: Callable[[str], str | None],
    ) -> None:
        self._redis, self._now = service.redis, service.now
        self._players, self._games, self._inboxes = players, games, inboxes
        self._relations, self._tournament_name = relations, tournament_name

    def follow(self, tables: Tables, news: News) -> None:
        seated = [(n, seat.player_id) for n, seat in enumerate(news.seats) if seat.player_id]
        nobody_has_asked = news.rematch_of and news.opened  # and a rival offer may yet replace it
        if nobody_has_asked or not (seated or news.left):
            return
        summary, leaves_at = summary_of(news), str(news.expires_at or news.at + DAY)
        notes: list[tuple[str, str, _Extras]] = [
            (id, news.status, self._extras_for(id, news, number)) for number, id in seated
        ]
        notes += ((id, "left", _Extras(leaves_at=leaves_at)) for id in news.left)
        for (id, _, extras), found in zip(
            notes, self._note(summary, news.version, notes), strict=True
        ):
            if found == _GONE:
                managing.erase_player(tables, news.game_id, id)
            elif extras.leaves_at:
                self._unlist(id)
            if found == _SANCTIONED and news.is_milestone:
                self._apply_sanctions(tables, news.game_id, id)

    def _apply_sanctions(self, tables: Tables, game_id: str, player_id: str) -> None:
        """Staff's job goes through the player's list, where this game may not have been yet."""
        if player := self._players.find(player_id):
            if player.name_locked_until > self._now():
                managing.rename_player(tables, game_id, player_id, player.name)
            if player.banned_until > self._now():
                managing.resign_player(tables, game_id, player_id)

    def lacks(self, news: News) -> bool:
        for player_id in filter(None, (seat.player_id for seat in news.seats)):
            row = self._redis.command("HGET", of_player(player_id).games, news.game_id)
            is_missing = b" finished " not in row[:30] if row else news.hand_number > 0
            if is_missing and self._players.find(player_id):
                return True
        return False

    def page(
        self,
        player_id: str,
        status: Status | None,
        limit: int,
        cursor: str | None,
        *,
        dealt: bool = False,
    ) -> GameList:
        own, position = of_player(player_id), position_of(cursor, "[0-9]{13}:[a-z2-7]{20}")
        self._unlist(player_id)
        names = {"list": getattr(own, status or "all"), "games": own.games, "undealt": own.undealt}
        rows, last = self._redis.call(_LIST, names, before=position, limit=limit, dealt=dealt)
        found = [each for row in rows if (each := self._unless_expired(player_id, row))]
        summaries = [
            each
            for each in found
            if status in (None, each.status) and not (dealt and each.ended_undealt)
        ]
        known = self._players.find_all(s.player_id for each in summaries for s in each.seats)
        ids = sorted({each.tournament_id for each in summaries if each.tournament_id})
        titles = dict(zip(ids, parallel_map(self._tournament_name, ids), strict=True))
        gone = self._games.gone_among(
            {s.id: s.is_kept for s in summaries if s.status == "finished"}
        )
        games = [_listed(each, player_id, known, titles, each.id in gone) for each in summaries]
        return GameList(games, cursor_of(last.decode()) if last else None)

    def every_game(self, player_id: str, status: Status | None = None) -> Iterator[ListedGame]:
        page = self.page(player_id, status, 100, None)
        yield from page.games
        while page.next_cursor:
            yield from (page := self.page(player_id, status, 100, page.next_cursor)).games

    def positions(
        self, player_id: str, status: Status | None, after: str, limit: int
    ) -> list[Position]:
        """The oldest first."""
        key, start = getattr(of_player(player_id), status or "all"), f"({after}" if after else "-"
        found = self._redis.command("ZRANGE", key, start, "+", "BYLEX", "LIMIT", 0, limit)
        return [Position(each.decode()) for each in found]

    def take_back_statistics(self, tables: Tables, news: News) -> None:
        self.follow(tables, news)  # the game may have ended a moment ago
        for number, seat in enumerate(news.seats):
            if seat.player_id and (counts := _extras_of(news, number).statistics):
                names = of_player(seat.player_id)._asdict()
                flat = [str(part) for pair in counts.items() for part in pair]
                self._redis.call(_TAKE_BACK, names, *flat, game=news.game_id, durable=True)

    def has_taken_back(self, news: News) -> bool:
        counted = (s.player_id for n, s in enumerate(news.seats) if _extras_of(news, n).statistics)
        return all(
            self._redis.command("HEXISTS", of_player(player.id).games, f"void:{news.game_id}")
            for player in self._players.find_all(counted).values()
        )

    def _extras_for(self, player_id: str, news: News, number: int) -> _Extras:
        extras = _extras_of(news, number)
        if extras.notices:
            extras.followed_apps = self._inboxes.followed_apps
        if extras.challenger and self._relations.between(player_id, extras.challenger).are_friends:
            extras.challenger = None
        return extras

    def _unless_expired(self, player_id: str, row: bytes) -> Summary | None:
        """A stored row can outlive its game, if that expired with no news or was never dealt."""
        if (summary := summary_in(row)) is None:
            return None
        if summary.status == "finished":
            may_be_gone = summary.end_reason == "abandoned" and summary.hand_number is None
        else:
            may_be_gone = (summary.expires_at or inf) < self._now()
        try:
            if may_be_gone:  # after a restore, a game that is listed as playing can be archived
                (self._games.find if summary.status == "playing" else self._games.table)(summary.id)
        except GameNotFound:
            if summary.status != "playing":
                self._unlist(player_id, summary.id)
                return None
            summary = replace(summary, status="finished", turn=None)
            self._note(summary, int(row.split()[0]) + 1, [(player_id, "finished", _Extras())])
        return summary

    def _unlist(self, player_id: str, game_id: str | None = None) -> None:
        names, now = of_player(player_id)._asdict(), self._now()
        self._redis.call(_UNLIST, names, now=now, game=game_id)

    def _note(
        self, summary: Summary, version: int, notes: list[tuple[str, str, _Extras]]
    ) -> list[int]:
        """Each note has a player, the status to list the game under, and what else to do."""
        position, encoded = f"{summary.updated_at:013d}:{summary.id}", _encode(summary)
        calls = [
            _NOTE.bind(
                keys_for_notices(player_id),
                id=summary.id,
                version=version,
                status=status,
                position=position,
                summary=b"-" if status == "left" else encoded,
                extras=_encode(extras),
            )
            for player_id, status, extras in notes
        ]
        return raise_first(self._redis.run_all(_NOTE, calls, durable=True))


def _listed(
    summary: Summary,
    player_id: str,
    known: Mapping[str | None, Player],
    titles: Mapping[str, str | None],
    is_gone: bool,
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
        tournament_name=titles.get(summary.tournament_id or ""),
        out=summary.seats[own].is_out,
        expired=is_gone,
    )


def _notices(news: News, number: int) -> Iterator[str]:
    def notice(type: NoticeType, *game_ids: str) -> str:
        return " ".join((type, str(news.at), *game_ids))

    if news.status == "waiting" and not news.seats[number].joined:
        if news.opened:
            yield notice("challenged", news.game_id)
        elif (
            news.rematch_of and news.seated and sum(s.joined and not s.bot for s in news.seats) == 1
        ):
            yield notice("rematch_offered", news.rematch_of, news.game_id)
    if news.started:
        yield notice("game_started", news.game_id)
    if news.turn_began and news.turn == number and not news.watching:
        yield notice("your_turn", news.game_id)
    if news.end:
        yield notice("game_ended", news.game_id)


def _extras_of(news: News, number: int) -> _Extras:
    own, end = news.seats[number], news.end
    others = [s.player_id for s in news.seats if s.player_id and s.joined and s is not own]
    extras = _Extras(_limits_counted_in(news, number), str(news.expires_at or "+inf"))
    extras.notices, extras.opponents = list(_notices(news, number)), others
    if not (own.joined or news.rematch_of):
        extras.challenger = others[0] if others else "erased"
    if end and not news.hand_number:
        extras.leaves_at = extras.expires_at
        if own.metadata and news.expires_at:  # an erasure finds it in the result through this list
            extras.leaves_at = str(max(news.expires_at, news.at + RESULTS_KEPT_MS + DAY))
    if end and end.was_played and not news.preset_deals:
        extras.statistics = statistics_of(news, end, number)
    extras.has_played = bool(own.tally and own.tally.hands)
    return extras


def statistics_of(news: News, end: End, seat: int) -> dict[str, int]:
    has_won = end.winner == seat
    counts = {"games": 1, "wins": int(has_won), **asdict(news.seats[seat].tally or Tally())}
    if has_won and news.rated:
        counts |= {"rated_wins": 1, "cheap_wins": int(end.is_cheap)}
    return counts


def _limits_counted_in(news: News, number: int) -> str:
    """A challenge counts against its sender, so that it cannot stop its target from playing."""
    if news.status == "finished":
        return ""
    if not news.seats[number].joined:
        return "invited"
    return "open offering" if any(s.player_id and not s.joined for s in news.seats) else "open"
