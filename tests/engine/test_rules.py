import pytest

from ginrummy.engine.errors import InvalidSetup
from ginrummy.engine.rules import OPTIONS, Rules, make_rules


@pytest.mark.parametrize(
    ("preset", "row"),
    [
        ("classic", (9, False, 25, 25, True)),
        ("championship", (9, False, 20, 20, False)),
        ("oklahoma", (10, True, 25, 25, True)),
        ("tournament", (10, False, 25, 25, True)),
        ("straight", (0, False, 25, 25, True)),
        ("traditional", (10, False, 20, 10, True)),
        ("hollywood", (10, False, 25, 25, True)),
    ],
)
def test_presets(preset, row):
    r = make_rules(preset.upper())
    assert (r.knock_limit, r.upcard_limit, r.gin_bonus, r.undercut_bonus, r.layoffs) == row
    assert (r.target_score, r.hand_size, r.max_turns, r.max_hands) == (100, 10, 200, 300)
    assert not r.reshuffle


def test_defaults_follow_the_seat_count():
    assert make_rules().preset == "classic"
    assert (make_rules(seats=3).preset, make_rules(seats=4).reshuffle) == ("championship", True)
    assert not make_rules(seats=4, reshuffle=False).reshuffle


def test_every_field_is_a_described_option():
    assert ("preset", *OPTIONS) == Rules.__struct_fields__


@pytest.mark.parametrize(
    "options",
    [
        {"knock_limit": 11},
        {"knock_limit": True},
        {"layoffs": 1},
        {"hand_size": 8},
        {"jokers": 2},
        {"preset": "classic"},
        {"next_dealer": "winner", "columns": 3},
        {"game_bonus": 1, "box_bonus": 1, "shutout_bonus": 1},
    ],
)
def test_what_three_seats_cannot_play_is_refused_by_name(options):
    with pytest.raises(InvalidSetup) as refusal:
        make_rules(seats=3, **options)
    assert set(refusal.value.errors) == {f"rules.{name}" for name in options}
