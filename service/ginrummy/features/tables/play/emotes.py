"""Emotes: a few fixed ids that a seat can show. They are no events, so no record has them."""

from math import ceil

from ginrummy.features.tables.access import seat_of
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit_aside
from ginrummy.features.tables.table import SentEmote, Table
from ginrummy.messages import Message
from ginrummy.platform.config.apps import EMOTES
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.times import MINUTE, SECOND
from ginrummy.platform.tokens import digest

PAUSE_SECONDS, MOST_IN_A_GAME, MINUTES_AFTER_THE_END = 3, 30, 10


def list_emotes(tables: Tables, game_id: str, caller: Caller) -> tuple[str, ...]:
    seat_of(table := tables.store.find(game_id), caller)
    return _allowed(tables, table)


@retry_on_conflict
def send_emote(tables: Tables, game_id: str, caller: Caller, emote: str, key: str | None) -> bool:
    """Return whether this was a repeat of the seat's last request."""
    change = TableChange(tables, table := tables.store.find(game_id))
    seat = table.seats[number := seat_of(table, caller)]
    last, key_hash = seat.emote or SentEmote("", 0, 0), key and digest(key)[:8]
    if key_hash and key_hash == last.key_hash:
        if emote != last.id:
            raise Refused("idempotency_key_reused")
        tables.store.confirm(table)
        return True
    _check(change, emote, last)
    sent = SentEmote(emote, change.now, last.count + 1, _across_a_block(change, number), key_hash)
    change.edit_seat(number, emote=sent)
    commit_aside(change)
    return False


def _allowed(tables: Tables, table: Table) -> tuple[str, ...]:
    app = tables.service.apps.by_id(table.owner)
    return app.settings.emotes if app else EMOTES


def _check(change: TableChange, emote: str, last: SentEmote) -> None:
    tables, table, now = change.tables, change.before, change.now
    if not (allowed := _allowed(tables, table)):
        raise Refused("not_allowed", Message("emotes_are_off"))
    if emote not in allowed:
        raise invalid_field("emote", "not_a_choice", choices=allowed)
    minutes = MINUTES_AFTER_THE_END
    if table.game.ending and now > tables.store.last_event_time(table) + minutes * MINUTE:
        raise Refused("game_finished", Message("too_late_for_emotes", minutes=minutes))
    if last.count >= MOST_IN_A_GAME:
        raise Refused("too_many_emotes", Message("too_many_emotes", limit=MOST_IN_A_GAME))
    if (wait := ceil(PAUSE_SECONDS - (now - last.at) / SECOND)) > 0:
        message = Message("rate_limited", limit=1, seconds=PAUSE_SECONDS, wait=wait)
        raise Refused("rate_limited", message, retry_after=wait)


def _across_a_block(change: TableChange, sender: int) -> tuple[int, ...]:
    """The sender is not refused, because that would tell them of the block."""
    hidden_from = []
    if player_id := change.seats[sender].player_id:
        for number, seat in enumerate(change.seats):
            try:
                change.tables.players.check_may_meet(player_id, [seat])
            except Refused:
                hidden_from.append(number)
    return tuple(hidden_from)
