"""Whether a reason's sentence is true, worked out plainly from one seat's view and events."""

from itertools import combinations

from ginrummy.engine.cards import DECK
from ginrummy.engine.melds import is_meld, least_deadwood


def melds_with(card, cards):
    """The pairs among `cards` that make a meld with `card`."""
    near = [each for each in cards if each != card and (each[0] == card[0] or each[1] == card[1])]
    return [set(pair) for pair in combinations(near, 2) if is_meld((card, *pair))]


def after_best_discard(cards, but=None):
    return min(least_deadwood(cards - {card}) for card in cards if card != but)


class Facts:
    """Each method is named for a reason's code, takes its parameters, and says if it is true."""

    def __init__(self, view, events, move, played=None):
        """`move` is the one that is advised. A review also has the one that was `played`."""
        self.view, self.rules, self.move, self.played = view, view.rules, move, played
        self.hand, self.now = set(view.you.cards), view.you.deadwood_points
        self.upcard = view.discard_pile[-1] if view.discard_pile else None
        self.theirs, self.let_go, self.turns, top = set(), set(), 0, None
        for event in events:
            is_theirs = getattr(event, "seat", view.you.seat) != view.you.seat
            if event.type == "hand_dealt":
                top = event.upcard
            elif event.type == "discarded":
                self.theirs.discard(top := event.card)
                self.turns += 1
            elif event.type == "drew_discard" and is_theirs:
                self.theirs.add(event.card)
            if is_theirs and event.type in ("discarded", "passed", "drew_stock"):
                self.let_go.add(top)
        self.unseen = set(DECK) - self.hand - self.theirs - set(view.discard_pile)
        self.kept = self.hand - {move.card}
        self.their_turns = sum(e.type == "discarded" and e.seat != view.you.seat for e in events)

    def are_true(self, reason):
        return getattr(self, reason.code.removeprefix("reason."))(**reason.params)

    def _left(self, card):
        return least_deadwood(self.hand - {card})

    def _rivals(self, cards):
        """The cards that the other move may name. A hint does not always say which it is."""
        return [self.played.card] if self.played else cards

    def _taking(self):
        return after_best_discard(self.hand | {self.upcard}, but=self.upcard)

    def _gins(self, kept):
        return {card for card in self.unseen if after_best_discard(kept | {card}, but=card) == 0}

    def _melding(self, kept):
        makers = (card for card in self.unseen if melds_with(card, kept))
        return {card for card in makers if least_deadwood(kept | {card}) <= least_deadwood(kept)}

    def _their_pairs(self, card):
        return len(melds_with(card, self.unseen | self.theirs))

    def _turns_left(self):
        by_stock = 1000 if self.rules.reshuffle else self.view.stock_count - 2
        return min(self.rules.max_turns - self.turns - 1, by_stock)

    # The sentences that name the moves.

    def only_the_stock(self):
        return [move.type for move in self.view.legal_moves] == ["draw_stock"]

    def discard(self, card, other):
        return card == self.move.card and other in self.kept

    knock_not_knock = discard

    def take(self, card):
        return card == self.upcard and self.move.type == "draw_discard"

    take_not_pass = take

    def draw(self, card):
        return card == self.upcard and self.move.type in ("draw_stock", "pass")

    def knock(self, card, deadwood):
        return card == self.move.card and deadwood == self._left(card) <= self.view.knock_limit

    must_knock = knock

    def gin(self, card, bonus):
        return self.knock(card, 0) and bonus == self.rules.gin_bonus

    def big_gin(self, bonus):
        return self.now == 0 and bonus == self.rules.big_gin_bonus

    def wait(self, card, deadwood):
        knocks = [move.card for move in self.view.legal_moves if move.type == "knock"]
        return card == self.move.card and deadwood in map(self._left, self._rivals(knocks))

    # Deadwood.

    def less_deadwood(self, card, other, deadwood, instead):
        return self._left(card) == deadwood < instead == self._left(other)

    def leaves(self, card, deadwood):
        return card == self.move.card and deadwood == self._left(card)

    def in_a_meld(self, other, meld):
        is_best = least_deadwood(self.kept - set(meld)) == least_deadwood(self.kept)
        return other in meld and is_meld(meld) and set(meld) <= self.kept and is_best

    def gives_gin(self):
        return self._taking() == 0

    def melds_with(self, cards):
        return set(cards) <= self.hand and is_meld((self.upcard, *cards))

    def allows_knock(self, deadwood):
        return deadwood == self._taking() <= self.view.knock_limit

    last_knock = last_undercut = allows_knock

    def cuts_deadwood(self, deadwood, after):
        possible = (least_deadwood(self.hand - {card} | {self.upcard}) for card in self.hand)
        return after < deadwood == self.now and after in possible

    def replaces(self, other):
        return other in self.hand

    def no_meld_no_gain(self, card, deadwood):
        return card not in self._useful_upcard() and self._taking() >= deadwood == self.now

    def no_meld_small_gain(self, card, deadwood, after):
        return card not in self._useful_upcard() and self._taking() == after < deadwood == self.now

    def _useful_upcard(self):
        return {self.upcard} if least_deadwood(self.hand | {self.upcard}) < self.now else set()

    def melds_for_nothing(self, card, deadwood):
        return melds_with(card, self.hand) and self._taking() >= deadwood == self.now

    def melds_for_little(self, card, deadwood, after):
        return melds_with(card, self.hand) and self._taking() == after < deadwood == self.now

    # The cards to come.

    def gin_draws(self, cards, count):
        hands = [self.kept]
        if self.move.type == "draw_discard":
            hands = [self.hand - {card} | {self.upcard} for card in self.hand]
        return any(set(cards) == self._gins(hand) for hand in hands) and count == len(cards)

    stock_has_gin = gin_draws

    def few_gin_draws(self, cards, count):
        waits = (self._gins(self.hand - {card}) for card in self._rivals(self.hand))
        return set(cards) in waits and count == len(cards)

    def no_gin_draws(self):
        return any(not self._gins(self.hand - {card}) for card in self._rivals(self.hand))

    def stock_has_melds(self, cards, count):
        return set(cards) == self._melding(self.hand) and count == len(cards)

    def still_melds(self, card, cards, count):
        return (
            card == self.move.card
            and set(cards) == self._melding(self.kept)
            and count == len(cards)
        )

    def has_no_partner(self, card):
        loose = set(self.view.you.deadwood) - {card}
        pairs = melds_with(card, loose | self.unseen)
        return card == self.move.card and all(len(pair & loose) != 1 for pair in pairs)

    def more_draws(self, other, cards, count):
        more = self._melding(self.kept) - self._melding(self.hand - {other})
        return set(cards) == more and count == len(cards)

    def more_ways(self, card, other, count, fewer):
        ways = [len(melds_with(each, self.unseen | self.hand)) for each in (other, card)]
        return ways == [count, fewer] and count > fewer

    def pair_for_set(self, pair, cards, count):
        held = self.kept | ({self.upcard} if self.move.type == "draw_discard" else set())
        outs = {card for card in self.unseen if is_meld((card, *pair))}
        return set(pair) <= held and set(cards) == outs and count == len(cards)

    pair_for_run = pair_for_set

    # The opponent.

    def they_took(self, other, cards):
        pairs = melds_with(other, self.unseen | self.theirs)
        return cards and set(cards) <= self.theirs & set().union(*pairs)

    def cannot_meld(self, card, other):
        return self._their_pairs(card) == 0 < self._their_pairs(other)

    def they_let_go(self, card, cards):
        return cards and set(cards) <= self.let_go & set().union(*melds_with(card, DECK))

    def fewer_melds(self, card, other, count, more):
        return self._their_pairs(card) == count < more == self._their_pairs(other)

    def undercut_they_took(self, cards, deadwood):
        return set(cards) == self.theirs and self.wait(self.move.card, deadwood)

    # The time and the score.

    def hand_ends(self):
        return self._turns_left() <= 0

    def no_more_turns(self):
        return self._turns_left() < 2

    def upcard_is_free(self):
        return self.view.phase == "upcard_offer"

    def early(self, count):
        return count == self.their_turns > 0

    def no_turn_yet(self):
        return self.their_turns == 0

    def undercut_time(self, turns, stock, deadwood):
        is_now = self.early(turns) and stock == self.view.stock_count
        return is_now and self.wait(self.move.card, deadwood)

    def game_in_reach(self, count):
        return count == self.rules.target_score - self.view.totals[self.view.you.seat]

    def bonuses(self, gin, undercut):
        return (gin, undercut) == (self.rules.gin_bonus, self.rules.undercut_bonus)

    # Estimates and opinions. They must at least speak for the move that they are given for.

    def chance_taken(self, card, other, chance, instead):
        return self.discard(card, other) and 0 <= chance < instead < 100

    def safe_for_later(self, other, chance):
        return other in self.kept and 0 <= chance < 20

    def out_chance(self, other, chance, instead):
        return other in self.kept and self._melding(self.kept) and 0 <= instead < chance < 100

    def worth_more(self, card, other, points, instead):
        return self.discard(card, other) and points > instead

    def wins_the_game(self, chance):
        return self.move.type in ("knock", "draw_discard") and 80 <= chance < 100

    def undercut_chance(self, chance):
        return 0 < chance < 100

    they_end_next = undercut_chance
    close_call = discard

    def fewer_layoffs(self):
        return self.rules.layoffs


setattr(Facts, "pass", Facts.draw)
