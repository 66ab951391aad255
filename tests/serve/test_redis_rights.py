"""A Redis as a provider gives it: a user with few rights, behind TLS."""

import re
import shlex
from contextlib import closing

import pytest
from django.core.checks import CRITICAL

from speedsite.config import backends
from speedsite.ops.checks.redis import own_redis
from tests.support.certificates import self_signed
from tests.support.cluster import Cluster
from tests.support.game import Game
from tests.support.machine import ROOT, free_port
from tests.support.managed_redis import ask
from tests.support.players import eventually
from tests.support.servers import RedisServer

MANUAL = (ROOT / "docs/hosting/services.md").read_text()
LEAST, FOR_A_CLUSTER = (
    [word for word in shlex.split(line) if word[0] in "+~&"]
    for line in re.findall(r"ACL SETUSER speed .*", MANUAL.replace("\\\n", ""))
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    certificate, key = self_signed(tmp_path_factory.mktemp("tls"))
    port = free_port()
    tls = "--tls-port", str(port), "--tls-cert-file", certificate, "--tls-key-file", key
    with closing(RedisServer(*tls, "--tls-auth-clients", "no")) as made:
        made.tls_port = port
        made.tls_url = f"rediss://speed:hunter2@localhost:{port}/1?ssl_ca_certs={certificate}"
        yield made.start()


def grant(server, *rights):
    ask(server, "ACL", "SETUSER", "speed", "reset", "on", ">hunter2", *rights)


@pytest.fixture
def finding_at(settings):
    def find(url):
        settings.REDIS_URL = url
        settings.CHANNEL_LAYERS = backends.channel_layers(url, cluster=False)
        [finding] = own_redis()
        assert "hunter2" not in str(finding)
        return finding

    return find


async def play_across_two_servers(first, nodes):
    with closing(first.twin()) as second:
        first.launch()
        second.start()
        first.wait_until_healthy()
        game = await Game.start(first, urls=(first.url, second.url))
        await game.win_round(0)
        await eventually(game.saved_winners)
        await game.close()
        assert (second.stop(), first.stop()) == (0, 0)
    denied = {entry[b"object"] for node in nodes for entry in ask(node, "ACL", "LOG", 100)}
    # redis-py tries to give its name, and to hear of maintenance, and does without.
    assert {name for name in denied if not name.startswith(b"client|")} == set()


async def test_the_manuals_rights_are_enough(server, make_site):
    grant(server, *LEAST)
    ask(server, "ACL", "LOG", "RESET")

    await play_across_two_servers(make_site(REDIS_URL=server.tls_url), [server])


async def test_so_are_those_for_a_cluster(make_site):
    with closing(Cluster(replicas=False)) as cluster:
        for node in cluster.nodes:
            grant(node, *LEAST, *FOR_A_CLUSTER)
        url = cluster.url.replace("//", "//speed:hunter2@")

        site = make_site(REDIS_URL=url, SPEED_REDIS_CLUSTER="on")
        await play_across_two_servers(site, cluster.nodes)


def test_each_right_that_is_missing_is_named(server, finding_at):
    for right in LEAST:
        grant(server, *(each for each in LEAST if each != right))

        finding = finding_at(server.tls_url)

        assert finding.level == CRITICAL, right
        assert finding.hint.endswith(f"speed {right}") or "'select'" in finding.msg, right


def test_a_user_with_no_dangerous_command_passes_and_the_trials_change_nothing(server, finding_at):
    grant(server, "~*", "&*", "+@all", "-@dangerous")
    before = ask(server, "INFO")["rdb_changes_since_last_save"]

    assert not finding_at(server.tls_url).is_bad
    assert ask(server, "INFO")["rdb_changes_since_last_save"] == before


def test_a_server_does_not_start_without_channels(server, make_site):
    grant(server, "~*", "+@all")
    site = make_site(REDIS_URL=server.tls_url).launch()

    assert site.process.wait(60) == 1
    assert "ACL SETUSER speed &speed:*" in site.output


def test_a_missing_password_is_called_that(finding_at):
    with closing(RedisServer()) as locked:
        ask(locked.start(), "CONFIG", "SET", "requirepass", "hunter2")

        assert finding_at(locked.url).msg.endswith("wants another user or password.")


def test_a_failure_to_connect_gets_advice_for_its_own_cause(server, finding_at):
    grant(server, *LEAST)
    for url, advice in {
        server.tls_url.partition("?")[0]: "add ?ssl_ca_certs=",
        server.tls_url.replace("localhost", "127.0.0.1"): "the name that its certificate is for",
        server.tls_url.replace("ssl_ca_certs=", "ssl_ca_certs=/no"): "file that REDIS_URL names",
        server.tls_url.replace("hunter2", "hunter22"): "user and password",
        f"redis://127.0.0.1:{server.tls_port}": "starts with rediss://",
        f"redis://127.0.0.1:{free_port()}": "Start it",
        "unix:///no/such/socket": "Start it",
    }.items():
        finding = finding_at(url)
        assert (finding.level, advice in finding.hint) == (CRITICAL, True), (url, finding)
