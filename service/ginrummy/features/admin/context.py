"""What this feature's use cases are handed."""

from collections.abc import Callable
from dataclasses import dataclass

from ginrummy.features.admin.sanctions import Sanctions
from ginrummy.features.admin.voiding import Voiding
from ginrummy.features.players.context import Players
from ginrummy.features.review.lines import Lines
from ginrummy.features.social.reports import Reports
from ginrummy.features.tables.context import Tables
from ginrummy.platform.http.problems import declare_problems

declare_problems(404, "report_not_found")


@dataclass(frozen=True)
class Admin:
    players: Players
    reports: Reports
    reviews: Lines
    sanctions: Sanctions
    voiding: Voiding
    tables: Tables
    tournament_name: Callable[[str], str | None]
