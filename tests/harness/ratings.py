"""Checking stored ratings against the library's own arithmetic."""

from math import inf

import pytest

from ginrummy.features.ratings.model import MODEL
from tests.harness.people import every_page


def check_ratings(client, player_ids, ranks_of, pool="classic", ceiling=inf):
    """`ranks_of` gives each game's ranks by player. Each must be in their histories once."""
    histories = {
        id: every_page(client, f"/v1/players/{id}/ratings/{pool}", "changes")[::-1]
        for id in player_ids
    }
    ratings, left = {id: MODEL.rating() for id in player_ids}, dict(ranks_of)
    while left:
        # A game is next when it heads the history of every one of its players.
        heads = {id: history[0]["game_id"] for id, history in histories.items() if history}
        game = next(
            game for game in heads.values() if all(heads.get(id) == game for id in left[game])
        )
        ranks = left.pop(game)
        for id, [new] in zip(
            ranks,
            MODEL.rate([[ratings[id]] for id in ranks], ranks=list(ranks.values())),
            strict=True,
        ):
            new.mu = min(new.mu, max(ratings[id].mu, ceiling))
            stored = histories[id].pop(0)
            assert (stored["rating"], stored["deviation"]) == pytest.approx(
                (new.mu, new.sigma), abs=1e-6
            )
            ratings[id] = new
    assert not any(histories.values())
    return ratings
