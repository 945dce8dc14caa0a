"""Putting the service together. Every part is made here, and is given all that it needs."""

from functools import partial
from typing import NamedTuple

from ginrummy.features.admin.context import Admin
from ginrummy.features.admin.feature import admin_feature
from ginrummy.features.admin.sanctions import Sanctions
from ginrummy.features.admin.voiding import Voiding
from ginrummy.features.archive.feature import archive_feature, seats_data
from ginrummy.features.archive.reading import Archive
from ginrummy.features.archive.seats import ArchivedSeats
from ginrummy.features.feature import Feature
from ginrummy.features.matchmaking.feature import matchmaking_feature
from ginrummy.features.matchmaking.queues import Queues
from ginrummy.features.matchmaking.search import Matchmaking
from ginrummy.features.players.accounts import Accounts
from ginrummy.features.players.context import Players
from ginrummy.features.players.erasing import Erasures
from ginrummy.features.players.feature import id_token_checks, players_feature
from ginrummy.features.players.figures import Figures
from ginrummy.features.players.following import Following
from ginrummy.features.players.games import GameLists
from ginrummy.features.players.inbox import Inboxes
from ginrummy.features.players.limits import Limits
from ginrummy.features.players.names import Names
from ginrummy.features.players.online_bots import OnlineBots
from ginrummy.features.players.revoking import IdentityBans
from ginrummy.features.players.sessions import Sessions
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.push.devices import Devices
from ginrummy.features.push.feature import push_feature
from ginrummy.features.push.pushes import Pushes
from ginrummy.features.ratings.counting import Ratings
from ginrummy.features.ratings.feature import ratings_feature
from ginrummy.features.results.feature import results_feature
from ginrummy.features.results.feed import ResultsFeed
from ginrummy.features.review.feature import review_feature
from ginrummy.features.review.lines import Lines
from ginrummy.features.review.store import Reviews
from ginrummy.features.social.feature import social_feature
from ginrummy.features.social.friends import Friends
from ginrummy.features.social.reports import Reports
from ginrummy.features.social.routes import Social
from ginrummy.features.social.store import Pairs
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.ends import Ends
from ginrummy.features.tables.feature import tables_feature
from ginrummy.features.tables.live.presence import Presence
from ginrummy.features.tables.seating.offers import follow_rematch
from ginrummy.features.tables.storage.store import TableStore
from ginrummy.features.tournaments.context import Tournaments
from ginrummy.features.tournaments.entering import follow_sanctions
from ginrummy.features.tournaments.feature import tournaments_feature
from ginrummy.features.tournaments.store import TournamentStore
from ginrummy.features.webhooks.feature import webhooks_feature
from ginrummy.features.webhooks.outbox import Outboxes
from ginrummy.platform.http.gate import Gate
from ginrummy.platform.service import Service


class Wired(NamedTuple):
    gate: Gate
    tables: Tables
    ends: Ends
    features: list[Feature]


def wire(service: Service) -> Wired:
    redis, now = service.redis, service.now

    # What is stored.
    people, pairs, figures = PlayerStore(redis), Pairs(redis), Figures(service)
    archive = Archive(service, archived_seats := ArchivedSeats(redis, people))
    games, names = TableStore(redis, now, archive), Names(redis, now, service.apps, people)
    accounts, tournaments = Accounts(redis, now, people), TournamentStore(redis, now)
    ratings, queues = Ratings(service, people), Queues(redis, now)
    presence = Presence(redis, now)
    outboxes = Outboxes(service, people, presence, ratings.changes_of)
    inboxes = Inboxes(service, people, pairs, presence)
    lists = GameLists(redis, now, people, games, tournaments.name_of)
    following = Following(service, people, inboxes, pairs, figures)

    sessions = Sessions(service, people, accounts, figures)
    gate = Gate(service, sessions)
    tables = Tables(
        service,
        games,
        presence,
        Limits(redis, now, people, pairs),
        before_reply=[follow_rematch, following.follow],
        has_webhook=outboxes.has_webhook,
        on_waiting=queues.keep_listed,
    )
    friends = Friends(tables, pairs, people, lists, inboxes)
    results = ResultsFeed(service, people, lists, ratings.changes_of)
    reports = Reports(service, people)
    events = Tournaments(service, tables, tournaments, people, inboxes, ratings.rating_in)
    reviews = Lines(service, Reviews(tables))
    features = [
        results_feature(results),
        webhooks_feature(service, outboxes, people, inboxes),
        ratings_feature(ratings, tables),
        matchmaking_feature(Matchmaking(tables, queues, ratings.rating_in)),
        tournaments_feature(events),
        review_feature(reviews),
        social_feature(Social(friends, reports, people, accounts)),
        push_feature(Pushes(service, people, Devices(redis, now), inboxes, tournaments.name_of)),
        Feature(personal_data=[seats_data(archived_seats)]),
    ]

    # Erasing and exporting a player reaches into every feature, so that comes after them.
    kept = [data for feature in features for data in feature.personal_data]
    players = Players(
        service,
        store=people,
        accounts=accounts,
        sessions=sessions,
        bans=IdentityBans(redis, now),
        names=names,
        figures=figures,
        lists=lists,
        following=following,
        inboxes=inboxes,
        bots=OnlineBots(redis, now, people, presence),
        kept=kept,
        erasures=Erasures(tables, people, accounts, sessions, names, kept),
        ratings_of=ratings.of_player,
        subject_of=id_token_checks(service),
    )
    features = [tables_feature(tables, gate), players_feature(players, tables), *features]

    # So do the operator, and the archive, which sees that every follower has had a game's end.
    in_tournaments = partial(follow_sanctions, events)
    sanctions = Sanctions(players, tables, ratings, in_tournaments, archived_seats.forget)
    voiding = Voiding(tables, [each for feature in features for each in feature.followers])
    admin = Admin(players, reports, reviews, sanctions, voiding, tables, tournaments.name_of)
    features.append(admin_feature(admin))
    ends = Ends(tables, [each for f in features for each in (*f.followers, *f.repairs)])
    features += Feature(rules=[ends.rule]), archive_feature(tables, archive, ends)
    return Wired(gate, tables, ends, features)
