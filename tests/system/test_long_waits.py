"""What only real time can show: heartbeats, and presence in a quick-match queue."""

from tests.harness.client import Table


def test_a_stream_beats_and_keeps_its_player_in_the_queue_while_silence_does_not(client):
    def ask(target_score):
        reply = client.post("/v1/matchmaking", {"rules": {"target_score": target_score}})
        return Table(client, reply["game"]["id"], [reply.json])

    streaming, silent = ask(901), ask(902)
    with streaming.stream(0) as stream:
        comments = (line for line in stream.response if line.startswith(b":"))
        assert [next(comments) for _ in range(3)] == [b": connected\n"] + [b": waiting\n"] * 2
        assert ask(901).id == streaming.id
        assert ask(902).id != silent.id
