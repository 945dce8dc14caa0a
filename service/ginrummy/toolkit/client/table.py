"""One game at the service, as one seat or the public sees it."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple
from urllib.parse import quote

from msgspec import ValidationError, convert, to_builtins

from ginrummy.bots import Policy
from ginrummy.bots.policy import since_the_deal, wants_whole_game
from ginrummy.engine.events import Event
from ginrummy.engine.moves import RESIGN, Move
from ginrummy.engine.records.narration import grouped, spread
from ginrummy.engine.scoring import Scores
from ginrummy.engine.view import View
from ginrummy.features.review.report import Review
from ginrummy.features.tables.http.replies import Credential, GameView, Hint
from ginrummy.platform.tokens import digest
from ginrummy.toolkit.client.requests import Refusal
from ginrummy.toolkit.client.session import Session

POLL_SECONDS = 25
_GAME_MOVED_ON = ("version_conflict", "game_finished")


class Change(NamedTuple):
    """With `restored`, `events` start again: the service was restored, or a quick match moved."""

    events: list[Event]
    game: GameView
    restored: bool = False


class PolicyFailed(Exception):
    """A policy raised, or chose a move that is not legal. The text names the position."""


class Table:
    """`game` is the latest reply, and `events` is all that led to it. It is for one thread."""

    def __init__(
        self,
        session: Session,
        game_id: str,
        token: str | None = None,
        *,
        follows_moves: bool = False,
    ) -> None:
        """With `follows_moves`, it goes along when a quick match moves its seat to another game."""
        self._follows_moves = follows_moves
        self.id, self.token, self._session = game_id, token or session.token, session
        self.credentials: list[Credential] = []
        self.events: list[Event] = []
        self._latest: dict[str, Any] = {"id": 0}  # the last event, as it was sent
        self._told, self._is_news, self._was_restored = 0, True, False
        self._finish_move()
        self.game = convert(self._get(""), GameView)
        self._take(self.game)

    @property
    def view(self) -> View:
        """The game as a policy takes it."""
        seats, names = self.game.players, View.__struct_fields__
        shared = {name: getattr(self.game, name) for name in names if hasattr(self.game, name)}
        return View(
            standings=tuple(seat.status for seat in seats),
            totals=tuple(seat.score for seat in seats),
            card_counts=tuple(seat.card_count for seat in seats),
            **shared,
        )

    def refresh(self, wait: int = 0, patience: float | None = None) -> None:
        """With `wait`, for up to that many seconds until the game has changed."""
        reply = self._get("", patience, after_version=self.game.version, wait=wait)
        self._take(convert(reply, GameView), patience=patience)

    def news(self) -> Change:
        """What has happened since this was last asked."""
        change = Change(self.events[self._told :], self.game, self._was_restored)
        self._told, self._is_news, self._was_restored = len(self.events), False, False
        return change

    def follow(self) -> Iterator[Change]:
        """The game as it stands, and then each change until its end. Each event comes once."""
        while self._is_news or self.game.status != "finished":
            if self._is_news:
                yield self.news()
            else:
                self.refresh(POLL_SECONDS, inf)

    def move(self, move: Move) -> None:
        """It is refused if the game is no longer as `game` shows it. `game` is then up to date."""
        self._finish_move()
        is_timeless = move == RESIGN and self.game.status == "playing"
        body = to_builtins(move) | {"expected_version": None if is_timeless else self.game.version}
        try:
            reply = self._session.post_durably(self._slot, self._path("/moves"), body, self.token)
        except Refusal as refusal:
            if refusal.status == 409:
                self.refresh()
            raise
        self._take(convert(reply["game"], GameView), reply["events"])

    def play(self, policy: Policy) -> Scores:
        """Play to the end. The policy is given just what the arena would give it."""
        reads_all = wants_whole_game(policy)
        self._is_news = True
        for _ in self.follow():
            if self.game.legal_moves:
                events = list(self.events if reads_all else since_the_deal(self.events))
                self._play_once(policy, events)
        return self.scores()

    def rematch(self) -> "Table":
        """Offer one, or accept the offer. The new game waits until every person has asked."""
        body = {"entropy": secrets.token_hex(16)}
        reply = self._session.call(self._path("/rematch"), body=body, token=self.token)
        return Table(self._session, reply["game"]["id"], self.token)

    def emote(self, emote: str) -> None:
        self._session.call(self._path("/emotes"), body={"emote": emote}, token=self.token)

    def hint(self) -> Hint:
        return convert(self._get("/hint"), Hint)

    def scores(self) -> Scores:
        return convert(self._get("/scores"), Scores)

    def review(self) -> Review:
        """It waits until the review is ready."""
        while "progress" in (reply := self._get("/review", wait=POLL_SECONDS)):
            pass
        return convert(reply, Review)

    def _play_once(self, policy: Policy, events: list[Event]) -> None:
        view = self.view
        try:
            move = policy(view, events)
        except Exception as error:
            raise self._failure(view, f"raised {error!r}") from error
        if not isinstance(move, Move):
            raise self._failure(view, f"returned {move!r}, which is not a Move")
        try:
            self.move(move)
        except Refusal as refusal:
            is_its_fault = refusal.status in (409, 422) and refusal.code not in _GAME_MOVED_ON
            if is_its_fault and self.view == view:
                raise self._failure(view, f"played {move} ({refusal})") from refusal
            if refusal.status != 409:
                raise

    def _failure(self, view: View, deed: str) -> PolicyFailed:
        cards = grouped(view.you.melds, view.you.deadwood) if view.you else ""
        return PolicyFailed(
            f"In hand {view.hand_number} of game {self.id}, holding {cards} with "
            f"{spread(view.discard_pile[-1:])} on the pile, the policy {deed}."
        )

    @property
    def _slot(self) -> str:
        return f"move:{self.id}:{digest(self.token or '')[:8]}"

    def _start_again(self, patience: float | None) -> None:
        self.events, self._latest, self._told = [], {"id": 0}, 0
        self._is_news = self._was_restored = True
        self._take(convert(self._get("", patience), GameView), patience=patience)

    def _finish_move(self) -> None:
        if self._slot in self._session.store:
            with suppress(Refusal):  # the game has gone on without it
                self._session.post_durably(self._slot, self._path("/moves"), None, self.token)

    def _take(
        self, game: GameView, sent: Sequence[Any] = (), patience: float | None = None
    ) -> None:
        """Add the events that lead to this view. `sent` are those that came with it."""
        if game.moved_to and self._follows_moves:
            self.id = game.moved_to
            return self._start_again(patience)
        missing = list(range(self._latest["id"] + 1, game.last_event_id + 1))
        if not sent or [event["id"] for event in sent] != missing:
            found = self._events_up_to(game, patience)
            if found is None:
                return self._start_again(patience)
            sent = found
        for event in sent:
            self._latest = event
            with suppress(ValidationError):  # a kind that a later service has added
                self.events.append(convert(event, Event))
        self._is_news, self.game = self._is_news or game != self.game, game
        return None

    def _events_up_to(self, game: GameView, patience: float | None) -> list[Any] | None:
        """The last event that we have is read again. If that has changed, the answer is None."""
        known = self._latest["id"]
        if game.last_event_id < known:
            return None
        found: list[Any] = []
        while (after := max(known - 1, 0) + len(found)) < game.last_event_id:
            limit = min(game.last_event_id - after, 1000)
            try:
                page = self._get("/events", patience, after=after, limit=limit)["events"]
            except Refusal as refusal:
                if refusal.status != 422:
                    raise
                return None
            if not page:
                return None
            found += page
        return found if not known else found[1:] if found[0] == self._latest else None

    def _get(self, rest: str, patience: float | None = None, **query: Any) -> Any:
        path = self._path(rest)
        return self._session.call(path, query=query, token=self.token, patience=patience)

    def _path(self, rest: str) -> str:
        return f"games/{quote(self.id, safe='')}{rest}"
