"""A player's games: following them in the news, listing them, and limiting them."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from ginrummy.api.apps import App
from ginrummy.api.paging import cursor_of, position_of
from ginrummy.api.problems import Refused
from ginrummy.engine.state import Status
from ginrummy.messages import Message
from ginrummy.players.context import Players
from ginrummy.players.keys import of_player
from ginrummy.players.replies import GameList, ListedGame, ListedSeat, NoticeType
from ginrummy.store.scripts import Script
from ginrummy.store.together import together
from ginrummy.tables import managing
from ginrummy.tables.errors import GameNotFound
from ginrummy.tables.news import News, ResultReason, SeatNews
from ginrummy.tables.table import Tally, default_name
from ginrummy.times import moment

MOST_OPEN_GAMES = 200
MOST_CHALLENGES_SENT = 50
MOST_CHALLENGES_RECEIVED = 200

_NOTE, _LIST = Script(__package__, "note_game"), Script(__package__, "list_games")


class Summary(Struct, frozen=True, omit_defaults=True):
    """What a list keeps of a game. It outlives the game."""

    id: str
    status: Status
    seats: tuple[SeatNews, ...]
    updated_at: int
    turn: int | None = None
    expires_at: int | None = None
    winner: int | None = None
    end_reason: ResultReason | None = None
    rated: bool = False
    tournament_id: str | None = None
    rematch_of: str | None = None


_encode, _decode = msgspec.json.encode, msgspec.json.Decoder(Summary).decode


class PlayersGames:
    def __init__(self, players: Players) -> None:
        self._players, self._backend = players, players.service.backend

    def name_in(self, app: App, player_id: str) -> str | None:
        return player.name if (player := self._players.store.find_in(app, player_id)) else None

    def check_room(self, player_id: str, invited: Sequence[str]) -> None:
        own = of_player(player_id)
        limits = [(own.open, MOST_OPEN_GAMES, "too_many_games", "too_many_games")]
        if invited:
            limits.append(
                (own.offering, MOST_CHALLENGES_SENT, "too_many_challenges", "too_many_sent")
            )
        for other in map(of_player, invited):
            limits.append(
                (
                    other.invited,
                    MOST_CHALLENGES_RECEIVED,
                    "too_many_challenges",
                    "too_many_received",
                )
            )
        for key, limit, code, cause in limits:
            if self._backend.command("ZCOUNT", key, self._players.service.now(), "+inf") >= limit:
                raise Refused(code, Message(cause, limit=limit))

    def follow(self, news: News) -> None:
        seated = [(n, seat.player_id) for n, seat in enumerate(news.seats) if seat.player_id]
        nobody_has_asked = news.rematch_of and news.opened  # and a rival offer may yet replace it
        if nobody_has_asked or not (seated or news.left):
            return
        summary = _summary_of(news)
        encoded = _encode(summary)

        def note(seat: tuple[int, str]) -> None:
            number, player_id = seat
            counts = news.expires_at or "+inf", _limits_counted_in(news, number)
            extras = *counts, _statistics(news, number), *self._notices(news, number)
            if not self._note(player_id, summary, news.version, news.status, encoded, *extras):
                managing.erase_player(self._players.tables, news.game_id, player_id)

        together(note, seated)
        for player_id in news.left:
            self._note(player_id, summary, news.version, "left", b"-", 0, "", "")

    def page(
        self, player_id: str, status: Status | None, limit: int, cursor: str | None
    ) -> GameList:
        names, position = of_player(player_id), position_of(cursor, "[0-9]{13}:[a-z2-7]{20}")
        sources = [getattr(names, status or "all"), names.games]
        rows = self._backend.run(_LIST, sources, f"({position}" if position else "+", limit + 1)
        parts = [row.split(b" ", 3) for row in rows[:limit]]
        stored = [(int(version), _decode(summary)) for version, _, _, summary in parts]
        summaries = [self._unless_expired(player_id, *each) for each in stored]
        known = self._players.store.find_all(s.player_id for each in summaries for s in each.seats)

        def listed(summary: Summary) -> ListedGame:
            seats = []
            for number, seat in enumerate(summary.seats):
                player = known.get(seat.player_id)
                name = player.name if player else seat.name or default_name(number)
                seats.append(
                    ListedSeat(number, name, player.id if player else None, seat.bot, seat.joined)
                )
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
            )

        games = [listed(summary) for summary in summaries if status in (None, summary.status)]
        return GameList(games, cursor_of(parts[-1][2].decode()) if len(rows) > limit else None)

    def _unless_expired(self, player_id: str, version: int, summary: Summary) -> Summary:
        """An expiry makes no news, so it is noticed here."""
        now = self._players.service.now()
        if summary.status != "finished" and summary.expires_at and summary.expires_at < now:
            try:
                self._players.tables.store.table(summary.id)
            except GameNotFound:
                summary = replace(summary, status="finished", turn=None)
                self._note(player_id, summary, version + 1, "finished", _encode(summary), 0, "", "")
        return summary

    def _note(
        self, player_id: str, summary: Summary, version: int, status: str, *rest: bytes | str | int
    ) -> bool:
        position = f"{summary.updated_at:013d}:{summary.id}"
        names = of_player(player_id)
        return bool(
            self._backend.run(
                _NOTE, names, summary.id, version, status, position, *rest, durable=True
            )
        )

    def _notices(self, news: News, number: int) -> Iterator[str]:
        def notice(type: NoticeType, *game_ids: str) -> str:
            return " ".join((type, str(news.at), *game_ids))

        if news.status == "waiting" and not news.seats[number].joined:
            if news.opened:
                yield notice("challenged", news.game_id)
            elif (
                news.rematch_of
                and news.seated
                and sum(s.joined and not s.bot for s in news.seats) == 1
            ):
                yield notice("rematch_offered", news.rematch_of, news.game_id)
        if news.started:
            yield notice("game_started", news.game_id)
        is_their_turn = news.turn_began and news.turn == number
        if is_their_turn and not self._players.tables.presence.is_watching(news.game_id, number):
            yield notice("your_turn", news.game_id)
        if news.end:
            yield notice("game_ended", news.game_id)


def _summary_of(news: News) -> Summary:
    return Summary(
        id=news.game_id,
        status=news.status,
        seats=tuple(SeatNews(s.name, s.player_id, s.bot, s.joined) for s in news.seats),
        updated_at=news.at,
        turn=news.turn,
        expires_at=None if news.end else news.expires_at,
        winner=news.end.winner if news.end else None,
        end_reason=news.end.reason if news.end else None,
        rated=news.rated,
        tournament_id=news.tournament_id,
        rematch_of=news.rematch_of,
    )


def _limits_counted_in(news: News, number: int) -> str:
    """A challenge counts against its sender, so that it cannot stop its target from playing."""
    if news.status == "finished":
        return ""
    if not news.seats[number].joined:
        return "invited"
    return "open offering" if any(s.player_id and not s.joined for s in news.seats) else "open"


def _statistics(news: News, number: int) -> bytes:
    if not (news.end and news.end.was_played):
        return b""
    tally = asdict(news.seats[number].tally or Tally())
    return _encode({"games": 1, "wins": int(news.end.winner == number), **tally})
