"""A tournament, as its maker sees it."""

from datetime import UTC, datetime, timedelta

from tests.harness.processes import eventually


def in_seconds(seconds):
    """By the real clock. A service in the test's process has its own `in_seconds`."""
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


class Event:
    def __init__(self, maker, entrants=(), **fields):
        self.maker, self.players = maker, {each.id: each for each in entrants}
        self.path = (
            "/v1/tournaments/" + maker.post("/v1/tournaments", {"name": "Cup", **fields})["id"]
        )
        self.entries = [each.post(f"{self.path}/entries") for each in entrants]

    def get(self, suffix=""):
        return self.maker.get(self.path + suffix).json

    def start(self):
        return self.maker.post(f"{self.path}/start")

    def games(self, round):
        return self._after_due_work(lambda: self.get(f"/games?round={round}")["games"])

    def when(self, status):
        return self._after_due_work(lambda: (view := self.get())["status"] == status and view)

    def _after_due_work(self, read):
        if isinstance(self.maker.url, str):
            return eventually(read)
        self.maker.url.service.run_due_work()
        found = read()
        assert found, self.get()
        return found
