"""Schema 4: a finished game with a player in it has no expiry, unless GIN_GAME_TTL is set."""

from ginrummy.platform.service import Service
from ginrummy.server.migrations.migration import Migration, Step
from ginrummy.server.migrations.snapshots import GAME, SWAP_FIELD, snapshot_at


def _keep(service: Service, key: str, game_id: str) -> None:
    """If there is an archive, the patrol then finds the game, and has it moved there."""
    if service.settings.game_ttl is not None or not (snapshot := snapshot_at(service.redis, key)):
        return
    table = snapshot.table
    was_played = table["game"].get("ending") and table["game"].get("hand")
    has_players = any(seat.get("player_id") for seat in table["players"])
    if was_played and has_players and table.pop("expires_at", None):
        service.redis.call(
            SWAP_FIELD,
            {"hash": key, "log": f"{key}:log", "receipts": f"{key}:receipts"},
            field="snapshot",
            old=snapshot.stored,
            new=snapshot.encode(),
            is_kept=True,
        )


def _drop(service: Service, key: str) -> None:
    service.redis.command("DEL", key)


MIGRATION = Migration(
    "keep players' finished games",
    rewrite=[
        Step(GAME, _keep),
        Step("apps", _drop),  # schema 3 has taken what it said
        Step("patrol:menders", _drop),  # so that the patrol starts at once
    ],
)
