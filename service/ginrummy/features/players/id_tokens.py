"""Checking an ID token against the keys that its provider publishes."""

from typing import Any, NoReturn

import jwt

from ginrummy.features.players.accounts import Subject
from ginrummy.features.players.provider_keys import ProviderKeys
from ginrummy.messages import Message
from ginrummy.platform.config.apps import AppSettings
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.times import Now

RSA = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512")
ALGORITHMS = (*RSA, "ES256", "ES384", "ES512", "EdDSA")
CLOCK_SKEW_SECONDS = 5
_CAUSES: dict[type[Exception], str] = {
    jwt.ExpiredSignatureError: "expired",
    jwt.ImmatureSignatureError: "not_yet_valid",
    jwt.InvalidAudienceError: "wrong_audience",
    jwt.InvalidIssuerError: "wrong_issuer",
    jwt.InvalidSignatureError: "wrong_signature",
    jwt.MissingRequiredClaimError: "missing_claim",
}


def _refuse(cause: str) -> NoReturn:
    raise Refused("invalid_id_token", Message(f"id_token.{cause}", cause=cause))


class IdTokens:
    def __init__(self, app: AppSettings, now: Now) -> None:
        self._providers = app.providers
        self._keys = {
            name: ProviderKeys(f"app {app.name}'s provider {name}", provider.jwks_url, now)
            for name, provider in app.providers.items()
        }

    def subject_of(self, token: str) -> Subject:
        try:
            header = jwt.get_unverified_header(token)
            name = self._provider_for(jwt.decode(token, options={"verify_signature": False}))
        except jwt.PyJWTError:
            _refuse("malformed")
        if (algorithm := header.get("alg")) not in ALGORITHMS:
            _refuse("unsigned" if str(algorithm).lower() == "none" else "wrong_algorithm")
        jwk = self._keys[name].key(header.get("kid")) or _refuse("unknown_key")
        is_any_rsa = jwk.get("kty") == "RSA" and "alg" not in jwk and algorithm in RSA
        try:
            key = jwt.PyJWK(jwk, algorithm if is_any_rsa else None)
            if key.algorithm_name != algorithm:
                _refuse("wrong_algorithm")
            claims = jwt.decode(
                token,
                key,
                [key.algorithm_name],
                {"require": ["exp", "sub"], "verify_iat": False},
                audience=self._providers[name].audiences,
                issuer=list(self._providers[name].issuers),
                leeway=CLOCK_SKEW_SECONDS,
            )
        except jwt.PyJWTError as error:
            _refuse(_CAUSES.get(type(error), "malformed"))
        subject, firebase = str(claims["sub"]), claims.get("firebase")
        if not (1 <= len(subject) <= 255 and subject.isprintable()):
            _refuse("malformed")
        way = firebase.get("sign_in_provider") if isinstance(firebase, dict) else None
        is_anonymous = way == "anonymous" or claims.get("is_anonymous") is True  # as Supabase says
        return Subject(name, subject, is_anonymous)

    def _provider_for(self, claims: dict[str, Any]) -> str:
        """The token's own claims choose the provider, whose keys then check them."""
        audiences = claims["aud"] if isinstance(claims.get("aud"), list) else [claims.get("aud")]
        able = [name for name, each in self._providers.items() if claims.get("iss") in each.issuers]
        if not able:
            _refuse("wrong_issuer" if "iss" in claims else "missing_claim")
        return max(able, key=lambda n: any(a in self._providers[n].audiences for a in audiences))
