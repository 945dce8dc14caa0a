import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness.client import Client
from tests.harness.processes import Service


@pytest.mark.parametrize("target", ["any game", "a live game"])
def test_schemathesis_finds_nothing(own_redis, tmp_path, target):
    with Service(own_redis.url, GIN_API_KEYS="key") as service:
        config = Path(__file__).with_name("schemathesis.toml").read_text()
        options = ["-H", "X-API-Key: key"]
        if target == "a live game":
            table = Client(service.url, {"X-API-Key": "key"}).table(players=[{}, {"bot": "easy"}])
            config += f'\n[parameters]\n"path.game_id" = "{table.id}"\n'
            options += ["-H", f"Authorization: Bearer {table.tokens[0]}"]
            options += ["--exclude-method", "DELETE", "--phases", "examples,coverage,fuzzing"]
            options += ["--include-path-regex", "game_id"]
            options += ["--exclude-path-regex", "/(abort|token)$"]  # they would end the seat
        (tmp_path / "schemathesis.toml").write_text(config)
        shutil.copy(Path(__file__).with_name("schemathesis_hooks.py"), tmp_path)
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{service.url}/openapi.json",
        ]
        result = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
        print(result.stdout[-12000:], result.stderr)
        assert result.returncode == 0
        assert '"level":"error"' not in service.output()
