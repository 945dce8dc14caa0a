"""A change to a table, built up in memory and then committed in one piece."""

import random
from typing import Any

from msgspec.structs import replace

from ginrummy import bots, metrics
from ginrummy.engine import game as engine
from ginrummy.engine.events import Discarded, Fact, Passed, PlayerJoined, SecretDeal
from ginrummy.engine.moves import Move
from ginrummy.engine.state import Game
from ginrummy.engine.view import event_for, view_for
from ginrummy.play.context import Context, now_ms
from ginrummy.play.notices import notices_for
from ginrummy.store.errors import Conflict
from ginrummy.store.games import Logged
from ginrummy.store.table import Player, Receipt, Table

_STARTS_A_TURN = (SecretDeal, Passed, Discarded)


class Draft:
    def __init__(self, context: Context, table: Table) -> None:
        self.before = table
        self.game = table.game
        self.players = table.players
        self.facts: list[Fact] = []
        self.now = now_ms()
        self._context = context
        self._stored_hand: list[Fact] | None = None
        self._deal_index: int | None = None

    @property
    def only_bots_left(self) -> bool:
        return all(self.players[seat].bot for seat in self.game.active_seats)

    def take(self, step: tuple[Game, list[Fact]]) -> None:
        """Adopt the outcome of a call to the engine."""
        self.game, facts = step
        self.facts += facts
        if isinstance(facts[-1], SecretDeal):
            self._deal_index = len(self.facts) - 1

    def play(self, seat: int, move: Move) -> None:
        self.take(engine.apply(self.game, seat, move))

    def set_player(self, seat: int, player: Player) -> None:
        self.players = (*self.players[:seat], player, *self.players[seat + 1 :])

    def seat(self, seat: int, player: Player) -> None:
        """Fill an open seat. The last one deals the first hand."""
        self.set_player(seat, replace(player, joined_at=self.now))
        self.facts.append(PlayerJoined(seat))
        self.start_if_full()

    def start_if_full(self) -> None:
        if all(player.joined_at for player in self.players):
            self.take(engine.start(self.game, ",".join(p.entropy for p in self.players)))
            self.let_bots_answer()

    def let_bots_answer(self) -> None:
        """Play until a person is on turn. A game of bots alone is left to the background."""
        while (seat := self.game.turn) is not None and (level := self.players[seat].bot):
            if self.only_bots_left:
                return
            self.play_as(level, seat)

    def play_as(self, level: str, seat: int) -> None:
        self.play(seat, bots.LEVELS[level](*self.sight(seat, events=level == "expert")))

    def sight(self, seat: int, *, events: bool = True) -> bots.Sight:
        """All that a bot is given: the seat's view, and its events since the deal."""
        facts = self._facts_since_deal() if events else []
        return view_for(self.game, seat), [event_for(fact, seat) for fact in facts]

    def commit(
        self, receipt_for: tuple[bytes, bytes] | None = None, **changes: Any
    ) -> tuple[Table, list[Logged]]:
        """Store the change, or raise Conflict. `receipt_for` is a key's name and fingerprint."""
        before, settings, facts = self.before, self._context.settings, self.facts
        new_turn = any(isinstance(fact, _STARTS_A_TURN) for fact in facts)
        deadline = self._deadline(new_turn)
        first_id = before.last_event_id + 1
        after = replace(
            before,
            game=self.game,
            players=self.players,
            revision=random.randbytes(8).hex(),
            version=before.version + 1,
            last_event_id=before.last_event_id + len(facts),
            deal_event_id=(
                before.deal_event_id if self._deal_index is None else first_id + self._deal_index
            ),
            # Counted from the deadline, so that a slow clock cannot outlive its game.
            expires_at=(deadline or self.now) + settings.game_ttl * 1000
            if settings.game_ttl
            else None,
            turn_deadline=deadline,
            **changes,
        )
        receipt = None
        if receipt_for:
            receipt = receipt_for[0], Receipt(before.last_event_id, len(facts), receipt_for[1])
        notices = notices_for(after, facts, new_turn, self.now) if settings.webhook_url else ()
        dropped = self._context.games.commit(before, after, facts, self.now, receipt, notices)

        if dropped:
            metrics.WEBHOOKS.labels("dropped").inc(dropped)
        if not before.revision:
            metrics.GAMES.labels("created").inc()
        if self.game.ending and not before.game.ending:
            metrics.GAMES.labels("finished").inc()
        return after, [Logged(id, fact, self.now) for id, fact in enumerate(facts, first_id)]

    def _deadline(self, new_turn: bool) -> int | None:
        clock, seat = self.before.clock, self.game.turn
        if clock is None or seat is None or self.players[seat].bot:
            return None
        return self.now + clock.turn_seconds * 1000 if new_turn else self.before.turn_deadline

    def _facts_since_deal(self) -> list[Fact]:
        if self._deal_index is not None:
            return self.facts[self._deal_index :]
        if self._stored_hand is None:
            table = self.before
            after = table.deal_event_id - 1
            reading = self._context.games.read(
                table.id, after=after, limit=table.last_event_id - after
            )
            if reading.table.revision != table.revision:
                raise Conflict
            self._stored_hand = [logged.fact for logged in reading.log]
        return self._stored_hand + self.facts
