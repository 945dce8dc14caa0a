import shutil
import time
from concurrent.futures import ThreadPoolExecutor

from tests.harness.client import Client, Table
from tests.harness.processes import ROOT, Process, Service, eventually, free_port


def test_stream_poll_and_rate_limit_through_the_documented_configuration(own_redis):
    port, nginx = free_port(), Process()
    with Service(own_redis.url, GIN_TRUSTED_PROXIES=1, GIN_RATE_LIMIT="2/hour") as service:
        site = (
            (ROOT / "deploy/nginx.conf")
            .read_text()
            .replace("gin:8000", f"127.0.0.1:{service.port}")
        )
        site = site.replace("listen 8000", f"listen 127.0.0.1:{port}")
        site = site.replace("gin_addresses 4000", "gin_addresses 3")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (nginx.folder / "nginx.conf").write_text(
            f"daemon off; pid pid; events {{}} http {{ access_log /dev/stderr; {scratch}\n{site} }}"
        )
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        nginx.command = [program, "-p", nginx.folder, "-c", "nginx.conf", "-e", "stderr"]
        with nginx, ThreadPoolExecutor() as pool:
            # A proxy that held replies back would show here as a time-out.
            client = Client(f"http://127.0.0.1:{port}", timeout=10)
            eventually(lambda: client.get("/readyz").status == 200)
            table = client.table(first_dealer=1, rules={"max_hands": 1})
            assert Client(client.url, checked=False).get("/metrics").status == 404
            with table.stream(1) as stream:
                heard = [next(stream)]
                poll = pool.submit(table.get, "/events?after=1&wait=60")
                time.sleep(0.3)
                table.move(0, "pass")
                heard.append(next(stream))
                assert poll.result()["events"] == heard[1:]
                table.play()
                assert heard + list(stream) == table.events(1)

            assert table.id not in nginx.output()

            forged = [
                {"X-Forwarded-For": f"192.0.2.{n}", "X-Forwarded-Prefix": "/x"} for n in (1, 2)
            ]
            created, refused = (client.post("/v1/games", headers=headers) for headers in forged)
            assert (created.status, refused.status) == (201, 429)
            assert created.headers["Location"].startswith("/v1/games/")

            waiting = Table(client, created["game"]["id"], [])
            with waiting.stream(), waiting.stream(), waiting.stream():
                refused = Client(client.url, checked=False).get("/healthz")
                assert (refused.code, refused.headers["Retry-After"]) == ("rate_limited", "5")
