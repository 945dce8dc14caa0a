"""A change to a table, built up in memory. `committing.commit` stores it in one piece."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ginrummy import bots
from ginrummy.engine import endings, events
from ginrummy.engine import game as engine
from ginrummy.engine.events import Fact, HandEnded, PlayerEliminated, PlayerResigned, SecretDeal
from ginrummy.engine.moves import Move
from ginrummy.engine.state import EndReason, Game, HandResult
from ginrummy.engine.view import event_for, view_for
from ginrummy.features.news import Tally
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.table import Seat, Table, default_name
from ginrummy.platform.redis.errors import Conflict

MOST_EVENTS_REMEMBERED = 3000  # about 60 hands, so that a master's turn has a bounded cost


class TableChange:
    def __init__(self, tables: Tables, table: Table) -> None:
        self.tables, self.before, self.now = tables, table, tables.now()
        self.game, self.seats = table.game, table.seats
        self.facts: list[Fact] = []
        self.deal_index: int | None = None  # of the latest deal in `facts`
        self.unseated_references = table.unseated_references
        self._stored_facts: dict[int, list[Fact]] = {}

    def take(self, step: tuple[Game, list[Fact]]) -> None:
        """Adopt the outcome of a call to the engine."""
        earlier, (self.game, facts) = self.game, step
        self.facts += facts
        if isinstance(facts[-1], SecretDeal):
            self.deal_index = len(self.facts) - 1
        if len(facts) > 1:  # only then can a hand have ended, or a seat have gone out
            self._keep_tallies(earlier, facts)

    def play(self, seat: int, move: Move) -> None:
        self.take(engine.apply(self.game, seat, move))

    def call_off(self, reason: EndReason = "abandoned") -> "TableChange":
        self.take(endings.call_off(self.game, reason))
        return self

    def edit_seat(self, number: int, **fields: Any) -> None:
        self.set_seat(number, replace(self.seats[number], **fields))

    def set_seat(self, number: int, seat: Seat) -> None:
        self.seats = (*self.seats[:number], seat, *self.seats[number + 1 :])

    def sit_down(self, number: int, seat: Seat) -> None:
        """Fill an open seat. The last one deals the first hand."""
        self.set_seat(number, replace(seat, joined_at=self.now))
        self.facts.append(events.PlayerJoined(number))
        self.start_if_full()

    def vacate(self, number: int) -> None:
        if reference := self.seats[number].reference:
            self.unseated_references += (reference,)
        self.set_seat(number, Seat(default_name(number)))
        self.facts.append(events.PlayerLeft(number))

    def start_if_full(self, first_moves: Sequence[Move] = ()) -> None:
        if all(seat.joined_at for seat in self.seats):
            self.take(engine.start(self.game, ",".join(seat.entropy for seat in self.seats)))
            for move in first_moves:
                self.play(self.game.turn or 0, move)
            self.let_bots_answer()

    def let_bots_answer(self) -> None:
        """Play until a person is on turn. What takes longer is left to the compute workers."""
        while (seat := self.game.turn) is not None and (level := self.seats[seat].bot):
            only_bots_left = all(self.seats[each].bot for each in self.game.active_seats)
            if only_bots_left or bots.ROSTER[level].is_slow:
                return
            self.play_as(level, seat)

    def play_as(self, level: str, seat: int) -> None:
        bot = bots.ROSTER[level]
        self.play(seat, bot.policy(*self.bot_input(seat, bot)))

    def bot_input(self, seat: int, bot: bots.Bot) -> bots.BotInput:
        """All that a bot is given: the seat's view and, if it reads them, that seat's events."""
        facts: list[Fact] = []
        if bot.reads == "game":
            last, deal = self.before.last_event_id, self.before.deal_event_id
            facts = self._facts_after(max(0, min(last - MOST_EVENTS_REMEMBERED, deal - 1)))
        elif bot.reads == "hand" and self.deal_index is None:
            facts = self._facts_after(self.before.deal_event_id - 1)
        elif bot.reads == "hand":
            facts = self.facts[self.deal_index :]
        return view_for(self.game, seat), [event_for(fact, seat) for fact in facts]

    def _facts_after(self, after: int) -> list[Fact]:
        if after not in self._stored_facts:
            table = self.before
            count = table.last_event_id - after
            stored = self.tables.store.read(table.id, after=after, limit=count)
            if stored.table.revision != table.revision:
                raise Conflict
            self._stored_facts[after] = [logged.fact for logged in stored.log]
        return self._stored_facts[after] + self.facts

    def _keep_tallies(self, earlier: Game, facts: list[Fact]) -> None:
        was_cut_short = isinstance(facts[0], PlayerResigned)  # so the hand was not finished
        for number in earlier.active_seats:
            if (seat := self.seats[number]).player_id is None:
                continue
            for fact in facts:
                if isinstance(fact, HandEnded) and not was_cut_short:
                    seat = replace(seat, tally=_counted(seat.tally or Tally(), number, fact.result))
                elif isinstance(fact, PlayerResigned | PlayerEliminated) and fact.seat == number:
                    seat = replace(seat, out_at_event=self.before.last_event_id + len(self.facts))
            self.set_seat(number, seat)


def _counted(tally: Tally, seat: int, result: HandResult) -> Tally:
    won = result.winner == seat
    return Tally(
        tally.hands + 1,
        tally.hands_won + won,
        tally.gins + (won and result.outcome in ("gin", "big_gin")),
        tally.undercuts + (won and result.outcome == "undercut"),
    )
