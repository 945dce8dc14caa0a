"""Sending a push through FCM's HTTP v1 API, which reaches iOS too."""

import logging
from urllib.parse import quote

import gevent
import msgspec
from gevent.lock import Semaphore
from google.auth.exceptions import GoogleAuthError
from google.auth.transport.urllib3 import Request
from google.oauth2.service_account import Credentials
from msgspec import Struct

from ginrummy.features.push.pushes import Push, Pushes
from ginrummy.features.webhooks.outbox import OutboxEntry
from ginrummy.features.webhooks.posting import TIMEOUT_SECONDS, Answer, post
from ginrummy.platform.config.apps import Fcm
from ginrummy.platform.outbound import pool_for

_SCOPE = "https://www.googleapis.com/auth/firebase.messaging"

log = logging.getLogger(__name__)


class _Detail(Struct, rename="camel"):
    error_code: str = ""


class _Error(Struct):
    details: list[_Detail] = []


class FcmCourier:
    def __init__(self, fcm: Fcm, pushes: Pushes) -> None:
        self.url = (
            f"{fcm.url.rstrip('/')}/v1/projects/{quote(fcm.account.project_id)}/messages:send"
        )
        self._pushes, self._http, self._signing_in = pushes, pool_for(fcm.url, 32), Semaphore()
        account = msgspec.to_builtins(fcm.account)
        self._credentials = Credentials.from_service_account_info(account, scopes=[_SCOPE])
        self._token_request = Request(pool_for(fcm.account.token_uri))

    def deliver(self, entry: OutboxEntry) -> Answer:
        try:
            with gevent.Timeout(TIMEOUT_SECONDS, TimeoutError), self._signing_in:
                if not self._credentials.valid:
                    self._credentials.refresh(self._token_request)
        except (GoogleAuthError, OSError) as error:
            return Answer("failed", f"no access token: {error!s:.200}")
        if (push := self._pushes.finish(entry)) is None:
            return Answer("withdrawn")
        headers = {
            "authorization": f"Bearer {self._credentials.token}",
            "content-type": "application/json",
        }
        status, body, answer = post(self._http, self.url, _message_of(push), headers)
        causes = _causes_in(body) if status >= 400 else set()
        if "UNREGISTERED" in causes:
            self._pushes.devices.remove(push.app, push.player_id, push.token)
            return Answer("withdrawn")
        if status == 400 or causes & {"SENDER_ID_MISMATCH", "THIRD_PARTY_AUTH_ERROR"}:
            # Trying again cannot help. The fault may be ours or the settings', so the token stays.
            log.warning("FCM refused a push: %s %s.", status, " ".join(sorted(causes)))
            return Answer("dropped")
        if status == 401:
            self._credentials.token = None
        return answer


def _message_of(push: Push) -> bytes:
    message = {
        "token": push.token,
        "notification": {"body": push.text},
        "data": push.data,
        "android": {
            "priority": "high",
            "collapse_key": push.replaces,
            "notification": {"tag": push.replaces},
        },
        "apns": {"headers": {"apns-collapse-id": push.replaces}},
    }
    return msgspec.json.encode({"message": message})


def _causes_in(body: bytes) -> set[str]:
    try:
        error = msgspec.json.decode(body, type=dict[str, _Error]).get("error", _Error())
    except msgspec.DecodeError:
        return set()
    return {detail.error_code for detail in error.details if detail.error_code}
