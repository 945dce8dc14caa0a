"""This feature's replies."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ginrummy.features.social.pair import State
from ginrummy.platform.times import Moment

Reason = Literal["name", "cheating", "stalling", "other"]


class Friend(Struct):
    player_id: str
    name: str
    avatar: str | None
    state: State
    online: Annotated[bool | None, Meta(description="Null until you are friends.")]
    automated: bool
    game_id: Annotated[str | None, Meta(description="A game of theirs that you can watch now.")]


class FriendList(Struct):
    friends: list[Friend]
    next_cursor: str | None


class Relation(Struct):
    """`blocked` is your own block. Theirs looks as if they accepted nobody."""

    friendship: State | None
    blocked: bool
    may_challenge: bool
    may_befriend: bool


class Block(Struct):
    player_id: str
    name: str
    avatar: str | None
    at: Moment
    automated: bool


class BlockList(Struct):
    blocks: list[Block]
    next_cursor: str | None


class Report(Struct):
    """`name` is the player's name when they were reported. Show it, and `text`, as text."""

    id: str
    at: Moment
    reporter_id: str
    player_id: str
    name: str
    reason: Reason
    game_id: str | None
    text: str | None
    status: Literal["open", "closed"] = "open"


class ReportList(Struct):
    reports: list[Report]
    next_cursor: str | None
