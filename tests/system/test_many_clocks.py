import re
from datetime import datetime

from ginrummy.play.context import now_ms
from msgspec.structs import replace

from ginrummy.tables import codec, keys
from tests.harness.client import Client
from tests.harness.processes import Service, eventually


def test_1000_clocks_that_expire_together_on_two_workers_each_fire_once(own_redis):
    with Service(own_redis.url) as service:
        client, store = Client(service.url, checked=False), own_redis.client
        tables = [client.table(clock={"turn_seconds": 3600}) for _ in range(1000)]

        # Creating them took a while, so give them all the very same deadline.
        deadline, pipeline = now_ms() + 3000, store.pipeline()
        for table in tables:
            names = keys.of_game(table.id)
            stored = codec.decode_table(store.hget(names.game, "snapshot"), None)
            stored = replace(stored, turn_deadline=deadline, revision="aligned")
            pipeline.hset(
                names.game, mapping={"snapshot": codec.encode_table(stored), "revision": "aligned"}
            )
            pipeline.zadd(names.timers, {table.id: deadline})
        pipeline.execute()

        def fired():
            return float(
                re.search(rb"\ngin_turn_timeouts_total (.*)", client.get("/metrics").body)[1]
            )

        eventually(lambda: fired() >= 1000, 30, 0.5)
        delays = []
        for table in tables:
            [event] = [event for event in table.events() if event["type"] == "timed_out"]
            delays.append(datetime.fromisoformat(event["at"]).timestamp() * 1000 - deadline)
        print(f"Fired from {min(delays):.0f} to {max(delays):.0f} ms after the deadline.")
        assert (fired(), min(delays) > -1) == (1000, True)
