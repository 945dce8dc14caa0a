"""The floor: a bare Flask route that reads one value, and writes it back with one script."""

import os

import redis
from flask import Flask, Response

app = Flask(__name__)
store = redis.Redis(connection_pool=redis.BlockingConnectionPool.from_url(os.environ["REDIS_URL"]))
write = store.register_script("redis.call('SET', KEYS[1], ARGV[1]) return 1")


@app.post("/v1/games/<game_id>/moves")
def move(game_id: str) -> Response:
    value = store.get(game_id) or b" " * 1200  # about the size of a stored game
    write([game_id], [value])
    return Response(value, content_type="application/json")
