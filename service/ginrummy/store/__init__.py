"""Everything that lives in Redis. Nothing is imported here: see `ginrummy.server.master`."""
