"""Redis's real wake-ups, read when the test says and always in the same order."""

from ginrummy.platform.redis.subscriber import Subscriber


class WakeUps(Subscriber):
    def __init__(self, redis):
        super().__init__(redis)
        self._unconfirmed, self._connections = [], {}

    def _place(self, channels, after=0):
        self._unconfirmed += channels

    def deliver(self):
        """Tell the listeners of all that has been published so far."""
        new, self._unconfirmed = self._unconfirmed, []
        for channel in new:
            connection = self._connection_for(channel if "{" in channel else "gin")
            if self._redis.is_cluster and "{" in channel:
                connection.send_command("SSUBSCRIBE", channel)
        for connection in self._connections.values():
            connection.send_command("PING")  # its answer comes after every earlier message
            while (reply := connection.read_response())[0] != b"pong":
                if reply[0].endswith(b"message"):
                    self._tell(reply[-2].decode(), reply[-1])
        for channel in new:
            self._tell(channel, None)

    def close(self):
        for connection in self._connections.values():
            connection.disconnect()

    def _connection_for(self, channel):
        if (pool := self._redis.server_of(channel)) not in self._connections:
            self._connections[pool] = pool.get_connection()
            self._connections[pool].send_command("PSUBSCRIBE", "gin:*")
        return self._connections[pool]
