"""Schema 4: a finished game with a player in it has no expiry, unless GIN_GAME_TTL is set."""

from ginrummy.platform.service import Service
from ginrummy.server.migrations.migration import Migration, Step, dropping
from ginrummy.server.migrations.snapshots import GAME, snapshot_at


def _keep(service: Service, key: str, game_id: str) -> None:
    """If there is an archive, the reconciler then finds the game, and has it moved there."""
    if service.settings.game_ttl is not None or not (snapshot := snapshot_at(service.redis, key)):
        return
    table = snapshot.table
    was_played = table["game"].get("ending") and table["game"].get("hand")
    has_players = any(seat.get("player_id") for seat in table["players"])
    if was_played and has_players and table.pop("expires_at", None):
        kept = (("PERSIST", key + part) for part in ("", ":log", ":receipts"))
        stored = "HSET", key, "snapshot", snapshot.encode()
        service.redis.write_together(stored, *kept, even_if_full=True)


MIGRATION = Migration("keep players' finished games", [Step(GAME, _keep), dropping("apps")])
