"""Players who go on playing while things break, and the check that nothing was lost or doubled."""

import io
import threading
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from ginrummy.engine.records.verify import read_record, verify
from tests.harness.client import choose_move
from tests.harness.pace import Pace
from tests.harness.phones import PersistentClient, listen
from tests.harness.processes import eventually

PLAYERS = 8
THINKING_SECONDS = 0.25
MOST_MOVES = 60  # then one resigns, so that many games end during the faults


def move_in_a_batch(table, seat, move):
    """An entry that fails for the store's sake is sent again with its key, as a single move is."""
    entry = {"game_id": table.id, "token": table.tokens[seat], "move": move}
    body = {
        "moves": [{"game_id": "none", "move": move}, entry | {"idempotency_key": str(uuid.uuid4())}]
    }
    while (result := table.client.post("/v1/moves", body)["results"][1])["status"] == 503:
        table.client.retries += 1
    assert result["status"] == 200, result
    return result


class Load:
    """`open_table` makes a game for a client. Every third player moves in batches, if they may."""

    def __init__(self, services, open_table, with_batches):
        self.services, self.urls = services, [service.url for service in services]
        self.clients = [PersistentClient(*self.urls) for _ in range(PLAYERS)]
        self.open_table, self.with_batches = open_table, with_batches
        self.games, self.futures = [], []
        self.moves = Counter()
        self.current = [None] * PLAYERS
        self.stopping = threading.Event()
        self.pace = Pace(self.stopping, THINKING_SECONDS)

    def play(self, player, listeners):
        while not self.stopping.is_set():
            table = self.current[player] = self.open_table(self.clients[player], player)
            heard = listeners.submit(list, listen(self.urls, table.path, table.tokens[0]))
            acknowledged, view = [], table.view()
            while (seat := view["turn"]) is not None:
                view = view if view["legal_moves"] else table.view(seat)
                move = choose_move(view) if len(acknowledged) < MOST_MOVES else {"type": "resign"}
                # Half the players leave the version out, so only their key guards them.
                move = move | {"expected_version": view["version"] if player % 2 else None}
                in_batch = self.with_batches and player % 3 == 0
                reply = move_in_a_batch(table, seat, move) if in_batch else table.move(seat, **move)
                acknowledged.append((seat, reply["events"]))
                view = reply["game"]
                self.moves[player] += 1
                self.pace.rest()
            self.games.append((table, acknowledged, heard))

    def carry_on(self):
        """Wait until every player has made more moves."""
        before = self.moves.copy()

        def advanced():
            for future in self.futures:
                if future.done():
                    future.result()
            return all(self.moves[player] > before[player] + 10 for player in range(PLAYERS))

        with self.pace.hurrying():
            eventually(advanced, 90)

    @property
    def retries(self):
        return sum(client.retries for client in self.clients)

    def check(self):
        for table, acknowledged, heard in self.games:
            logs = [table.events(seat) for seat in (0, 1)]
            for seat, events in acknowledged:
                assert events == [logs[seat][e["id"] - 1] for e in events], "A move was lost."
            ids = [event["id"] for _, events in acknowledged for event in events]
            assert ids == list(range(2, len(logs[0]) + 1)), "A move was applied twice."
            assert heard.result() == logs[0], "A stream had a gap or a repeat."
            assert verify(*read_record(io.BytesIO(table.get("/record").body)), None)
        print(f"{len(self.games)} games, {self.moves.total()} moves, {self.retries} retries")


@contextmanager
def under_load(services, open_table, *, with_batches=True):
    load = Load(services, open_table, with_batches)
    with ThreadPoolExecutor(PLAYERS * 4) as listeners, ThreadPoolExecutor(PLAYERS) as players:
        load.futures = [players.submit(load.play, n, listeners) for n in range(PLAYERS)]
        try:
            load.carry_on()
            yield load
        finally:
            load.stopping.set()
            # Logs go with their services, and these lines are all that explains a 500.
            print(
                *(
                    line
                    for each in services
                    for line in each.output().splitlines()
                    if "stack" in line
                )
            )
    for future in load.futures:
        future.result()
    load.check()
