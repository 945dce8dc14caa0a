"""The messages that are posted. They hold public facts only."""

from typing import Annotated

from msgspec import Meta, Struct

from ginrummy.engine.state import HandResult
from ginrummy.features.players.replies import Notice
from ginrummy.features.results.result import Result
from ginrummy.platform.times import Moment

Version = Annotated[int, Meta(description="Orders a game's news.")]


class TurnStartedData(Struct):
    """`watching` says that the seat has a stream or long poll open, so it needs no push."""

    game_id: str
    version: Version
    metadata: dict[str, str]
    seat: int
    hand_number: int
    turn_deadline: Moment | None
    player_id: str | None
    external_id: str | None
    watching: bool
    seat_metadata: dict[str, str]


class HandEndedData(Struct):
    game_id: str
    version: Version
    metadata: dict[str, str]
    result: HandResult


class GameEndedData(Result, kw_only=True):
    version: Version


class NoticeData(Notice, kw_only=True):
    """A notice as the inbox gives it, and the player whose it is."""

    player_id: str
    external_id: str | None


class _Webhook(Struct, tag_field="type"):
    timestamp: Moment


class TurnStartedWebhook(_Webhook, tag="turn_started"):
    data: TurnStartedData


class HandEndedWebhook(_Webhook, tag="hand_ended"):
    data: HandEndedData


class GameEndedWebhook(_Webhook, tag="game_ended"):
    data: GameEndedData


class NoticeWebhook(_Webhook, tag="notice"):
    data: NoticeData


Body = TurnStartedWebhook | HandEndedWebhook | GameEndedWebhook | NoticeWebhook
