"""Making the news of a change to a table."""

from collections.abc import Sequence
from itertools import repeat

from msgspec.structs import replace

from ginrummy.engine import lessons
from ginrummy.engine.events import Fact, HandEnded
from ginrummy.engine.scoring import final_totals
from ginrummy.features.news import End, News, ResultReason, SeatNews
from ginrummy.features.tables.table import ChosenBy, Seat, Table


def news_of(
    before: Table, after: Table, facts: Sequence[Fact], now: int, *, new_turn: bool
) -> News:
    game, seats, turn = after.game, after.seats, after.game.turn
    results = tuple([fact.result for fact in facts if isinstance(fact, HandEnded)])
    ended = game.ending if before.game.ending is None else None
    return News(
        game_id=after.id,
        revision=after.revision,
        version=after.version,
        at=now,
        status=game.status,
        seats=tuple(map(_seat_news, seats, game.standings, repeat(ended is not None))),
        preset=game.rules.preset,
        owner=after.owner,
        metadata=after.metadata,
        expires_at=after.expires_at,
        rematch_of=after.rematch_of,
        tournament_id=after.tournament_id,
        rated=after.rated,
        preset_deals=bool(game.deals),
        is_practice=after.backstory is not None or game.deals in lessons.DEALS,
        voided=after.voided,
        is_public=not (after.private or after.sealed_until),
        turn=turn,
        hand_number=game.hand.number if game.hand else 0,
        totals=game.sheet.totals,
        turn_deadline=after.turn_deadline,
        left=() if before.seats is seats else _who_left(before, after),
        opened=not before.revision,
        seated=before.game.hand is None and before.seats != seats,
        started=before.game.hand is None and game.hand is not None,
        turn_began=new_turn and turn is not None and not seats[turn].bot,
        # A showdown names cards that other entrants have yet to play.
        hand_results=() if results and after.is_sealed(now) else results,
        end=end_of(after, ended.reason, ended.winner) if ended else None,
    )


def _seat_news(seat: Seat, standing: str, has_ended: bool) -> SeatNews:
    return SeatNews(
        name=None if seat.player_id else seat.name,
        player_id=seat.player_id,
        bot=seat.bot,
        joined=seat.joined_at is not None,
        metadata=seat.metadata,
        tally=seat.tally if has_ended else None,
        automated=seat.automated,
        is_out=standing != "active",
    )


def _who_left(before: Table, after: Table) -> tuple[str, ...]:
    stayed = {seat.player_id for seat in after.seats}
    return tuple(s.player_id for s in before.seats if s.player_id and s.player_id not in stayed)


def last_news_of(table: Table, ended_at: int) -> News:
    """The news of a finished game's end, made again from the game."""
    game = table.game
    ended_with_it = game.hand and game.last_hand and game.last_hand.number == game.hand.number
    facts = [HandEnded(game.last_hand)] if game.last_hand and ended_with_it else []
    before = replace(table, game=replace(game, ending=None))
    return news_of(before, table, facts, ended_at, new_turn=False)


def turn_news_of(table: Table) -> News:
    """The news of the turn that a game is in, made from the game."""
    return news_of(table, table, (), table.turn_began_at, new_turn=True)


def end_of(table: Table, reason: ResultReason, winner: int | None) -> End:
    game, totals = table.game, table.game.sheet.totals

    def finish(seat: int) -> tuple[bool, float, int]:
        """Higher is better: winning, then lasting longer, then the better total."""
        lasted = table.seats[seat].out_at_event or float("inf")
        return seat == winner, lasted, -totals[seat] if game.scores_penalties else totals[seat]

    is_void = reason in ("aborted", "deleted") or (
        reason == "abandoned" and not table.has_only_bots_left
    )
    nobody_came = table.takes_attendance and not any(seat.attendance for seat in table.seats)
    is_on_time = reason == "forfeit" or (reason == "abandoned" and nobody_came)
    late = enumerate(table.seats if is_on_time and table.takes_attendance and game.hand else ())
    has_a_hand = any(seat.tally and seat.tally.hands for seat in table.seats)
    finishes = [finish(seat) for seat in range(len(totals))]
    return End(
        reason=reason,
        winner=winner,
        totals=totals,
        final_totals=final_totals(game) or totals,
        places=tuple(sum(other > own for other in finishes) for own in finishes),
        was_played=game.hand is not None and not is_void and not (is_on_time and nobody_came),
        is_cheap=is_cheap(table.chosen_by, has_a_hand=has_a_hand),
        absent=tuple(n for n, seat in late if n != winner and seat.attendance != "moved"),
        rules=game.rules,
        created_by=table.created_by,
        references=tuple(seat.reference for seat in table.seats),
        unseated_references=table.unseated_references,
    )


def is_cheap(chosen_by: ChosenBy | None, *, has_a_hand: bool) -> bool:
    """Whether one person with several accounts could have had this win for nothing."""
    return chosen_by == "players" or (chosen_by == "queue" and not has_a_hand)
