"""What a feature declares. `server/wiring.py` gathers these, and calls nothing else."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple
from wsgiref.types import WSGIApplication

from ginrummy.features.news import Follower
from ginrummy.platform.apps import App
from ginrummy.platform.http.routes import BoundRoutes
from ginrummy.platform.jobs.queue import Handler, Queue
from ginrummy.platform.jobs.reconciler import Rule


class PersonalData(NamedTuple):
    """One kind of thing that is kept about a player. Each function takes an app and their id."""

    name: str  # its part of the export
    keys: str  # a pattern, without the shard
    export: Callable[[App, str], Iterable[object]]
    # It may be called twice. With `is_by_game`, it is called for each game, and takes its id too.
    erase: Callable[..., None]
    is_by_game: bool = False


class Feature(NamedTuple):
    routes: Sequence[BoundRoutes] = ()
    followers: Sequence[Follower] = ()
    repairs: Sequence[Follower] = ()  # they read no news: only the reconciler gives them an end
    notice_readers: Mapping[str, Handler] = {}  # by name; each job is a player's id and a notice
    # Every kind of Redis key is in one of these two, or is a queue. A test holds that.
    personal_data: Sequence[PersonalData] = ()
    other_keys: str = ""  # a pattern; they say nothing of a person, or lapse within days
    rules: Sequence[Rule] = ()  # for the reconciler
    # Web workers do the jobs that mostly wait, and compute workers those that take CPU.
    web_jobs: Sequence[Queue] = ()
    compute_jobs: Sequence[Queue] = ()
    # A web worker runs each of these until it returns without an error. A loop never returns.
    on_start: Sequence[Callable[[], None]] = ()
    loops: Sequence[Callable[[], None]] = ()
    shortcuts: Sequence[Callable[[WSGIApplication], WSGIApplication]] = ()  # each wraps Flask
    examples: Callable[[], Mapping[str, object]] = dict  # real replies, by schema name
    webhooks: Mapping[str, type] = {}  # message structs, by type
