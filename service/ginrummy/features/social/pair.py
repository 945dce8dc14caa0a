"""What stands between two players, and how it changes. This is pure."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

State = Literal["received", "friend", "sent"]  # in the order that a list has them


class Pair(Struct, frozen=True, omit_defaults=True):
    asked_by: str | None = None  # it stays once they are friends
    are_friends: bool = False
    blocked_by: tuple[str, ...] = ()
    at: int = 0

    @property
    def is_empty(self) -> bool:
        return not (self.asked_by or self.blocked_by)

    def state_for(self, player_id: str) -> State | None:
        if self.asked_by is None:
            return None
        asking: State = "sent" if self.asked_by == player_id else "received"
        return "friend" if self.are_friends else asking

    def asked(self, player_id: str, now: int) -> "Pair":
        """Asking someone who has asked you accepts."""
        if (state := self.state_for(player_id)) is None:
            return Pair(player_id, at=now)
        return replace(self, are_friends=True, at=now) if state == "received" else self

    def parted(self) -> "Pair":
        return self if self.asked_by is None else Pair()

    def blocked(self, player_id: str, now: int) -> "Pair":
        is_known = player_id in self.blocked_by
        return self if is_known else Pair(blocked_by=(*self.blocked_by, player_id), at=now)

    def unblocked(self, player_id: str) -> "Pair":
        return replace(self, blocked_by=tuple(id for id in self.blocked_by if id != player_id))
