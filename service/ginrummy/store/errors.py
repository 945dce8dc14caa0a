"""What the store raises."""


class StoreUnavailable(Exception):
    """Redis cannot serve this now. A write may or may not have happened. The text is public."""


class GameNotFound(Exception):
    """No such game, or it has expired or been deleted."""


class Conflict(Exception):
    """The game changed since it was read. Nothing was written: read it and judge again."""
