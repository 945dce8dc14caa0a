"""Putting the service together. Every part is made here, and is given all that it needs."""

from functools import partial
from typing import NamedTuple

from ginrummy.admin.context import Admin
from ginrummy.admin.feature import admin_feature
from ginrummy.admin.sanctions import Sanctions
from ginrummy.admin.voiding import TakeBack, Voiding
from ginrummy.api.gate import Gate
from ginrummy.archive.feature import archive_feature, seats_data
from ginrummy.archive.reading import Archive
from ginrummy.archive.seats import ArchivedSeats
from ginrummy.feature import Feature
from ginrummy.matchmaking.feature import matchmaking_feature
from ginrummy.matchmaking.queues import Queues
from ginrummy.matchmaking.search import Matchmaking
from ginrummy.players.accounts import Accounts
from ginrummy.players.context import Players
from ginrummy.players.erasing import Erasures
from ginrummy.players.feature import id_token_checks, players_feature
from ginrummy.players.figures import Figures
from ginrummy.players.games import GameLists
from ginrummy.players.inbox import Inboxes
from ginrummy.players.limits import Limits
from ginrummy.players.names import Names
from ginrummy.players.online_bots import OnlineBots
from ginrummy.players.revoking import IdentityBans
from ginrummy.players.sessions import Sessions
from ginrummy.players.store import PlayerStore
from ginrummy.push.feature import push_feature
from ginrummy.push.pushes import Pushes
from ginrummy.ratings.counting import Ratings
from ginrummy.ratings.feature import ratings_feature
from ginrummy.results.feature import results_feature
from ginrummy.results.feed import ResultsFeed
from ginrummy.review.feature import review_feature
from ginrummy.review.lines import Lines
from ginrummy.review.store import Reviews
from ginrummy.service import Service
from ginrummy.social.feature import social_feature
from ginrummy.social.friends import Friends
from ginrummy.social.reports import Reports
from ginrummy.social.routes import Social
from ginrummy.social.store import Pairs
from ginrummy.tables.context import Tables
from ginrummy.tables.feature import tables_feature
from ginrummy.tables.live.presence import Presence
from ginrummy.tables.seating.offers import follow_rematch
from ginrummy.tables.storage.store import TableStore
from ginrummy.tournaments import outcomes
from ginrummy.tournaments.context import Tournaments
from ginrummy.tournaments.entering import follow_sanctions
from ginrummy.tournaments.feature import tournaments_feature
from ginrummy.tournaments.store import TournamentStore
from ginrummy.webhooks.feature import webhooks_feature
from ginrummy.webhooks.outbox import Outboxes


class Wired(NamedTuple):
    gate: Gate
    tables: Tables
    features: list[Feature]


def wire(service: Service) -> Wired:
    backend, now = service.backend, service.now

    # What is stored.
    people, pairs, figures = PlayerStore(backend), Pairs(backend, now), Figures(backend, now)
    archive = Archive(service, archived_seats := ArchivedSeats(backend, people))
    games, names = TableStore(backend, now, archive), Names(backend, now, service.apps, people)
    accounts, tournaments = Accounts(backend, now, people), TournamentStore(backend, now)
    ratings, queues = Ratings(service, people), Queues(backend, now)
    presence, outboxes = Presence(backend, now), Outboxes(service, people, ratings.changes_of)
    inboxes = Inboxes(service, people, games, pairs, presence)
    lists = GameLists(service, people, games, inboxes, pairs, tournaments.name_of)

    sessions = Sessions(service, people, accounts, figures)
    gate = Gate(service, sessions)
    tables = Tables(
        service,
        games,
        presence,
        Limits(backend, now, people, pairs),
        before_reply=[follow_rematch, lists.follow],
        has_webhook=outboxes.has_webhook,
        on_waiting=queues.keep_listed,
    )
    friends = Friends(tables, pairs, people, lists, inboxes)
    results, reports = (
        ResultsFeed(service, people, lists, ratings.changes_of),
        Reports(service, people),
    )
    events = Tournaments(tables, tournaments, people, inboxes, ratings.rating_in)
    reviews = Lines(backend, now, Reviews(tables))
    features = [
        results_feature(results),
        webhooks_feature(service, outboxes, people, inboxes),
        ratings_feature(ratings, tables),
        matchmaking_feature(Matchmaking(tables, queues, ratings.rating_in)),
        tournaments_feature(events),
        review_feature(reviews),
        social_feature(Social(friends, reports, people, accounts)),
        push_feature(Pushes(service, people, inboxes, tournaments.name_of)),
        Feature(personal_data=[seats_data(archived_seats)]),
    ]

    # Erasing and exporting a player reaches into every feature, so that comes after them.
    kept = [data for feature in features for data in feature.personal_data]
    players = Players(
        service,
        store=people,
        accounts=accounts,
        sessions=sessions,
        bans=IdentityBans(backend, now),
        names=names,
        figures=figures,
        lists=lists,
        inboxes=inboxes,
        bots=OnlineBots(backend, now, people, presence),
        kept=kept,
        erasures=Erasures(tables, people, accounts, sessions, names, kept),
        ratings_of=ratings.of_player,
        subject_of=id_token_checks(service),
    )
    features = [tables_feature(tables, gate), players_feature(players, tables), *features]

    # So do the operator, and the archive, which sees that every follower has had a game's end.
    in_tournaments = partial(follow_sanctions, events)
    sanctions = Sanctions(players, tables, ratings, in_tournaments, archived_seats.forget)
    take_backs = [
        TakeBack(ratings.take_back),
        TakeBack(partial(lists.take_back_statistics, tables), lists.has_taken_back),
        TakeBack(partial(outcomes.take_back, events)),
        TakeBack(results.mark_voided, results.is_marked_voided),
    ]
    admin = Admin(players, reports, reviews, sanctions, Voiding(tables, take_backs))
    followers = [each for feature in features for each in feature.followers]
    last = [admin_feature(admin), archive_feature(tables, archive, followers)]
    return Wired(gate, tables, features + last)
