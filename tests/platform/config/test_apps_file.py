import json

import pytest

from tests.harness.processes import run_command


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (None, "cannot be read"),
        ("[apps.shop\n", "line 1"),
        ("", "needs an [apps.NAME]"),
        ('keys = ["hush"]', "'keys' outside"),
        ('[apps.shop]\nkeys = "hush"', "apps.shop.keys: must be a list"),
        ('[apps.shop]\nguests = "yes"', "apps.shop.guests"),
        ('[apps.shop]\nkey = ["hush"]', "apps.shop.key: is not one of"),
        (
            '[apps.a]\nkeys = ["hush"]\n[apps.b]\nkeys = ["hush"]',
            "apps.b.keys: has a key of apps.a",
        ),
        ('[apps.shop]\njwks_url = "https://id.example"', "apps.shop.issuer: is missing"),
        ('[apps.shop]\nwebhook_url = "ftp://hush"', "apps.shop.webhook_url"),
        ('[apps.shop]\nwebhook_secrets = ["hush"]', "apps.shop.webhook_secrets"),
        (
            '[apps.shop.providers.apple]\nissuer = "x"',
            "apps.shop.providers.apple.jwks_url: is missing",
        ),
        ("[apps.shop.providers.apple]\naudience = []", "apps.shop.providers.apple.audience"),
        ("[apps.shop]\nwebhook_notices = true", "apps.shop.webhook_notices: needs"),
        ('[apps.shop]\nbanned_words = "none.txt"', "apps.shop.banned_words: cannot be read"),
        ('[apps.shop]\nbanned_words = "latin.txt"', "UTF-8 at line 2"),
        ('[apps.shop]\nbanned_words = "key.json"', "one word on each line: see line 1"),
        ('[apps.shop]\nfcm_credentials = "apps.toml"', "fcm_credentials: is not a service account"),
        ('[apps.shop]\nfcm_credentials = "key.json"', "fcm_credentials: has a private_key"),
    ],
    ids=range(19),
)
def test_a_bad_file_stops_the_start_with_one_line_that_names_the_place(tmp_path, text, place):
    (tmp_path / "latin.txt").write_bytes("one\ncabrón".encode("latin-1"))
    fields = "project_id", "client_email", "private_key", "token_uri"
    (tmp_path / "key.json").write_text(json.dumps(dict.fromkeys(fields, "hush")))
    if text is not None:
        (tmp_path / "apps.toml").write_text(text)
    [line] = run_command("serve", PORT=0, GIN_APPS=tmp_path / "apps.toml").stderr.splitlines()
    assert ("GIN_APPS" in line, place in line, "hush" in line) == (True, True, False)
