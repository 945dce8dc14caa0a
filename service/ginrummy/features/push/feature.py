"""The routes, and what this feature declares."""

import re

from flask import request

from ginrummy.features.feature import Feature, PersonalData
from ginrummy.features.players.profiles import find_player
from ginrummy.features.push.devices import KEYS
from ginrummy.features.push.pushes import LONGEST_LIFE_MS, Pushes, outbox_of
from ginrummy.platform import metrics
from ginrummy.platform.http.gate import account_holder, calling_player
from ginrummy.platform.http.problems import invalid_field
from ginrummy.platform.http.requests.language import language
from ginrummy.platform.http.routes import Routes

_DEVICE = "/players/me/devices/<token>"
routes = Routes[Pushes]("push", "The phones that get a player's notices as pushes.")


@routes.operation("PUT", _DEVICE, needs="player")
@routes.errors("invalid_request", "player_not_found", "not_allowed")
@routes.reply(204, description="The device is yours.")
def add_device(pushes: Pushes, token: str) -> None:
    """Register a device for pushes

    Send the FCM registration token at each launch. You keep your latest 10, and a token belongs to
    the last player who sent it. If your profile has no `language`, `Accept-Language` sets it.
    """
    if not re.fullmatch(r"[\w:.-]{1,1024}", token, re.ASCII):
        raise invalid_field("token", "not_a_device_token")
    app, player = find_player(pushes.players, account_holder().id)
    pushes.devices.add(app, player, token)
    if pushes.players.find(player.id) is None:  # erased in the meantime
        pushes.devices.erase(app, player.id)
    elif "Accept-Language" in request.headers:
        pushes.players.set_once(player.id, "language", language())


@routes.operation("DELETE", _DEVICE, needs="player")
@routes.reply(204, description="The device gets no pushes for you.")
def remove_device(pushes: Pushes, token: str) -> None:
    """Stop pushes to a device

    Send it when the user signs out on this phone.
    """
    pushes.devices.remove(calling_player().app, calling_player().id, token)


def push_feature(pushes: Pushes) -> Feature:
    service, senders = pushes.service, []
    for app in service.settings.apps:
        if app.fcm:
            from ginrummy.features.push.fcm import FcmCourier  # it needs the push extra
            from ginrummy.features.webhooks.sender import Sender

            outbox, courier = outbox_of(app.stored_as), FcmCourier(app.fcm, pushes)
            senders.append(Sender(service, outbox, courier, metrics.PUSHES, LONGEST_LIFE_MS))
    return Feature(
        routes=[routes.bind(pushes)],
        notice_readers={"push": pushes.follow_notice} if senders else {},
        personal_data=[PersonalData("devices", KEYS, pushes.devices.export, pushes.devices.erase)],
        other_keys=outbox_of("[^:]+"),
        web_jobs=senders,
    )
