"""What this feature's use cases are handed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ginrummy.features.feature import PersonalData
from ginrummy.features.players.accounts import Accounts, Subject
from ginrummy.features.players.erasing import Erasures
from ginrummy.features.players.figures import Figures
from ginrummy.features.players.following import Following
from ginrummy.features.players.games import GameLists
from ginrummy.features.players.inbox import Inboxes
from ginrummy.features.players.names import Names
from ginrummy.features.players.online_bots import OnlineBots
from ginrummy.features.players.replies import Rating
from ginrummy.features.players.revoking import IdentityBans
from ginrummy.features.players.sessions import Sessions
from ginrummy.features.players.store import Player, PlayerStore
from ginrummy.platform.apps import App
from ginrummy.platform.http.problems import declare_problems
from ginrummy.platform.service import Service

declare_problems(401, "invalid_id_token")
declare_problems(403, "guests_not_allowed", "invalid_recovery_code")
declare_problems(409, "identity_taken", "last_identity")
declare_problems(404, "player_not_found")
declare_problems(503, "provider_unavailable")


@dataclass(frozen=True)
class Players:
    service: Service
    store: PlayerStore
    accounts: Accounts
    sessions: Sessions
    bans: IdentityBans
    names: Names
    figures: Figures
    lists: GameLists
    following: Following
    inboxes: Inboxes
    bots: OnlineBots
    kept: Sequence[PersonalData]  # by the other features
    erasures: Erasures
    ratings_of: Callable[[App, Player], dict[str, Rating]]
    subject_of: Mapping[str, Callable[[str], Subject]]  # by app name: whom an ID token stands for
