from datetime import datetime

from tests.harness.client import Client
from tests.harness.processes import TimeTravellingService, eventually


def test_1000_clocks_that_expire_together_on_two_workers_each_fire_once(own_redis):
    with TimeTravellingService(own_redis.url) as service:
        client = Client(service.url, checked=False)
        tables = [client.table(clock={"turn_seconds": 3600}) for _ in range(1000)]
        service.advance(3601)
        eventually(lambda: service.metric("gin_turn_timeouts_total") >= 1000, 60, 0.5)
        times = []
        for table in tables:
            [event] = [event for event in table.events() if event["type"] == "timed_out"]
            times.append(datetime.fromisoformat(event["at"]))
        print(f"They fired within {max(times) - min(times)}.")
        assert service.metric("gin_turn_timeouts_total") == 1000
