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
    ],
    ids=range(11),
)
def test_a_bad_file_stops_the_start_with_one_line_that_names_the_place(tmp_path, text, place):
    if text is not None:
        (tmp_path / "apps.toml").write_text(text)
    [line] = run_command("serve", PORT=0, GIN_APPS=tmp_path / "apps.toml").stderr.splitlines()
    assert ("GIN_APPS" in line, place in line, "hush" in line) == (True, True, False)
