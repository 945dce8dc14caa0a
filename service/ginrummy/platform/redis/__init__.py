"""Redis plumbing that knows no game. Nothing is imported here: see `ginrummy.server.master`."""
