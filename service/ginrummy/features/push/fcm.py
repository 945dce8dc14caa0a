"""Sending a push through FCM's HTTP v1 API, which reaches iOS too."""

import logging
import random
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
from ginrummy.platform.times import SECOND

_SCOPE = "https://www.googleapis.com/auth/firebase.messaging"
# The waits before a retry that FCM asks for. The second is for a 429 that names none.
SHORTEST_WAIT_SECONDS, OVER_QUOTA_SECONDS = 10, 60

log = logging.getLogger(__name__)


class _Detail(Struct, rename="camel"):
    error_code: str = ""


class _Error(Struct):
    status: str = ""
    message: str = ""
    details: list[_Detail] = []


class FcmCourier:
    def __init__(self, fcm: Fcm, pushes: Pushes) -> None:
        project = quote(fcm.account.project_id)
        self.url = f"{fcm.url.rstrip('/')}/v1/projects/{project}/messages:send"
        self._pushes, self._http, self._signing_in = pushes, pool_for(fcm.url, 32), Semaphore()
        account = msgspec.to_builtins(fcm.account)
        self._credentials = Credentials.from_service_account_info(account, scopes=[_SCOPE])
        self._token_request = Request(pool_for(fcm.account.token_uri))

    def deliver(self, entry: OutboxEntry) -> Answer:
        try:
            with gevent.Timeout(TIMEOUT_SECONDS, TimeoutError), self._signing_in:
                if not self._credentials.valid:
                    self._credentials.refresh(self._token_request)
        except (GoogleAuthError, OSError) as failure:
            return Answer("failed", f"no access token: {failure!s:.200}", SHORTEST_WAIT_SECONDS)
        if (push := self._pushes.finish(entry)) is None:
            return Answer("withdrawn")
        if wait := self._pushes.ms_until_allowed(push):
            return Answer("postponed", retry_after_seconds=wait / SECOND)
        bearer = f"Bearer {self._credentials.token}"
        headers = {"authorization": bearer, "content-type": "application/json"}
        message = _message_of(push, self._pushes.service.now())
        status, body, answer = post(self._http, self.url, message, headers)
        if answer.outcome == "delivered":
            return answer
        error = _error_in(body)
        causes = [detail.error_code for detail in error.details if detail.error_code]
        if "UNREGISTERED" in causes:
            self._pushes.devices.remove(push.app, push.player_id, push.token)
            return Answer("withdrawn")
        if status == 401 and "THIRD_PARTY_AUTH_ERROR" not in causes:
            self._credentials.token = None
        elif status in (400, 401, 403, 404):
            # Trying again cannot help. The fault may be ours or the settings', so the token stays.
            reason = f"{' '.join(causes) or error.status} {error.message.replace(push.token, '…')}"
            log.warning("FCM refused a push: %s %.300s", status, reason)
            return Answer("dropped")
        asked = answer.retry_after_seconds or OVER_QUOTA_SECONDS * (status == 429)
        seconds = max(asked, SHORTEST_WAIT_SECONDS) * random.uniform(1, 1.2)
        return answer._replace(retry_after_seconds=seconds)


def _message_of(push: Push, now: int) -> bytes:
    """Android ignores `collapse_key` in a notification. Its `tag` replaces the earlier one."""
    expiry = {"apns-expiration": str(push.expires_at // SECOND)}
    message = {
        "token": push.token,
        "notification": {"body": push.text},
        "data": push.data,
        "android": {
            "priority": "high",
            "ttl": f"{max(push.expires_at - now, 0) // SECOND}s",
            "notification": {"tag": push.replaces, "sound": "default"},
        },
        "apns": {
            "headers": {"apns-collapse-id": push.replaces, **expiry},
            "payload": {"aps": {"sound": "default"}},
        },
    }
    return msgspec.json.encode({"message": message})


def _error_in(body: bytes) -> _Error:
    try:
        return msgspec.json.decode(body, type=dict[str, _Error]).get("error", _Error())
    except msgspec.DecodeError:
        return _Error()
