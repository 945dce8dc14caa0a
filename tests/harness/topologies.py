"""Redis Sentinel and Redis Cluster on the loopback address, behind TLS and a password."""

import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from itertools import combinations
from pathlib import Path
from urllib.parse import quote

import redis

from tests.harness.processes import RedisServer, eventually, free_port

PASSWORD = "p@ss/word"


def new_certificate(folder):
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1"]
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*request, *names, *files], check=True, capture_output=True)
    return certificate, key


@contextmanager
def locked_out(node, *users):
    """The service's own user still gets in."""
    for user in users:
        node.client.execute_command("ACL", "SETUSER", user, "off")
        node.client.execute_command("CLIENT", "KILL", "USER", user)
    yield
    for user in users:
        node.client.execute_command("ACL", "SETUSER", user, "on")


class Servers(ExitStack):
    def __enter__(self):
        super().__enter__()
        try:
            folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
            self.certificate, self.key = new_certificate(folder)
            self.login = {"password": PASSWORD, "ssl": True, "ssl_ca_certs": str(self.certificate)}
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def server(self, *config, sentinel=False):
        secure = [
            f"tls-cert-file {self.certificate}",
            f"tls-key-file {self.key}",
            f"tls-ca-cert-file {self.certificate}",
            "tls-auth-clients no",
            "tls-replication yes",
            f"requirepass {PASSWORD}",
        ]
        if not sentinel:
            secure += [f"user {name} on >{PASSWORD} ~* &* +@all" for name in ("replica", "watcher")]
            secure += ["masteruser replica", f"masterauth {PASSWORD}", "repl-diskless-sync-delay 0"]
        return self.enter_context(
            RedisServer(*secure, *config, sentinel=sentinel, login=self.login)
        )

    def address(self, scheme, servers, path=""):
        hosts = ",".join(f"127.0.0.1:{server.port}" for server in servers)
        login = f":{quote(PASSWORD, safe='')}"
        return f"{scheme}://{login}@{hosts}{path}?ssl_ca_certs={self.certificate}"

    def primaries(self):
        alive = [node for node in self.nodes if node.family()]
        return [node for node in alive if node.client.info("replication")["role"] == "master"]

    def keys(self, pattern="*"):
        return [key for node in self.primaries() for key in node.keys(pattern)]

    def wait_for_replicas(self):
        def linked():
            states = [node.client.info("replication") for node in self.nodes]
            return sum(s.get("master_link_status") == "up" for s in states) == len(states) // 2

        eventually(linked, 60)


class Single(Servers):
    def start(self):
        self.nodes = [self.server("appendfsync always")]
        self.url, self.client = self.address("rediss", self.nodes), self.nodes[0].client


class Sentinel(Servers):
    def start(self):
        primary = self.server()
        self.nodes = [primary, self.server(f"replicaof 127.0.0.1 {primary.port}")]
        self.wait_for_replicas()
        watching = (
            f"sentinel monitor gin 127.0.0.1 {primary.port} 2",
            "sentinel auth-user gin watcher",
            f"sentinel auth-pass gin {PASSWORD}",
            "sentinel down-after-milliseconds gin 2000",
            "sentinel failover-timeout gin 4000",
        )
        self.sentinels = [self.server(*watching, sentinel=True) for _ in range(3)]
        self.url = self.address("rediss+sentinel", self.sentinels, "/gin")
        self.url += f"&sentinel_password={quote(PASSWORD, safe='')}"
        self.client = primary.client

    def fail_over(self):
        """Ask for a failover, so that the old primary lives on and still takes writes."""
        [old] = self.primaries()
        sentinel = self.sentinels[0]

        def is_replaced():
            known = sentinel.client.sentinel_master("gin")
            # A Sentinel gives up a failover that is slow, and does not try it again by itself.
            if known["port"] == old.port and "failover_in_progress" not in known["flags"]:
                sentinel.client.execute_command("SENTINEL", "FAILOVER", "gin")
            return old not in self.primaries()

        try:
            eventually(is_replaced, 120, 0.2)
        except TimeoutError as error:
            error.add_note(sentinel.output()[-3000:])
            raise
        self.wait_for_replicas()

    @contextmanager
    def primary_killed(self):
        [old] = self.primaries()
        old.kill()
        eventually(self.primaries, 90)
        yield
        old.start()
        self.wait_for_replicas()

    @contextmanager
    def primary_cut_off(self):
        """From its replica and the Sentinels. It still answers the service, as a primary."""
        [old] = self.primaries()
        with locked_out(old, "replica", "watcher"):
            eventually(lambda: len(self.primaries()) == 2, 90)
            yield
        self.wait_for_replicas()


class Cluster(Servers):
    def start(self):
        options = ("cluster-enabled yes", "tls-cluster yes", "cluster-node-timeout 3000")
        options += ("enable-debug-command yes",)
        buses = [free_port() for _ in range(6)]
        self.nodes = [self.server(*options, f"cluster-port {bus}") for bus in buses]
        for index, node in enumerate(self.nodes):
            self.ask(node, "SET-CONFIG-EPOCH", index + 1)
        for index, node in enumerate(self.nodes[:3]):
            self.ask(node, "ADDSLOTSRANGE", index * 16384 // 3, (index + 1) * 16384 // 3 - 1)
        for (node, _), (other, bus) in combinations(zip(self.nodes, buses, strict=True), 2):
            self.ask(node, "MEET", "127.0.0.1", other.port, bus)
        # A replica made while handshakes are still going on can be turned back into a primary.
        for node in self.nodes:
            eventually(lambda node=node: self.ask(node, "NODES").count(b"master") == 6)
            eventually(lambda node=node: b"handshake" not in self.ask(node, "NODES"))
        for primary, replica in zip(self.nodes[:3], self.nodes[3:], strict=True):
            eventually(lambda p=primary, r=replica: self.ask(r, "REPLICATE", self.ask(p, "MYID")))
        self.wait_for_replicas()
        for node in self.nodes:
            eventually(lambda node=node: b"cluster_state:ok" in self.ask(node, "INFO"))
            eventually(lambda node=node: self.ask(node, "NODES").count(b"slave") == 3)
        self.url = self.address("rediss+cluster", self.nodes[:3])
        self.client = redis.RedisCluster("127.0.0.1", self.nodes[0].port, protocol=2, **self.login)

    @staticmethod
    def ask(node, *command):
        return node.client.execute_command("CLUSTER", *command)

    def fail_over(self):
        """By force, so the replica does not first catch up."""
        new = next(node for node in self.nodes if node not in self.primaries())
        self.ask(new, "FAILOVER", "TAKEOVER")
        eventually(lambda: new in (primaries := self.primaries()) and len(primaries) == 3, 60)
        self.wait_for_replicas()

    @contextmanager
    def primary_killed(self):
        old = self.primaries()[0]
        old.kill()
        eventually(lambda: len(self.primaries()) == 3, 60)
        yield
        old.start()
        self.wait_for_replicas()

    @contextmanager
    def primary_cut_off(self):
        """From all other nodes, by no longer trusting their certificate. It answers the service."""
        old = self.primaries()[0]
        with locked_out(old, "replica"):
            old.client.config_set("tls-ca-cert-file", str(new_certificate(old.folder)[0]))
            for other in (node for node in self.nodes if node is not old):
                id = self.ask(other, "MYID")
                old.client.execute_command("DEBUG", "CLUSTERLINK", "KILL", "ALL", id)
            eventually(lambda: len(self.primaries()) == 4, 60)
            yield
            old.client.config_set("tls-ca-cert-file", str(self.certificate))
        self.wait_for_replicas()

    def move_slot_of(self, key):
        """Key by key, as a resharding does, so that requests meet the slot half-moved."""
        slot, primaries = self.client.keyslot(key), self.primaries()
        [source] = [node for node in primaries if self.ask(node, "COUNTKEYSINSLOT", slot)]
        target = next(node for node in primaries if node is not source)
        self.ask(target, "SETSLOT", slot, "IMPORTING", self.ask(source, "MYID"))
        self.ask(source, "SETSLOT", slot, "MIGRATING", self.ask(target, "MYID"))
        while keys := self.ask(source, "GETKEYSINSLOT", slot, 1):
            source.client.migrate("127.0.0.1", target.port, keys, 0, 5000, auth=PASSWORD)
            time.sleep(0.1)
        for node in (target, *primaries):
            self.ask(node, "SETSLOT", slot, "NODE", self.ask(target, "MYID"))


class Local(RedisServer):
    """The service reaches it by a Unix socket, which is a third quicker."""

    def __init__(self):
        super().__init__("unixsocket redis.sock", "appendfsync no")
        self.url = f"unix://{self.folder}/redis.sock"


TOPOLOGIES = {"single": Local, "sentinel": Sentinel, "cluster": Cluster}
