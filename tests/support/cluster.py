"""A real Redis Cluster on loopback: three primaries, each with a replica."""

import contextlib

import redis

from tests.support.machine import free_port, wait_until
from tests.support.servers import RedisServer

SLOTS = 16384


class Node(RedisServer):
    def __init__(self):
        self.bus_port = free_port()
        super().__init__(
            *("--cluster-enabled", "yes", "--cluster-port", str(self.bus_port)),
            *("--cluster-node-timeout", "3000", "--repl-diskless-sync-delay", "0"),
        )
        self.client = redis.Redis(port=self.port, decode_responses=True, protocol=2, retry=None)

    def cluster(self, *command):
        return self.client.execute_command("CLUSTER", *command)

    @property
    def id(self):
        return self.cluster("MYID")


class Cluster:
    def __init__(self, *, replicas=True):
        self.nodes = []
        primaries = [self.add_node() for _ in range(3)]
        for number, node in enumerate(primaries):
            node.cluster("ADDSLOTSRANGE", SLOTS * number // 3, SLOTS * (number + 1) // 3 - 1)
        self.replicas = {primary: self.add_node() for primary in primaries if replicas}
        self.wait_until_whole()
        for primary, replica in self.replicas.items():
            replica.cluster("REPLICATE", primary.id)
        self.url = primaries[0].url
        wait_until(self._replicas_are_ready, "the replicas")

    def add_node(self):
        self.nodes.append(node := Node().start())
        for other in self.nodes[:-1]:
            node.cluster("MEET", "127.0.0.1", other.port, other.bus_port)
        return node

    def owner(self, key):
        slot = self.nodes[0].cluster("KEYSLOT", key)
        (port,) = [
            each[2][1] for each in self.nodes[0].cluster("SLOTS") if each[0] <= slot <= each[1]
        ]
        return next(node for node in self.nodes if node.port == port)

    def kill(self, node):
        self.nodes.remove(node)
        node.close()

    def move_slot(self, key, target):
        with self.moving_slot(key, target):
            pass

    @contextlib.contextmanager
    def moving_slot(self, key, target):
        """Inside the block its keys have moved, but the slot has not."""
        source, slot = self.owner(key), target.cluster("KEYSLOT", key)
        target.cluster("SETSLOT", slot, "IMPORTING", source.id)
        source.cluster("SETSLOT", slot, "MIGRATING", target.id)
        while keys := source.cluster("GETKEYSINSLOT", slot, 1):  # One at a time, as the worst case.
            source.client.migrate("127.0.0.1", target.port, keys, 0, 5000)
        yield
        for node in target, source:
            node.cluster("SETSLOT", slot, "NODE", target.id)
        wait_until(lambda: self.owner(key) is target, "the slot to move")

    def wait_until_whole(self):
        """Every node knows the others, and that running ones have all the slots."""

        def is_whole():
            ports = {node.port for node in self.nodes}
            return all(
                "cluster_state:ok" in node.cluster("INFO")
                and all(each.id in node.cluster("NODES") for each in self.nodes)
                and {each[2][1] for each in node.cluster("SLOTS")} <= ports
                for node in self.nodes
            )

        wait_until(is_whole, "the cluster")

    def close(self):
        for node in self.nodes:
            with contextlib.closing(node):
                node.client.close()

    def _replicas_are_ready(self):
        links = (
            each.client.info("replication").get("master_link_status")
            for each in self.replicas.values()
        )
        known = (node.cluster("NODES").count("slave") for node in self.nodes)
        return set(links) <= {"up"} and set(known) == {len(self.replicas)}
