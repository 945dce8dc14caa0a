"""Erasing a player. Their name goes at once, and a job that survives any failure does the rest."""

from contextlib import suppress

from ginrummy.api.apps import App
from ginrummy.players.context import Players
from ginrummy.players.keys import of_player
from ginrummy.players.store import Player
from ginrummy.store.claims import CLAIM_SECONDS
from ginrummy.store.errors import StoreUnavailable
from ginrummy.store.schedule import Due
from ginrummy.store.scripts import Script
from ginrummy.store.together import together
from ginrummy.tables import managing
from ginrummy.times import SECOND

GAMES_AT_ONCE = 50

_ERASE = Script(__package__, "erase")


def erase(players: Players, app: App, player: Player) -> None:
    job, service = players.erasures.entry(player.id), players.service
    names = [*of_player(player.id), job.key]
    service.backend.run(_ERASE, names, player.id, service.now() + 2 * SECOND, durable=True)
    with suppress(StoreUnavailable):
        players.identities.announce_change(player.id)
        if player.external_id:  # if this fails, the next sign-in with that id does it
            players.store.unlink(app, player.external_id, player.id)
        carry_on(players, job)


def carry_on(players: Players, job: Due) -> None:
    """Leave some more games, the live ones first. When none is left, finish."""
    player_id, backend = job.member.decode(), players.service.backend
    names = of_player(player_id)
    app_id = backend.command("HGET", names.player, "app") or b""
    if app := players.service.apps.by_id(app_id.decode() or None):
        for eraser in players.erasers:
            eraser(app, player_id)

    def leave(position: bytes) -> None:
        managing.erase_player(players.tables, position.decode().partition(":")[2], player_id)

    for source in (names.playing, names.waiting, names.finished):
        if positions := backend.command("ZRANGE", source, 0, GAMES_AT_ONCE - 1):
            together(leave, positions)
            backend.command("ZREM", source, *positions)
        if len(positions) == GAMES_AT_ONCE:
            return players.erasures.set(job, players.service.now())
    backend.command("UNLINK", *names[1:])
    backend.command("EXPIRE", names.player, CLAIM_SECONDS)  # so that no repeat makes them again
    return players.erasures.remove(job)
