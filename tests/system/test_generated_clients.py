"""Clients from the usual generators: made from the spec, type-checked, and used for a game."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.harness.processes import ROOT

SPEC, EXAMPLES = ROOT / "openapi/openapi.json", ROOT / "examples/generated"
PATH = f"{Path(sys.executable).parent}:{ROOT}/node_modules/.bin:{os.environ['PATH']}"


def run(folder, *command):
    env = os.environ | {"PATH": PATH}
    result = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_typescript(service, tmp_path):
    shutil.copy(EXAMPLES / "play.mts", tmp_path)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    run(tmp_path, "openapi-typescript", SPEC, "--default-non-nullable=false", "-o", "gin.d.ts")
    vague = re.findall(r".*\b(?:unknown|any)[;\[ ].*", (tmp_path / "gin.d.ts").read_text())
    assert [line for line in vague if "[name: string]" not in line and "*" not in line] == []
    run(tmp_path, "tsc", "--strict", "--module", "nodenext", "--target", "es2022", "play.mts")
    assert "wins" in run(tmp_path, "node", "play.mjs", service.url)


def test_python(service, tmp_path):
    shutil.copy(EXAMPLES / "play.py", tmp_path)
    options = ["--meta", "none", "--output-path", "gin_client", "--fail-on-warning"]
    run(tmp_path, "openapi-python-client", "generate", "--path", SPEC, *options)
    for model in tmp_path.glob("gin_client/models/*.py"):
        attributes = model.read_text().partition("Attributes:")[2].partition('"""')[0]
        assert not re.search(r"\([^)]*\bAny\b", attributes), model.name
    run(tmp_path, "mypy", "--strict", "--follow-imports=silent", "play.py")
    # The rest of the package is the generator's boilerplate, which the spec does not shape.
    run(tmp_path, "mypy", "--follow-imports=silent", "gin_client/api", "gin_client/models")
    assert "wins" in run(tmp_path, "python", "play.py", service.url)
