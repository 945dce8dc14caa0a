"""What follows the end of a hand or a resignation: the score, then the next deal or the end."""

from msgspec.structs import replace

from ginrummy.engine import scoring
from ginrummy.engine.dealing import deal
from ginrummy.engine.errors import IllegalMove
from ginrummy.engine.events import Fact, GameEnded, HandEnded, PlayerEliminated, PlayerResigned
from ginrummy.engine.state import Ending, EndReason, Game, Hand, HandResult, Standing
from ginrummy.messages import Message


def end_hand(game: Game, result: HandResult) -> tuple[Game, list[Fact]]:
    game = replace(game, last_hand=result, sheet=scoring.enter(game.sheet, game.rules, result))
    facts: list[Fact] = [HandEnded(result)]
    if game.scores_penalties:
        for seat in game.active_seats:
            if game.sheet.totals[seat] >= game.rules.target_score:
                game = _put_out(game, seat, "eliminated")
                facts.append(PlayerEliminated(seat))

    if len(game.active_seats) == 1:
        game, following = _end_game(game, game.active_seats[0], "last_standing")
    elif (winner := scoring.winner_on_points(game.sheet)) is not None:
        game, following = _end_game(game, winner, "target_score")
    elif result.number >= game.rules.max_hands:
        game, following = _end_game(game, scoring.leader(game), "max_hands")
    else:
        game, following = deal(game, _next_dealer(game, result))
    return game, facts + following


def end_dead_hand(game: Game, hand: Hand) -> tuple[Game, list[Fact]]:
    return end_hand(game, HandResult(hand.number, hand.dealer, "dead"))


def resign(game: Game, seat: int, reason: EndReason = "resignation") -> tuple[Game, list[Fact]]:
    if seat not in game.active_seats:
        raise IllegalMove("not_your_turn", Message("seat_is_out", seat=seat))
    game, hand = _put_out(game, seat, "resigned"), game.hand
    if hand is None:
        game, facts = _end_game(game, None, "abandoned")
    elif len(game.active_seats) == 1:
        game, facts = _end_game(game, game.active_seats[0], reason)
    else:
        game, facts = end_dead_hand(game, hand)
    return game, [PlayerResigned(seat), *facts]


def call_off(game: Game, reason: EndReason) -> tuple[Game, list[Fact]]:
    """End a game with no winner, and with no move by any seat."""
    return _end_game(game, None, reason)


def _put_out(game: Game, seat: int, standing: Standing) -> Game:
    return replace(game, standings=(*game.standings[:seat], standing, *game.standings[seat + 1 :]))


def _end_game(game: Game, winner: int | None, reason: EndReason) -> tuple[Game, list[Fact]]:
    return replace(game, ending=Ending(winner, reason)), [GameEnded(winner, reason)]


def _next_dealer(game: Game, result: HandResult) -> int:
    if game.rules.alternate_deal:
        return game.left_of(result.dealer)
    if result.winner is None:
        still_in = result.dealer in game.active_seats
        return result.dealer if still_in else game.left_of(result.dealer)
    if game.rules.next_dealer == "winner":
        return result.winner
    return game.left_of(result.winner if game.rules.next_dealer == "loser" else result.dealer)
