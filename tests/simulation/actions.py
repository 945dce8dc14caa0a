"""What players, the app's backend and its staff do. A new feature adds its actions here."""

from math import inf

from tests.harness.client import choose_move
from tests.harness.games import CLUB, KNOCK_DEAL, random_options
from tests.simulation.world import BACKEND, NOBODY, STAFF, GaveUp, Person

ME = "/v1/players/me"
MOST_PEOPLE = 7  # few, so that they meet often
CLOCKS = (None, {"turn_seconds": 30}, {"turn_seconds": 60, "on_timeout": "forfeit"})
ACTIONS = {}  # with their weights


def action(weight):
    def add(function):
        ACTIONS[function] = weight
        return function

    return add


def _game_id(reply):
    return reply["game"]["id"]


def _other(world, person):
    return world.dice.choice([each for each in world.people.values() if each is not person][-9:])


def _own_game(world, person, status):
    listed = world.call(person, "GET", f"{ME}/games?status={status}&limit=4")
    games = listed["games"] if listed.status == 200 else []
    return world.dice.choice([each for each in games if each["your_turn"]] or games or [None])


def _terms(world):
    rules = {"rated": True} if world.chance(0.6) else {"rules": {"max_hands": 1}}
    if "rated" in rules and world.chance(0.3):
        rules["rules"] = {"preset": world.dice.choice(["house", "club"])}
    elif "rated" not in rules and world.chance(0.5):
        rules["rules"] = random_options(world.dice, 2) | {"max_hands": 1, "knock_limit": 10}
    return rules | {"clock": world.dice.choice(CLOCKS), "private": world.chance(0.2)}


def _tournament(world):
    return f"/v1/tournaments/{world.dice.choice([*world.tournaments][-3:] or ['daily'])}"


def _signed_in(world, reply, subject=None):
    if reply.status < 300:
        profile = reply["player"]
        new = Person(profile["id"], profile["name"], reply["token"])
        person = world.people.setdefault(new.id, new)
        assert not person.is_erased, f"{person.name} has come back from an erasure."
        person.traces.append(profile["name"])  # a name follows the backend
        if subject:
            twins = [p for p in world.living() if p.subject == subject and p is not person]
            assert all(world.read(f"/v1/players/{p.id}").status == 404 for p in twins), subject
            person.subject = subject
        return person
    return None


@action(4)
def arrive(world, _):
    if len(world.living()) < MOST_PEOPLE:
        subject = world.unique("user") if world.chance(0.5) else None
        body = {"name": world.unique("Name"), "external_id": subject}
        caller = BACKEND if subject else NOBODY
        reply = world.call(caller, "POST", "/v1/players", body, same=lambda r: r["player"]["id"])
        _signed_in(world, reply, subject)


@action(2)
def link_or_sign_in_again(world, person):
    subject = person.subject or world.unique("user")
    caller = BACKEND if person.subject else BACKEND | person.headers
    body = {"external_id": subject, "name": world.unique("Name")}
    try:
        _signed_in(world, world.call(caller, "POST", "/v1/players", body), subject)
    except GaveUp:
        world.unanswered.add(subject)
        raise


@action(1)
def change_name(world, person):
    person.traces.append(name := world.unique("Name"))
    person.sanctions.pop("name", None)
    world.call(person, "PATCH", ME, {"name": name})


@action(1.2)
def erase(world, person):
    caller, path = world.dice.choice([(person, ME), (BACKEND, f"/v1/players/{person.id}")])
    if world.call(caller, "DELETE", path).status == 204:
        person.is_erased = True


@action(4)
def befriend_or_block(world, person):
    choices = [("PUT", "friends"), ("PUT", "blocks"), ("DELETE", "friends"), ("DELETE", "blocks")]
    [(method, kind)] = world.dice.choices(choices, [6, 1.5, 1, 2])
    world.call(person, method, f"{ME}/{kind}/{_other(world, person).id}")


@action(8)
def challenge(world, person):
    other, terms = _other(world, person), _terms(world)
    body = {"players": [{"player_id": "me"}, {"player_id": other.id}], **terms}
    reply = world.call(person, "POST", "/v1/games", body, same=_game_id)
    if reply.status == 201 and world.chance(0.8):
        world.call(other, "POST", f"/v1/games/{_game_id(reply)}/join")


@action(3)
def be_seated_by_the_backend(world, person):
    seats = [{"player_id": each.id} for each in (person, _other(world, person))]
    body = {"players": seats, "metadata": {"room": "7"}, **_terms(world)}
    if world.chance(0.3):  # it opens with a knock, so that the layoff phase meets all that follows
        body |= {"rules": CLUB, "rated": False, "deals": [KNOCK_DEAL], "first_dealer": 1}
    with_either_key = world.dice.choice([BACKEND, {"X-API-Key": "next key"}])
    world.call(with_either_key, "POST", "/v1/games", body, same=_game_id)


@action(1)
def play_bots(world, person):
    bots = [{"bot": "easy"}] * world.dice.randint(1, 2)
    body = {"players": [{"player_id": "me"}, *bots], "rules": {"max_hands": 1}}
    world.call(person, "POST", "/v1/games", body, same=_game_id)


@action(6)
def queue(world, person):
    terms = world.dice.choice([{"rated": True, "clock": CLOCKS[1]}, {}, {}, {"seats": 3}])
    caller, body = person, terms | {"bot_after_seconds": 90 if world.chance(0.2) else None}
    if world.chance(0.4):
        person.traces.append(stake := world.unique("stake"))
        caller, body = BACKEND | person.headers, body | {"metadata": {"stake": stake}}
    if (reply := world.call(caller, "POST", "/v1/matchmaking", body)).status == 200:
        world.queued[_game_id(reply)] = str(terms)


@action(4)
def answer_an_offer_or_hang_up(world, person):
    if game := _own_game(world, person, "waiting"):
        path = f"/v1/games/{game['id']}"
        world.games[game["id"]].opened_by.add(person.id)
        if game["players"][game["seat"]]["joined"] and world.chance(0.7):
            world.note(f"{person.name}: opens the stream of {game['id']}, and hangs up")
            world.service.open_and_hang_up(f"{path}/stream", person.headers)
        elif world.chance(0.7):
            world.call(person, "POST", f"{path}/join")
        else:
            world.call(person, "POST", f"{path}/moves", {"type": "resign"})


@action(12)
def play(world, person):
    """Some moves, by both sides. Whoever is not chosen for this stalls."""
    listed = _own_game(world, person, "playing")
    for _ in range(world.dice.choice([1, 2, 4, 30 if world.chance(0.3) else 3]) if listed else 0):
        game, path = world.games[listed["id"]], f"/v1/games/{listed['id']}"
        game.opened_by.add(person.id)
        if (seen := world.call(person, "GET", path)).status != 200 or seen["turn"] is None:
            return
        if not seen["legal_moves"]:
            person = world.people.get(seen["players"][seen["turn"]]["player_id"], person)
            continue
        move = choose_move(seen.json) | {
            "expected_version": seen["version"] if world.chance(0.5) else None
        }
        game.moves["sent"] += 1
        reply = world.call(person, "POST", f"{path}/moves", move, same=lambda r: r["events"])
        if reply.status == 200:
            game.moves["accepted"] += 1
            game.events |= {event["id"]: event for event in reply["events"]}


@action(1)
def ask_for_a_hint(world, person):
    if game := _own_game(world, person, "playing"):
        path = f"/v1/games/{game['id']}"
        if (hint := world.call(person, "GET", f"{path}/hint")).status == 200:
            world.games[game["id"]].opened_by.add(person.id)
            if (view := world.read(path, person)).code in ("invalid_token", "player_banned"):
                return  # an erasure or a ban has landed since
            assert hint["move"] in view["legal_moves"]


@action(1)
def export_records(world, person):
    """It holds just the records that the player may read one by one."""
    if (page := world.call(person, "GET", f"{ME}/records?limit=3")).status == 200:
        for record in page["records"]:
            alone = world.read(f"/v1/games/{record['game_id']}/record", person)
            if alone.status == 401 or alone.code == "player_banned":  # staff acted meanwhile
                return
            assert alone.status == 200, alone
            assert alone["moves"] == record["moves"]


@action(3)
def emote(world, person):
    if game := _own_game(world, person, world.dice.choice(["waiting", "playing", "finished"])):
        world.call(person, "POST", f"/v1/games/{game['id']}/emotes", {"emote": "hello"})


@action(7)
def resign(world, person):
    if game := _own_game(world, person, "playing"):
        world.games[game["id"]].opened_by.add(person.id)
        world.call(person, "POST", f"/v1/games/{game['id']}/moves", {"type": "resign"})


@action(4)
def rematch(world, person):
    if game := _own_game(world, person, "finished"):
        others = [world.people.get(seat["player_id"]) for seat in game["players"]]
        others = [each for each in others if each and each is not person and world.chance(0.7)]
        for each in (person, *others):
            reply = world.call(each, "POST", f"/v1/games/{game['id']}/rematch")
            if reply.status == 200 and reply["game"]["status"] == "playing":
                world.games[_game_id(reply)].opened_by.add(each.id)


@action(1)
def abort(world, person):
    if game := _own_game(world, person, "playing"):
        world.call(BACKEND, "POST", f"/v1/games/{game['id']}/abort")


@action(2)
def make_a_tournament(world, person):
    ends_at = world.service.in_seconds(world.dice.choice([120, 3600]))
    contest = {"format": "same_deals", "hands": 1, "bot": "easy", "ends_at": ends_at}
    contest["rules"] = {"max_turns": 10}  # so that it can be played out
    paired = {"format": world.dice.choice(["swiss", "knockout"]), "rated": world.chance(0.5)}
    maker, terms = world.dice.choice([STAFF, BACKEND, person]), world.dice.choice([contest, paired])
    body = {"name": "Cup", **terms}
    reply = world.call(maker, "POST", "/v1/tournaments", body, same=lambda r: r["id"])
    if reply.status == 201:
        world.tournaments[reply["id"]] = maker
        for each in world.living():
            if world.chance(0.5):
                _enter(world, each, f"/v1/tournaments/{reply['id']}")


@action(3)
def enter(world, person):
    _enter(world, person, _tournament(world))


def _enter(world, person, path):
    reply = world.call(person, "POST", f"{path}/entries")
    if reply.status == 200 and (view := reply["game"]) and "daily" not in path:
        game = world.games[view["id"]]
        while view["legal_moves"] and world.chance(0.97):
            game.moves["sent"] += 1
            moved = world.call(person, "POST", f"/v1/games/{view['id']}/moves", choose_move(view))
            if moved.status != 200:
                return
            view, game.moves["accepted"] = moved["game"], game.moves["accepted"] + 1


@action(1)
def withdraw(world, person):
    world.call(person, "DELETE", f"{_tournament(world)}/entries/me")


@action(3)
def start_or_cancel_a_tournament(world, _):
    path = _tournament(world)
    maker = world.tournaments.get(id := path.rpartition("/")[2], STAFF)
    if world.chance(0.85):
        world.call(maker, "POST", f"{path}/start")
    elif isinstance(maker, Person):
        world.call(maker, "DELETE", path)
    else:
        _audited(world, ("cancel_tournament", id), id, maker, "DELETE", path)


def _audited(world, entry, subject, *request, **options):
    """A repeat that comes after another's change to the same subject is a change of its own."""
    least, most = world.audited.get(entry, (0, 0))
    world.audited[entry], under_way = (least, most + 1), world.staff_requests[subject]
    under_way.append(entry)
    if len(under_way) > 1:
        world.audited |= {each: (world.audited[each][0], inf) for each in under_way}
    try:
        reply = world.call(*request, **options)
    finally:
        under_way.remove(entry)
    if reply.status < 300:
        world.audited[entry] = 1, world.audited[entry][1]
    return reply


@action(4)
def sanction(world, person):
    until = world.dice.choice(
        [world.service.in_seconds(300), world.service.in_seconds(9000), "forever"]
    )
    name, change = world.dice.choice(
        [
            ("ban", {"banned_until": until}),
            ("rename", {"name": world.unique("Name")}),
            ("unrank", {"unranked": True}),
            ("rank", {"unranked": False}),
        ]
    )
    person.traces += [change["name"]] if name == "rename" else []
    body, [field] = change | {"reason": (reason := world.unique("Ticket"))}, change
    person.sanctions[field] = None
    reply = _audited(
        world, (name, reason), person.id, STAFF, "PATCH", f"/v1/admin/players/{person.id}", body
    )
    if reply.status == 200 and not world.is_crowded:
        person.sanctions[field] = change[field]


@action(2)
def lift_a_ban(world, _):
    if banned := [each for each in world.people.values() if "banned_until" in each.sanctions]:
        person, reason = world.dice.choice(banned), world.unique("Ticket")
        del person.sanctions["banned_until"]
        path = f"/v1/admin/players/{person.id}/ban?reason={reason}"
        _audited(world, ("lift_ban", reason), person.id, STAFF, "DELETE", path)


@action(5)
def void(world, _):
    ended = [id for id, game in world.games.items() if game.view and game.view["end_reason"]]
    if choices := (ended[-2:] if world.chance(0.3) else list(world.results)):
        id, body = world.dice.choice(choices), {"reason": "Rigged"}
        reply = _audited(world, ("void", id), id, STAFF, "POST", f"/v1/admin/games/{id}/void", body)
        world.games[id].is_voided |= reply.status == 200


@action(1)
def start_a_season(world, _):
    entry, body = ("start_season", name := world.unique("Season")), {"name": name}
    _audited(world, entry, name, STAFF, "POST", "/v1/seasons", body, same=lambda r: r["id"])
