"""The rules that keep ratings fair among strangers. They are pure."""

from collections.abc import Mapping, Sequence
from math import isclose

from ginrummy.features.ratings.model import START, Skill, after_game


def after_fair_game(skills: Sequence[Skill], places: Sequence[int], ceiling: int) -> list[Skill]:
    """`ceiling` is for a cheap win, and 0 for any other. The loser loses all the same."""
    rated = after_game(skills, places)
    if not ceiling:
        return rated
    return [
        new._replace(rating=min(new.rating, max(old.rating, ceiling)))
        for old, new in zip(skills, rated, strict=True)
    ]


def without_game(skills: Mapping[int, Skill], season: int, change: float) -> dict[int, Skill]:
    """`skills` has each season in which the player has played, and so has the answer.

    A later season loses the part of the change that was carried over to it.
    """
    kept: dict[int, Skill] = {}
    for number, skill in sorted(skills.items()):
        if number >= season:
            rating = skill.rating - change / 2 ** (number - season)
            skill = Skill(rating, skill.deviation, max(skill.games - 1, 0))
        carried = after_seasons(kept[max(kept)], number - max(kept)) if kept else None
        if not (carried and carried.games == skill.games and isclose(carried.rating, skill.rating)):
            kept[number] = skill
    return kept


def after_seasons(skill: Skill, count: int) -> Skill:
    """Each new season moves a rating halfway back to the start."""
    return skill._replace(rating=START + (skill.rating - START) / 2**count) if count else skill
