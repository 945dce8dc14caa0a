"""What this feature declares."""

from collections.abc import Callable
from functools import partial

from ginrummy.features.feature import Feature
from ginrummy.features.news import Follower
from ginrummy.features.players import (
    account_routes,
    names,
    online_bots,
    page_tokens,
    records,
    revoking,
)
from ginrummy.features.players.accounts import POINTER_KEYS, Subject
from ginrummy.features.players.context import Players
from ginrummy.features.players.keys import PlayerKeys
from ginrummy.features.players.routes import routes
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.storage.keys import TURNS
from ginrummy.platform.jobs.reconciler import Rule
from ginrummy.platform.service import Service


def players_feature(players: Players, tables: Tables) -> Feature:
    following = players.following
    follow_turn = tables.job(partial(following.follow_turn, tables))
    follower = Follower(
        "players",
        partial(following.follow, tables),
        following.lacks,
        take_back=partial(following.take_back, tables),
        has_taken_back=following.has_taken_back,
    )
    turns = players.service.queue(TURNS, follow_turn, at_once=100, can_wait=True)
    return Feature(
        routes=[
            routes.bind(players),
            account_routes.routes.bind(players),
            records.routes.bind(records.History(players.lists, tables)),
        ],
        followers=[follower],
        rules=[
            *players.erasures.rules(),
            Rule("player:([^:]+):(?:waiting|playing)", players.lists.reconcile),
            Rule("player:([^:]+)", players.names.reconcile_player),
            Rule("app:([^:]+):names/guests", players.names.reconcile_guests),
        ],
        web_jobs=[players.erasures.jobs, turns],
        # The erasure and the export deal with these themselves, before any other feature's.
        other_keys=f"player:[^:]+(:({'|'.join(PlayerKeys._fields)}))?|challenges:.+|{POINTER_KEYS}"
        f"|{names.KEYS}|{page_tokens.KEYS}|{online_bots.KEYS}|{revoking.KEYS}",
        on_start=[players.sessions.listen],
    )


def id_token_checks(service: Service) -> dict[str, Callable[[str], Subject]]:
    if not (apps := [app for app in service.settings.apps if app.providers]):
        return {}
    from ginrummy.features.players.id_tokens import IdTokens  # slow to import

    return {app.name: IdTokens(app, service.now).subject_of for app in apps}
