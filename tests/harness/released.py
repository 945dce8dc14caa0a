"""The first release, taken from git, to run beside this code."""

import subprocess
import sys

from tests.harness.processes import ROOT, Service

COMMIT = "bd4b57c"


def released_service(folder, redis_url, **settings):
    archive = subprocess.check_output(["git", "archive", COMMIT, "service"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    program = [sys.executable, "-m", "ginrummy"]
    return Service(redis_url, program, PYTHONPATH=folder / "service", **settings)
