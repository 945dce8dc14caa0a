"""The routes of friends, blocks and reports."""

from typing import Any, NamedTuple, get_args

from flask import Response

from ginrummy.features.players.accounts import Accounts
from ginrummy.features.players.store import Player, PlayerStore
from ginrummy.features.social.friends import Friends
from ginrummy.features.social.replies import BlockList, Friend, FriendList, Reason, Relation, Report
from ginrummy.features.social.reports import Reports
from ginrummy.messages import Message
from ginrummy.platform.codes import SHORT, as_written
from ginrummy.platform.http.gate import calling_player, guessing
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.http.replies import reply
from ginrummy.platform.http.requests.fields import Choice, Request, Text
from ginrummy.platform.http.requests.paging import PageQuerySchema
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.tokens import ID


class Social(NamedTuple):
    friends: Friends
    reports: Reports
    players: PlayerStore
    accounts: Accounts

    def other(self, id_or_code: str) -> Player:
        """Another player of the caller's app."""
        own = calling_player()
        if len(as_written(id_or_code)) == SHORT:
            with guessing():
                id = self.accounts.holder_of_friend_code(id_or_code) or ""
                if (player := self.players.find_in(own.app, id)) is None:
                    raise Refused("player_not_found", Message("no_such_friend_code"))
        elif (player := self.players.find_in(own.app, id_or_code)) is None:
            raise Refused("player_not_found")
        if player.id == own.id:
            raise invalid_field("player_id", "not_yourself")
        return player


routes = Routes[Social]("social", "Friends, blocks and reports. A friend code works as an id.")
_FRIEND, _BLOCK = "/players/me/friends/<player_id>", "/players/me/blocks/<player_id>"


class ReportRequestSchema(Request):
    player_id = Text(64, required=True)
    reason = Choice(get_args(Reason), required=True)
    game_id = Text(
        20, about="The game that it happened in.", metadata={"pattern": "^([a-z2-7]{20})?$"}
    )
    text = Text(1000, about="In the reporter's own words.")


@routes.operation("GET", "/players/me/friends", needs="player")
@routes.query(PageQuerySchema)
def list_friends(social: Social, limit: int, cursor: str | None) -> FriendList:
    """List your friends

    Requests that you have received come first, then friends, then requests that you have sent. A
    friend is `online` if they have used their token in the last 100 seconds.
    """
    return social.friends.friends_of(calling_player().id, limit, cursor)


@routes.operation("PUT", _FRIEND, needs="player")
@routes.errors("invalid_request", "not_accepting", "too_many_friends")
def add_friend(social: Social, player_id: str) -> Friend:
    """Ask for a friendship, or accept one

    Asking again is harmless.
    """
    return social.friends.ask(calling_player().id, social.other(player_id))


@routes.operation("DELETE", _FRIEND, needs="player")
@routes.errors("invalid_request")
@routes.reply(204, description="You are not friends, and neither has asked.")
def remove_friend(social: Social, player_id: str) -> None:
    """Decline, withdraw or end a friendship

    The other player gets no notice.
    """
    social.friends.part(calling_player().id, social.other(player_id).id)


@routes.operation("GET", "/players/me/relations/<player_id>", needs="player")
@routes.errors("invalid_request")
def get_relation(social: Social, player_id: str) -> Relation:
    """Read what stands between you and a player

    So that a screen can offer only what will work.
    """
    return social.friends.relation(calling_player().id, social.other(player_id))


@routes.operation("GET", "/players/me/blocks", needs="player")
@routes.query(PageQuerySchema)
def list_blocks(social: Social, limit: int, cursor: str | None) -> BlockList:
    """List the players whom you have blocked

    The oldest first.
    """
    return social.friends.blocks_of(calling_player().id, limit, cursor)


@routes.operation("PUT", _BLOCK, needs="player")
@routes.errors("invalid_request", "too_many_blocks")
@routes.reply(204, description="They are blocked.")
def block_player(social: Social, player_id: str) -> None:
    """Block a player

    It works both ways. It ends your friendship and open offers, and stops challenges, requests,
    rematches, joins by code and quick matches. A running game goes on, and tournaments ignore it.
    """
    social.friends.block(calling_player().id, social.other(player_id).id)


@routes.operation("DELETE", _BLOCK, needs="player")
@routes.errors("invalid_request")
@routes.reply(204, description="You are not blocking them.")
def unblock_player(social: Social, player_id: str) -> None:
    """Unblock a player

    It does not bring a friendship back, or lift their block of you.
    """
    social.friends.unblock(calling_player().id, social.other(player_id).id)


@routes.operation("POST", "/reports", needs="player")
@routes.errors("player_not_found")
@routes.body(ReportRequestSchema, {"player_id": "m4vjq2xk7t3zr5bwc6hd", "reason": "name"})
@routes.reply(201, Report)
def create_report(social: Social, asked: dict[str, Any]) -> Response:
    """Report a player

    It keeps their name as it is now. They are not told, and it does not block them.
    """
    if (game_id := asked.get("game_id")) and not ID.fullmatch(game_id):
        raise invalid_field("game_id", "not_a_game_id")
    about = social.other(asked["player_id"])
    terms = about, asked["reason"], game_id, asked.get("text")
    return reply(social.reports.add(calling_player(), *terms), 201)
