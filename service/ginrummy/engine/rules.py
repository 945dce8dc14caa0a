"""The options of a game, and the presets, which are rows of data over them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from ginrummy.engine.errors import InvalidSetup
from ginrummy.messages import Message

MIN_SEATS, MAX_SEATS = 2, 4
STOCK_RESERVE = 2  # the last cards of the stock are never drawn


# A stored game leaves out each option that has its default, so these defaults never change.
class Rules(Struct, frozen=True):
    """Every option of one game."""

    preset: str
    knock_limit: int = 10
    upcard_limit: bool = False
    gin_bonus: int = 25
    undercut_bonus: int = 25
    layoffs: bool = True
    target_score: int = 100
    hand_size: int = 10
    reshuffle: bool = False
    max_turns: int = 200
    max_hands: int = 300
    big_gin_bonus: int | None = None
    spade_double: bool = False
    next_dealer: Literal["rotate", "winner", "loser"] = "rotate"
    game_bonus: int = 0
    box_bonus: int = 0
    shutout_bonus: int = 0
    columns: int = 1
    bonuses_per_column: bool = False
    last_discard_knock: bool = False
    ties: Literal["undercut", "no_score"] = "undercut"
    alternate_deal: bool = False
    choose_layoffs: bool = False
    eleven_cards: bool = False
    gin_boxes: int = 0
    undercut_boxes: int = 0
    shutout_doubles: bool = False

    @property
    def format(self) -> int:
        """The earliest format, of games and of records, whose readers know all these options."""
        boxes = self.gin_boxes or self.undercut_boxes
        return 3 if self.choose_layoffs or self.eleven_cards or boxes or self.shutout_doubles else 2


class Option(NamedTuple):
    allowed: range | tuple[bool, ...] | tuple[int, ...] | tuple[str, ...]
    meaning: str
    two_seats_only: bool = False


_SWITCH = (False, True)
OPTIONS = {
    "knock_limit": Option(range(11), "The most deadwood that a knock may leave."),
    "upcard_limit": Option(
        _SWITCH, "The first upcard's value lowers the hand's knock limit; an ace means gin only."
    ),
    "gin_bonus": Option(range(101), "Points for gin."),
    "undercut_bonus": Option(range(101), "Points for an undercut."),
    "layoffs": Option(_SWITCH, "Defenders may extend the knocker's melds, except against gin."),
    "target_score": Option(
        range(1, 1001), "The total that wins (two seats) or eliminates (three or four)."
    ),
    "hand_size": Option((7, 10), "Cards dealt to each seat."),
    "reshuffle": Option(_SWITCH, "At two cards the stock is rebuilt, instead of the hand dying."),
    "max_turns": Option(range(10, 1001), "Turns after which a hand is dead."),
    "max_hands": Option(range(1, 1001), "Hands after which the best total wins."),
    "big_gin_bonus": Option(
        range(101), "Points for melding the whole hand after a draw. Null: no big gin."
    ),
    "spade_double": Option(_SWITCH, "A spade as first upcard doubles the hand's points."),
    "next_dealer": Option(("rotate", "winner", "loser"), "Who deals after a scored hand.", True),
    "game_bonus": Option(range(501), "Added to the winner's final total.", True),
    "box_bonus": Option(range(501), "Added to a final total for each hand won.", True),
    "shutout_bonus": Option(range(501), "Added for the winner if the loser won no hand.", True),
    "columns": Option((1, 3), "3 is Hollywood scoring: three games side by side.", True),
    "bonuses_per_column": Option(
        _SWITCH, "The game, box and shutout bonuses are paid in each column.", True
    ),
    "last_discard_knock": Option(
        _SWITCH, "The discard that would end the hand may be taken, to knock with.", True
    ),
    "ties": Option(("undercut", "no_score"), "What equal deadwood after a knock is.", True),
    "alternate_deal": Option(
        _SWITCH, "The deal passes after every hand, dead or not. It overrides next_dealer.", True
    ),
    "choose_layoffs": Option(
        _SWITCH, "After a knock that is not gin, the defender declares layoffs and melds.", True
    ),
    "eleven_cards": Option(
        _SWITCH, "No card is turned up. The non-dealer gets it, and discards or knocks first.", True
    ),
    "gin_boxes": Option(range(11), "Extra boxes for a hand won by gin or big gin.", True),
    "undercut_boxes": Option(range(11), "Extra boxes for a hand won by an undercut.", True),
    "shutout_doubles": Option(
        _SWITCH, "If the loser won no hand, the winner's points count twice.", True
    ),
}
_NEED_AN_UPCARD = ("upcard_limit", "spade_double")


class Preset(NamedTuple):
    options: Mapping[str, object]
    max_seats: int = 2
    options_beyond_two_seats: Mapping[str, object] = {}
    based_on: str | None = None  # for an app's own rule set


PRESETS = {
    "classic": Preset({"knock_limit": 9}),
    "championship": Preset(
        {"knock_limit": 9, "gin_bonus": 20, "undercut_bonus": 20, "layoffs": False},
        max_seats=MAX_SEATS,
        options_beyond_two_seats={"reshuffle": True},
    ),
    "oklahoma": Preset({"upcard_limit": True}),
    "tournament": Preset({}),
    "straight": Preset({"knock_limit": 0}),
    "traditional": Preset(
        {
            "gin_bonus": 20,
            "undercut_bonus": 10,
            "next_dealer": "winner",
            "game_bonus": 100,
            "box_bonus": 20,
            "shutout_bonus": 100,
        },
    ),
    "hollywood": Preset({"columns": 3}),
    "standard": Preset({"big_gin_bonus": 31, "game_bonus": 100, "box_bonus": 25}),
}


class RuleBook(NamedTuple):
    """The presets that one app can name: ours, and its own rule sets."""

    presets: Mapping[str, Preset] = PRESETS
    default: str = "classic"

    def rules(self, preset: str | None = None, seats: int = 2, **options: object) -> Rules:
        """Lay options over a preset. An option given as None keeps the preset's value."""
        _check_seats(seats)
        usual = self.default if seats <= self.presets[self.default].max_seats else "championship"
        if (name := preset.lower() if preset else usual) not in self.presets:
            fault = Message("not_a_choice", choices=tuple(self.presets))
            raise InvalidSetup({"rules.preset": fault})
        row = self.presets[name]
        chosen: dict[str, Any] = {
            **row.options,
            **(row.options_beyond_two_seats if seats > 2 else {}),
            **{option: value for option, value in options.items() if value is not None},
        }
        faults = _faults(chosen, seats)
        if seats > row.max_seats:
            faults["rules.preset"] = Message("preset_needs_two_seats", preset=name, seats=seats)
        if faults:
            raise InvalidSetup(faults)
        return Rules(name, **chosen)

    def has(self, rules: Rules, seats: int) -> bool:
        """Whether these rules are one of its presets, with no option changed."""
        with suppress(InvalidSetup):
            return rules == self.rules(rules.preset, seats)
        return False


make_rules = RuleBook().rules


def rule_set(preset: str, options: Mapping[str, object]) -> Preset:
    """A preset with some options changed. Raise InvalidSetup if two seats cannot play it."""
    name = make_rules(preset, 2, **options).preset
    base = PRESETS[name]
    beyond = {k: v for k, v in base.options_beyond_two_seats.items() if k not in options}
    most = 2 if _faults(options, base.max_seats) else base.max_seats
    return Preset({**base.options, **options}, most, beyond, name)


def check_rules(rules: Rules, seats: int) -> None:
    """Raise InvalidSetup if they cannot be played. The preset's name is only a label here."""
    _check_seats(seats)
    options = {name: getattr(rules, name) for name in OPTIONS if getattr(rules, name) is not None}
    if faults := _faults(options, seats):
        raise InvalidSetup(faults)


def _check_seats(seats: int) -> None:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise InvalidSetup({"players": Message("seat_count", low=MIN_SEATS, high=MAX_SEATS)})


def _faults(options: Mapping[str, object], seats: int) -> dict[str, Message]:
    faults = {f"rules.{name}": _fault(name, value, seats) for name, value in options.items()}
    for other in _NEED_AN_UPCARD:
        if options.get("eleven_cards") is True and options.get(other):
            faults["rules.eleven_cards"] = Message("option_needs_an_upcard", other=other)
    return {field: fault for field, fault in faults.items() if fault}


def _fault(name: str, value: object, seats: int) -> Message | None:
    if name not in OPTIONS:
        return Message("unknown_option")
    allowed, _, two_seats_only = OPTIONS[name]
    if type(value) is not type(allowed[0]) or value not in allowed:
        if isinstance(allowed, range):
            return Message("out_of_range", low=allowed[0], high=allowed[-1])
        return Message("not_a_choice", choices=tuple(map(str, allowed)))
    if two_seats_only and seats > 2 and value != allowed[0]:
        return Message("option_needs_two_seats", value=str(value), seats=seats)
    return None
