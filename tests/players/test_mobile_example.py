import re
import subprocess
import sys

from tests.harness.people import SECRET, Provider
from tests.harness.processes import ROOT, SmallService, free_port


def test_the_example_goes_from_first_launch_to_a_push(own_store, tmp_path):
    port, apps = free_port(), tmp_path / "apps.toml"
    with Provider() as provider:
        provider.add_key("key", "ES256")
        apps.write_text(
            f'[apps.shop]\nkeys = ["secret"]\nguests = true\n{provider.settings()}'
            f'webhook_url = "http://127.0.0.1:{port}"\nwebhook_secrets = ["{SECRET}"]\n'
        )
        with SmallService(own_store.url, GIN_APPS=apps) as service:
            arguments = [service.url, "shop", provider.token("user-7", "key"), str(port), SECRET]
            command = [sys.executable, ROOT / "examples/mobile_app.py", *arguments]
            output = subprocess.check_output(command, text=True, timeout=60)
    assert re.fullmatch(r"Push to user-7: it is your turn.\nNorth holds (\w\w ?){10}.\n", output)
