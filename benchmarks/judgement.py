"""Whether the review's figures can be trusted, and what hints say."""

import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean, stdev

from benchmarks import report
from benchmarks.played import Played, play
from ginrummy.bots import LEVELS, advise
from ginrummy.bots.policy import since_the_deal
from ginrummy.engine import game as engine
from ginrummy.engine.events import HandEnded
from ginrummy.engine.melds import least_deadwood
from ginrummy.engine.moves import Move
from ginrummy.engine.view import View, event_for, view_for
from ginrummy.features.review.judging import parts_of
from ginrummy.features.review.report import BLAMED, Review, review_of

GAMES = 16
FAULTS = ("mistake", "blunder")


def reviewed(game: Played) -> Review:
    return review_of(
        list(parts_of(record := game.record)), record.rules, record.scores, "en", is_cut_short=False
    )


def planted(number: int) -> list[bool]:
    """An expert sometimes throws away gin, or breaks a meld so that its deadwood rises by 15."""
    dice, ids = random.Random(number), []

    def blunder(view: View, event_id: int) -> Move | None:
        if view.phase != "discard" or view.stock_count < 6 or dice.random() > 0.12:
            return None
        discards = [move for move in view.legal_moves if move.type == "discard"]
        left = {m: least_deadwood([c for c in view.you.cards if c != m.card]) for m in discards}
        least = min(left.values())
        bad = [move for move in discards if left[move] >= least + 15 or least == 0 < left[move]]
        ids.extend([event_id] * bool(bad))
        return dice.choice(bad) if bad else None

    review = reviewed(play(("expert", "expert"), f"planted-{number}", blunder))
    return [each.grade in FAULTS for each in review.decisions if each.event_id in ids]


def margin_after(game: Played, event_id: int, move: Move) -> int:
    """The hand played out on its true cards, by the master against the expert."""
    state, events = game.before[event_id]
    own = state.turn
    while True:
        state, facts = engine.apply(state, state.turn, move)
        for fact in facts:
            if isinstance(fact, HandEnded):
                return sum(p.points * (1 if p.seat == own else -1) for p in fact.result.players)
        events = [seen + [event_for(fact, n) for fact in facts] for n, seen in enumerate(events)]
        seat = state.turn
        seen = events[seat] if seat == own else since_the_deal(events[seat])
        move = LEVELS["master" if seat == own else "expert"](view_for(state, seat), seen)


def against_the_expert(level: str, number: int) -> tuple[Review, list[tuple[str, float, int]]]:
    """The review, and for some of its losses, what was lost on the true cards."""
    game = play((level, "expert"), f"judged-{number}")
    review = reviewed(game)
    costly = [each for each in review.decisions if each.seat == 0 and each.grade in BLAMED]
    return review, [
        (
            each.grade,
            each.loss,
            margin_after(game, each.event_id, each.best)
            - margin_after(game, each.event_id, each.played),
        )
        for each in costly
    ]


def hint_codes(number: int) -> Counter[tuple[str, str]]:
    codes: Counter[tuple[str, str]] = Counter()
    for state, events in play(("expert", "expert"), f"hints-{number}").before.values():
        view = view_for(state, state.turn)
        reasons = advise(view, since_the_deal(events[state.turn])).reasons
        codes[
            "discard" if view.phase == "discard" else "draw",
            " + ".join(each.code for each in reasons),
        ] += 1
    return codes


def with_error(values: list[float]) -> str:
    return f"{fmean(values):+.2f} ± {stdev(values) / len(values) ** 0.5:.2f} over {len(values)}"


def run() -> None:
    report.heading("The review")
    with ProcessPoolExecutor() as pool:
        found = [each for game in pool.map(planted, range(2 * GAMES)) for each in game]
        results = {
            level: list(pool.map(against_the_expert, [level] * GAMES, range(GAMES)))
            for level in (*LEVELS, "simple")
        }
        hints = sum(pool.map(hint_codes, range(20)), Counter())
    report.against(f"% found of {len(found)} planted blunders", 100 * fmean(found), at_least=95)

    for level, games in results.items():
        own = [each for review, _ in games for each in review.decisions if each.seat == 0]
        share = fmean(each.grade in FAULTS for each in own)
        lost = fmean(each.loss for each in own)
        report.figure(
            f"{level}: points lost a decision, and share of mistakes", f"{lost:.3f}, {share:.2%}"
        )
    everything = [game for games in results.values() for game in games]
    for grade in BLAMED:
        losses = [each[1:] for _, found in everything for each in found if each[0] == grade]
        estimated, measured = zip(*losses, strict=True)
        report.figure(f"Each {grade}, as estimated", with_error(list(estimated)))
        report.figure("  and on the true cards", with_error(list(measured)))
    luck = [each for review, _ in everything for hand in review.hands for each in hand.luck]
    report.figure("Luck for each hand and seat", with_error(luck))

    for kind in ("draw", "discard"):
        own_codes = Counter({code: count for (of, code), count in hints.items() if of == kind})
        for code, count in own_codes.most_common(3):
            report.figure(f"Hints for a {kind}: {code}", f"{count / own_codes.total():.0%}")
