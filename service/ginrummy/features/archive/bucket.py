"""Files in an S3 store. Its credentials, region and endpoint come from the AWS_ variables."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import cached_property

from obstore.store import S3Store

TIMEOUT = timedelta(seconds=5)


class Bucket:
    def __init__(self, address: str) -> None:
        self._address = address

    def get(self, name: str) -> bytes | None:
        try:
            return bytes(self._store.get(name).bytes())
        except FileNotFoundError as error:
            if "NoSuchBucket" in str(error):
                raise
            return None

    def has(self, name: str) -> bool:
        with suppress(FileNotFoundError):
            return bool(self._store.head(name))
        return False

    def put(self, name: str, content: bytes) -> None:
        self._store.put(name, content, use_multipart=False)

    def delete(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self._store.delete(name)

    def names(self, folder: str) -> Iterator[list[str]]:
        for found in self._store.list(folder):
            yield [each["path"] for each in found]

    def make_private(self) -> None:
        """An object is private unless the bucket's own policy says otherwise."""

    @cached_property
    def _store(self) -> S3Store:
        allow_http = os.environ.get("AWS_ENDPOINT_URL", "").startswith("http:")
        return S3Store.from_url(
            self._address,
            client_options={"timeout": TIMEOUT, "allow_http": allow_http},
            retry_config={"max_retries": 1, "retry_timeout": TIMEOUT},
        )
