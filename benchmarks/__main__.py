"""python -m benchmarks [SECTION ...]"""

import importlib
import os
import platform
import sys

from benchmarks.rig import OTHER_CORES, SERVER_CORE

SECTIONS = (
    "solver",
    "throughput",
    "isolation",
    "lists",
    "pairing",
    "archive",
    "bots",
    "thinking",
    "growth",
    "streams",
    "crowds",
    "fairness",
    "floods",
    "replicas",
    "migration",
)
ON_ALL_CORES = ("strength", "judgement", "losses", "match_point", "chances", "fairness", "crowds")

if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in sys.argv[1:] or SECTIONS:
        os.sched_setaffinity(0, SERVER_CORE + OTHER_CORES if name in ON_ALL_CORES else OTHER_CORES)
        importlib.import_module(f"benchmarks.{name}").run()
