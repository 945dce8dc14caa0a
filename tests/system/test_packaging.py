"""The ways of installing and deploying, each from outside the checkout."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml
from kubernetes_validate import validate

from ginrummy.platform.config import SETTINGS
from tests.harness.client import Client
from tests.harness.processes import ROOT, Service


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def assert_serves_a_whole_game(service):
    client = Client(service.url)
    assert client.table(players=[{}, {"bot": "expert"}]).play()["status"] == "finished"
    table = client.table(players=[{}, {"bot": "easy"}], rules={"max_hands": 1})
    table.play()
    assert table.get("/review?wait=30", headers={"Accept-Language": "es"})["decisions"]
    for path in (
        "/",
        "/web/table.js",
        "/web/page/home.js",
        "/docs",
        "/docs/swagger-ui-bundle.js",
        "/openapi.json",
    ):
        assert client.get(path).status == 200


def test_a_fresh_clone_with_no_compiler_and_a_missing_locale_runs_with_one_command(tmp_path):
    run("git", "clone", "-q", ROOT, tmp_path)
    poor = {
        "CC": "false",
        "PIP_ONLY_BINARY": ":all:",
        "LANG": "xx_XX.UTF-8",
        "LC_ALL": "xx_XX.UTF-8",
    }
    run("make", "redis", cwd=tmp_path, env=os.environ | poor)
    service = Service(cwd=tmp_path, **poor)
    service.command = ["make", "run"]
    service.is_ready = lambda: Client(service.url).get("/readyz").status == 200
    with service:
        assert_serves_a_whole_game(service)
        example = [".venv/bin/python", "-I", "examples/play_game.py", service.url]
        assert "wins" in run(*example, cwd=tmp_path)


def test_the_source_archive_builds_a_wheel_with_every_file_of_the_package(tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    tracked = run("git", "ls-files", cwd=ROOT / "service").split()
    assert "ginrummy/py.typed" in tracked
    with ZipFile(wheel) as archive:
        assert set(tracked) <= set(archive.namelist())


def test_the_dockerfile_replayed_without_an_engine(tmp_path, own_redis):
    """It installs our wheel, with wheels alone.

    Its paths move under a temporary folder. Steps that need root (apt, useradd) are left out.
    """
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    text = re.sub(r"(?<=[ =\"])/(src|dist|opt|data)\b", rf"{tmp_path}/\1", text)
    steps = [line.split(" ", 1) for line in text.splitlines() if line and not line.startswith("#")]
    env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    folder = tmp_path
    for instruction, rest in steps:
        if instruction == "WORKDIR":
            (folder := Path(rest)).mkdir(exist_ok=True)
        elif instruction == "COPY" and not rest.startswith("--from"):
            *sources, target = rest.split()
            run("cp", "-r", *(ROOT / source for source in sources), target, cwd=folder)
        elif instruction == "ENV":
            env |= dict(pair.split("=") for pair in shlex.split(rest.replace("$PATH", env["PATH"])))
        elif instruction == "RUN" and "apt-get" not in rest:
            run("sh", "-c", rest, cwd=folder, env=os.environ | env)

    last = dict(steps)
    assert last["USER"] not in ("0", "root")
    assert env.pop("GIN_HOST") == "0.0.0.0"
    program = json.loads(last["ENTRYPOINT"])
    assert json.loads(last["CMD"]) == ["serve"]
    assert shutil.which(program[0], path=env["PATH"]).startswith(str(tmp_path))
    health_check = json.loads(last["HEALTHCHECK"].partition("CMD")[2])
    for redis_url in ("", own_redis.url):
        with Service(redis_url, program, tmp_path, **env) as service:
            assert_serves_a_whole_game(service)
            run(*health_check, env=service.env)
            service.stop()
            assert (
                subprocess.run(health_check, env=service.env, capture_output=True).returncode == 1
            )


def test_compose_config():
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    config = run(
        *compose, "config", "--format", "json", cwd=ROOT, env=os.environ | {"REPLICAS": "3"}
    )
    services = json.loads(config)["services"]
    assert set(services) == {"gin", "worker", "proxy", "redis"}
    assert services["gin"]["deploy"]["replicas"] == 3
    assert set(services["gin"]["environment"]) <= {setting.variable for setting in SETTINGS}
    assert "--maxmemory 1gb" in " ".join(services["redis"]["command"])
    assert services["gin"]["volumes"] == services["worker"]["volumes"]
    assert [port["host_ip"] for port in services["proxy"]["ports"]] == ["127.0.0.1"]


def test_kubernetes_runs_this_version_and_never_without_a_key_or_a_redis():
    resources = yaml.safe_load_all((ROOT / "deploy/kubernetes.yaml").read_text())
    pods = [each["spec"]["template"]["spec"] for each in resources if each["kind"] == "Deployment"]
    assert len(pods) == 2
    for [container] in (pod["containers"] for pod in pods):
        assert container["image"] == f"gin-rummy:{version('gin-rummy')}"
        required = {each["name"] for each in container["env"] if "valueFrom" in each}
        assert required == {"REDIS_URL", "GIN_API_KEYS"}


def test_the_kubernetes_manifest_fits_its_schema():
    resources = list(yaml.safe_load_all((ROOT / "deploy/kubernetes.yaml").read_text()))
    for resource in resources:
        validate(resource, "1.33", strict=True)
    resources[0]["spec"]["replica"] = 2
    with pytest.raises(Exception, match="replica"):
        validate(resources[0], "1.33", strict=True)
