"""An app that is ready for the stores: three providers, a word list, pushes and notices."""

from contextlib import ExitStack

from tests.harness.client import Client
from tests.harness.fcm import Fcm
from tests.harness.in_process import InProcess
from tests.harness.people import SECRET, Provider, Receiver, guest

CLAIMS = {
    "apple": {"iss": "https://appleid.apple.com", "aud": "example.gin"},
    "google": {"iss": "https://accounts.google.com", "aud": "android"},
    "firebase": {"iss": "https://securetoken.google.com/gin-test", "aud": "gin-test"},
}


class Studio(ExitStack):
    def __init__(self, store, folder, serve=InProcess):
        super().__init__()
        self.store, self.fcm = store, self.enter_context(Fcm())
        self.receiver = self.enter_context(Receiver())
        self.providers = {name: self.enter_context(Provider(name)) for name in CLAIMS}
        for provider in self.providers.values():
            provider.add_key("key", "RS256")
        self.fcm.write_credentials(folder / "firebase.json")
        (folder / "words.txt").write_text("# Mild ones.\nturd\n")
        apple, google, firebase = (each.url for each in self.providers.values())
        (folder / "apps.toml").write_text(f"""
            [apps.shop]
            keys = ["key"]
            guests = true
            banned_words = "words.txt"
            webhook_url = "{self.receiver.url}"
            webhook_secrets = ["{SECRET}"]
            webhook_notices = true
            fcm_credentials = "firebase.json"
            fcm_url = "{self.fcm.url}"
            [apps.shop.providers.apple]
            jwks_url = "{apple}"
            issuer = "https://appleid.apple.com"
            audience = ["example.gin", "example.gin.web"]
            [apps.shop.providers.google]
            jwks_url = "{google}"
            issuer = ["https://accounts.google.com", "accounts.google.com"]
            audience = ["android", "ios"]
            [apps.shop.providers.firebase]
            jwks_url = "{firebase}"
            issuer = "{CLAIMS["firebase"]["iss"]}"
            audience = "gin-test"
        """)
        self.service = self.enter_context(serve(store, GIN_APPS=folder / "apps.toml"))
        self.nobody = Client(self.service.url)
        self.backend = Client(self.service.url, {"X-API-Key": "key"})

    def guest(self, name="Guest"):
        return guest(self.nobody, name)

    def id_token(self, provider, subject, **claims):
        return self.providers[provider].token(subject, "key", **CLAIMS[provider] | claims)

    def sign_in(self, provider, subject, via=None, **claims):
        body = {"id_token": self.id_token(provider, subject, **claims)}
        return (via or self.nobody).post("/v1/players", body)
