"""A game from any score, with its log, so that bots and hints can be asked about it."""

from typing import NamedTuple

from msgspec.structs import replace

from ginrummy import bots
from ginrummy.bots import policy
from ginrummy.engine import game as engine
from ginrummy.engine import scoring
from ginrummy.engine.events import Fact
from ginrummy.engine.rules import make_rules
from ginrummy.engine.state import Column, Game
from ginrummy.engine.view import event_for, view_for


class Position(NamedTuple):
    game: Game
    log: tuple[Fact, ...]

    @classmethod
    def dealt(cls, preset, columns, deals=(), seed="seed", **options):
        """`columns` has the totals by seat: once, or for each of Hollywood's. Seat 0 begins."""
        seats = len(columns[0])
        rules = make_rules(preset, seats, **options)
        sheet = replace(
            scoring.blank_sheet(rules, seats), totals=tuple(map(sum, zip(*columns, strict=True)))
        )
        if seats == 2:
            reach = tuple(sum(map(bool, own)) for own in zip(*columns, strict=True))
            written = tuple(_column(totals, rules.target_score) for totals in columns)
            sheet = replace(sheet, columns=written, reach=sheet.reach and reach, hands_won=reach)
        waiting = replace(engine.new_game(rules, seats, seed, seats - 1, deals), sheet=sheet)
        game, facts = engine.start(waiting, "," * (seats - 1))
        return cls(game, tuple(facts))

    @property
    def view(self):
        return view_for(self.game, self.game.turn)

    @property
    def events(self):
        return [event_for(fact, self.game.turn) for fact in self.log]

    @property
    def hint(self):
        return bots.advise(self.view, self.events)

    def choice_of(self, level):
        bot, events = bots.BOTS[level], self.events
        return bot(
            self.view, events if policy.wants_whole_game(bot) else policy.since_the_deal(events)
        )

    def after(self, *moves):
        game, log = self
        for move in moves:
            game, facts = engine.apply(game, game.turn, move)
            log += tuple(facts)
        return Position(game, log)


def _column(totals, target):
    return Column(totals, totals.index(max(totals)) if max(totals) >= target else None)
