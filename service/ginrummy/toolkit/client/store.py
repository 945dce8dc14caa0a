"""Where a client keeps its token, and the requests that it has not had an answer to."""

import tempfile
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from urllib.parse import quote, unquote

Store = MutableMapping[str, str]


class FolderStore(Store):
    """A file for each value, which only this user can read. Threads and processes may share it."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.folder.mkdir(0o700, parents=True, exist_ok=True)

    def __getitem__(self, name: str) -> str:
        try:
            return self._path(name).read_text()
        except FileNotFoundError:
            raise KeyError(name) from None

    def __setitem__(self, name: str, value: str) -> None:
        with tempfile.NamedTemporaryFile("w", dir=self.folder, prefix=".", delete=False) as file:
            file.write(value)
        Path(file.name).replace(self._path(name))

    def __delitem__(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def __iter__(self) -> Iterator[str]:
        return (unquote(path.name) for path in self.folder.glob("[!.]*"))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _path(self, name: str) -> Path:
        return self.folder / quote(name, safe="")
