"""gunicorn's own messages, as JSON like the rest."""

import logging.config
from typing import Any

from gunicorn import glogging

from ginrummy.platform import logs


class Logger(glogging.Logger):
    def setup(self, cfg: Any) -> None:
        logging.config.dictConfig(logs.CONFIG)
        logging.captureWarnings(capture=True)

    def access(self, resp: Any, req: Any, environ: Any, request_time: Any) -> None:
        """The application writes the access log."""
