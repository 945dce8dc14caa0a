"""A player's profile, and the export of all that is kept about them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ginrummy.features.players.context import Players
from ginrummy.features.players.limits import may_be_rated
from ginrummy.features.players.replies import Export, Profile
from ginrummy.features.players.store import Player, PlayerStore, ban_end
from ginrummy.platform.apps import App
from ginrummy.platform.http.gate import caller, calling_player, gate
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.http.replies import encode
from ginrummy.platform.redis.errors import StoreFull
from ginrummy.platform.times import moment


def find_player(store: PlayerStore, player_id: str) -> tuple[App, Player]:
    """Anyone may look a player up by id, but no app can see another's."""
    if player_id == "me":
        player_id = calling_player().id
    player, asking = store.find(player_id), caller().app
    app = gate().service.apps.by_id(player.app) if player else None
    if player is None or app is None or (asking and asking.id != app.id):
        raise Refused("player_not_found")
    return app, player


def profile_of(players: Players, app: App, player: Player, *, is_own: bool) -> Profile:
    ratings, created_at = players.ratings_of(app, player), moment(player.created_at)
    profile = Profile(
        player.id,
        player.name,
        player.is_guest,
        created_at,
        ratings,
        player.stats,
        player.avatar,
        player.automated,
    )
    if is_own:
        profile.external_id, profile.identities = player.external_id, sorted(player.identities)
        profile.language, profile.challenges = player.language, player.challenges
        profile.app = app.settings.name if len(players.service.apps.named()) > 1 else None
        profile.may_play_rated = may_be_rated(app, player)
        if player.name_locked_until > players.service.now():
            profile.renamed_until = moment(player.name_locked_until)
        with suppress(StoreFull):
            profile.friend_code = players.accounts.friend_code_of(player)
    return profile


def export_pieces(players: Players, app: App, player: Player) -> Iterator[bytes]:
    """The JSON in pieces, since a player's history has no bound."""
    profile = profile_of(players, app, player, is_own=True)
    sections: dict[str, Iterable[object]] = {
        "identities": [{"provider": name, "subject": id} for name, id in player.identities.items()],
        "activity": [{"last_seen_at": moment(player.seen_at or player.created_at)}],
        "former_names": [{"name": name} for name in player.former_names],
        "sanctions": _sanctions_of(player, players.service.now()),
        "games": players.lists.every_game(player.id),
        "notices": players.inboxes.read(player.id, 0, 1000).notices,
        **{data.name: data.export(app, player.id) for data in players.kept},
    }
    empty = Export(moment(players.service.now()), profile, {})
    piece = bytearray(encode(empty).removesuffix(b"}}"))
    for index, (name, rows) in enumerate(sections.items()):
        piece += b"%s%s:[" % (b"," * bool(index), encode(name))
        for count, row in enumerate(rows):
            piece += b"," * bool(count) + encode(row)
            if len(piece) > 2**16:
                yield bytes(piece)
                piece.clear()
        piece += b"]"
    yield bytes(piece + b"}}")


def _sanctions_of(player: Player, now: int) -> Iterator[object]:
    if until := ban_end(player.banned_until, now):
        yield {"type": "ban", "until": until}
    if player.unranked:
        yield {"type": "unranked", "until": None}
    if player.name_locked_until > now:
        yield {"type": "name_locked", "until": moment(player.name_locked_until)}
