import re
import subprocess
import sys

from ginrummy.platform.config.apps import read_apps
from tests.harness.processes import ROOT, SmallService, eventually, with_store
from tests.harness.studio import Studio


def test_the_manuals_settings_load(studio, tmp_path):
    [settings] = re.findall("```toml\n(.*?)```", (ROOT / "docs/mobile.md").read_text(), re.S)
    (tmp_path / "apps.toml").write_text(settings)
    (tmp_path / "words.txt").write_text("turd")
    studio.fcm.write_credentials(tmp_path / "firebase.json")
    [app] = read_apps(str(tmp_path / "apps.toml"))
    assert list(app.providers) == ["apple", "google", "firebase"]


def test_the_example_goes_from_first_launch_to_a_push(own_redis, tmp_path):
    with Studio(own_redis, tmp_path, with_store(SmallService)) as studio:
        arguments = [studio.service.url, "shop", studio.id_token("apple", "user-7"), "phone"]
        command = [sys.executable, ROOT / "examples/mobile_app.py", *arguments]
        output = subprocess.check_output(command, text=True, timeout=60)
        assert re.fullmatch(r"North holds (\w\w ?){10}.\n", output)
        [push] = eventually(lambda: studio.fcm.pushes("phone", "challenged"))
        assert push["notification"]["body"] == "South challenges you to a game."
