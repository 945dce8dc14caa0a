"""Quick-match queues, and who in them has been heard from."""

from ginrummy.store import keys
from ginrummy.store.backend import Backend, Script

PRESENCE_MS = 30_000
QUEUE_SECONDS = 300  # longer than presence, which renews it

_OLDEST, _RELIST = Script("oldest"), Script("relist")


class Queues:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def oldest(self, queue: str, candidate: str, now: int) -> tuple[str, int]:
        """The first game's id and when it was listed. An empty queue lists `candidate`."""
        game_id, listed_at = self._backend.run(
            _OLDEST, [_key(queue)], candidate, now, QUEUE_SECONDS
        )
        return game_id.decode(), int(listed_at)

    def relist(self, queue: str, game_id: str, created_at: int) -> None:
        self._backend.run(_RELIST, [_key(queue)], game_id, created_at, QUEUE_SECONDS)

    def unlist(self, queue: str, game_id: str) -> None:
        self._backend.command(_key(queue), "ZREM", _key(queue), game_id)

    def mark_present(self, game_id: str, seat: int) -> None:
        key = _presence_key(game_id, seat)
        self._backend.command(key, "SET", key, 1, "PX", PRESENCE_MS)

    def is_present(self, game_id: str, seat: int) -> bool:
        key = _presence_key(game_id, seat)
        return bool(self._backend.command(key, "EXISTS", key))


def _key(queue: str) -> str:
    return f"{keys.prefix(queue)}queue:{queue}"


def _presence_key(game_id: str, seat: int) -> str:
    return f"{keys.of_game(game_id).game}:present:{seat}"
