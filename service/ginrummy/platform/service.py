"""What every feature of one process shares. It holds no durable state."""

from typing import Any

from ginrummy.platform.apps import Apps
from ginrummy.platform.config import Settings
from ginrummy.platform.jobs.queue import Handler, Queue
from ginrummy.platform.redis.address import RedisAddress
from ginrummy.platform.redis.claims import Claims
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.memory import Headroom
from ginrummy.platform.redis.rates import Rates
from ginrummy.platform.redis.subscriber import Subscriber
from ginrummy.platform.times import Now


class Service:
    def __init__(self, settings: Settings, address: RedisAddress, now: Now) -> None:
        self.settings, self.now = settings, now
        self.redis = Redis(address, settings.wait_replicas)
        self.subscriber = Subscriber(self.redis)
        self.claims = Claims(self.redis)
        self.rates = Rates(self.redis)
        self.headroom = Headroom(self.redis, now, allows_eviction=settings.skip_redis_checks)
        self.apps = Apps(settings, self.redis)

    def queue(self, name: str, handler: Handler, **options: Any) -> Queue:
        return Queue(self.redis, self.now, name, {name: handler}, **options)
