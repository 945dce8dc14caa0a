"""Earlier releases, taken from git, to run beside this code or before it."""

import subprocess
import sys

from tests.harness.processes import ROOT, Service

FIRST, SECOND, PREVIOUS = RELEASES = "bd4b57c", "cfe405d", "aaad97b"


def released_service(folder, redis_url, commit=PREVIOUS, **settings):
    archive = subprocess.check_output(["git", "archive", commit, "service"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    program = [sys.executable, "-m", "ginrummy"]
    return Service(redis_url, program, PYTHONPATH=folder / "service", **settings)
