"""python -m benchmarks [SECTION ...]"""

import importlib
import os
import platform
import sys

from benchmarks.rig import OTHER_CORES

SECTIONS = ("solver", "throughput", "bots", "growth", "streams")

if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    os.sched_setaffinity(0, OTHER_CORES)
    for name in sys.argv[1:] or SECTIONS:
        importlib.import_module(f"benchmarks.{name}").run()
