"""What a player's lists keep of a game. It outlives the game."""

import msgspec
from msgspec import Struct

from ginrummy.engine.state import Status
from ginrummy.features.news import News, ResultReason, SeatNews


class Summary(Struct, frozen=True, omit_defaults=True):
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
    is_kept: bool = False  # it had no expiry when it ended
    # A stored summary can lack these.
    hand_number: int | None = None
    preset: str | None = None
    totals: tuple[int, ...] | None = None

    @property
    def ended_undealt(self) -> bool:
        if self.hand_number is None:
            return self.end_reason == "abandoned"
        return self.status == "finished" and not self.hand_number


_decode = msgspec.json.Decoder(Summary).decode


def summary_in(row: bytes | None) -> Summary | None:
    """A row is a version, a status, a position and the summary, or "-" if the player left."""
    return _decode(row.split(b" ", 3)[3]) if row and not row.endswith(b"-") else None


def summary_of(news: News) -> Summary:
    return Summary(
        id=news.game_id,
        status=news.status,
        seats=tuple(
            SeatNews(s.name, s.player_id, s.bot, s.joined, is_out=s.is_out) for s in news.seats
        ),
        updated_at=news.at,
        turn=news.turn,
        expires_at=None if news.end else news.expires_at,
        winner=news.end.winner if news.end else None,
        end_reason=news.end.reason if news.end else None,
        rated=news.rated,
        tournament_id=news.tournament_id,
        rematch_of=news.rematch_of,
        is_kept=bool(news.end) and news.expires_at is None,
        hand_number=news.hand_number,
        preset=news.preset,
        totals=news.end.totals if news.end else news.totals,
    )
