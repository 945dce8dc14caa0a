"""A review in plain words, for `gin-rummy review`."""

from collections.abc import Iterator, Sequence

from ginrummy.engine.records.narration import grouped
from ginrummy.features.review.report import BLAMED, Review


def tell_review(review: Review, names: Sequence[str]) -> Iterator[str]:
    for each in review.decisions:
        if each.grade in BLAMED:
            melded = {card for meld in each.melds for card in meld}
            cards = grouped(each.melds, [card for card in each.cards if card not in melded])
            error = f" ± {each.error:.1f}" * (each.error >= 0.05)
            loss = f"{each.loss:.1f}{error} points"
            who = f"Hand {each.hand_number}, {names[each.seat]}"
            yield f"{who}: {each.played} ({each.grade}, {loss})"
            yield from (f"  Holding {cards}", f"  {' '.join(why.text for why in each.reasons)}", "")
    for seat, name in enumerate(names if review.hands else ()):
        chances = ", ".join(f"{hand.win_chances[seat]:.0%}" for hand in review.hands)
        yield f"Chance of winning after each hand, {name}: {chances}."
    for player in review.players:
        yield (
            f"{names[player.seat]}: {player.decisions} decisions, "
            f"{player.points_lost:.1f} points lost, luck {player.luck:+.1f}."
        )
    if review.left_out:
        yield review.left_out.text
