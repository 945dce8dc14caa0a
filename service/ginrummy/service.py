"""What every feature of one process shares. It holds no durable state."""

from ginrummy.apps import Apps
from ginrummy.config import Settings
from ginrummy.store.address import RedisAddress
from ginrummy.store.backend import Backend
from ginrummy.store.claims import Claims
from ginrummy.store.memory import Headroom
from ginrummy.store.rates import Rates
from ginrummy.store.subscriber import Subscriber
from ginrummy.times import Now


class Service:
    def __init__(self, settings: Settings, address: RedisAddress, now: Now) -> None:
        self.settings, self.now = settings, now
        self.backend = Backend(address, settings.wait_replicas)
        self.subscriber = Subscriber(self.backend)
        self.claims = Claims(self.backend)
        self.rates = Rates(self.backend)
        self.headroom = Headroom(self.backend, now, allows_eviction=settings.skip_redis_checks)
        self.apps = Apps(settings, self.backend)
