"""`gin-rummy serve`, handed a clock that runs ahead by the seconds in a file."""

import os
from pathlib import Path

from ginrummy.platform.config import load_settings
from ginrummy.platform.times import system_now
from ginrummy.server import master

if __name__ == "__main__":
    ahead = Path(os.environ["SECONDS_AHEAD_FILE"])

    def now():
        return system_now() + int(float(ahead.read_text()) * 1000)

    master.serve(load_settings({}, os.environ), {}, print, now)
