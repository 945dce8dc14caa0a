"""Seeing that the store may be used: at the start, and then every few seconds."""

import logging
from contextlib import suppress

import gevent

from ginrummy.features.archive.marker import Marker
from ginrummy.features.archive.shelf import ArchiveAway, Shelf
from ginrummy.platform.apps import check_all_named
from ginrummy.platform.config import InvalidSetting, Settings
from ginrummy.platform.redis import header, health
from ginrummy.platform.redis.client import despite_closure
from ginrummy.platform.redis.errors import StoreForbids, StoreUnavailable, Unsuitable
from ginrummy.platform.service import Service
from ginrummy.server.migrations.running import SCHEMA, Say, migrate

LOOK_SECONDS = 7

log = logging.getLogger(__name__)


def open_store(service: Service, say: Say) -> None:
    """Raise Unsuitable if the service must not start, or StoreUnavailable if it cannot yet."""
    redis, settings = service.redis, service.settings
    try:
        with despite_closure():
            health.check_commands(redis)
            health.check_settings(redis, is_skipped=settings.skip_redis_checks)
            migrate(service, say)
            check_all_named(settings, service.apps.in_use())
            guard = Guard(service)
            with suppress(ArchiveAway):  # it stops nothing else, and the workers look again
                guard.marker.check_at_start()
            guard.catch_up_with_the_archive()
    except StoreForbids as error:
        raise health.lacking_permission(error) from None


class Guard:
    """Redis can be restored, emptied or migrated under a running process."""

    def __init__(self, service: Service) -> None:
        self._service, self._redis, self._store_id = service, service.redis, ""
        address = service.settings.archive_address
        self.marker = Marker(service.redis, service.now, Shelf(address) if address else None)

    def keep_looking(self) -> None:
        while True:
            try:
                with suppress(StoreUnavailable):
                    self.look()
            except Unsuitable as error:
                log.error("%s", error)
            gevent.sleep(LOOK_SECONDS)

    def look(self) -> None:
        redis = self._redis
        with despite_closure():
            if (fields := header.read(redis)).get("schema") != str(SCHEMA):
                redis.closed_because = "store_not_open"
                migrate(self._service, log.warning)
            if self._store_id != (id := fields.get("id", "")):
                self._store_id = id
                self._service.apps.forget_what_was_read()
            self.catch_up_with_the_archive()
            redis.closed_because = None
            for shard, *_ in redis.shards_by_server():
                redis.has_replicas(shard)  # so that an idle worker sees one go missing in time

    def catch_up_with_the_archive(self) -> None:
        is_ahead = False
        with suppress(ArchiveAway):
            is_ahead = self.marker.is_ahead_of_redis()
        if is_ahead:
            from ginrummy.features.archive.restores import catch_up  # slow to import

            self._redis.closed_because = self._redis.closed_because or "store_not_open"
            catch_up(self._service, self.marker)


def check_apps(service: Service, settings: Settings) -> None:
    """Raise InvalidSetting unless these settings name every app and provider that is in use."""
    try:
        check_all_named(settings, service.apps.in_use())
    except StoreUnavailable:
        raise InvalidSetting("Redis cannot say which apps are in use. Try again.") from None
    except Unsuitable as error:
        raise InvalidSetting(str(error)) from None
