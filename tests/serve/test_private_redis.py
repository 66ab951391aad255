"""Whatever is wrong with the private Redis's files, the site starts."""

import os
import shutil
import signal
from unittest.mock import Mock

import pytest
import redis
from django.core.management import CommandError

from speedsite.serving import private_redis
from speedsite.serving.private_redis import PrivateRedis
from tests.support.machine import is_running, need, wait_until


def ask(server, *command):
    with redis.Redis.from_url(server.url) as client:
        return client.execute_command(*command)


@pytest.fixture
def server(tmp_path):
    with PrivateRedis(need("redis"), tmp_path) as first:
        ask(first, "SET", "table", "cards")
    return PrivateRedis(need("redis"), tmp_path)


def replace_with_folder(path):
    path.unlink()
    path.mkdir()


def replace_with_file(path):
    shutil.rmtree(path)
    path.touch()


DAMAGE = {
    "an empty manifest": ("**/*.manifest", lambda path: path.write_bytes(b"")),
    "noise for a manifest": ("**/*.manifest", lambda path: path.write_bytes(b"\xff\0 noise\n")),
    "a base cut short": ("**/*.base.rdb", lambda path: os.truncate(path, 20)),
    "a later Redis's base": ("**/*.base.rdb", lambda path: path.write_bytes(b"REDIS0099\xff")),
    "a missing part": ("**/*.incr.aof", os.unlink),
    "zeros": ("**/*.incr.aof", lambda path: path.write_bytes(bytes(99))),
    "an unknown command": ("**/*.incr.aof", lambda path: path.write_bytes(b"*1\r\n$2\r\nNO\r\n")),
    "a folder for a log": ("redis/redis.log", replace_with_folder),
    "a file for a folder": ("redis", replace_with_file),
}


@pytest.mark.parametrize(("name", "damage"), DAMAGE.values(), ids=DAMAGE)
def test_unreadable_files_are_set_aside(server, tmp_path, caplog, name, damage):
    damage(next(tmp_path.glob(name)))

    with server:
        assert ask(server, "DBSIZE") == 0

    [kept] = tmp_path.glob("damaged-*/redis")
    assert str(kept.parent) in caplog.text


def test_so_they_are_when_it_dies_while_the_site_runs(server, tmp_path):
    with server:
        next(tmp_path.glob("**/*.manifest")).write_bytes(b"")
        os.kill(pid := ask(server, "INFO")["process_id"], signal.SIGKILL)
        wait_until(lambda: not is_running(pid))
        server.revive()
        assert ask(server, "DBSIZE") == 0


def test_it_is_not_started_again_until_the_disk_has_room(server, monkeypatch, caplog):
    monkeypatch.setattr(private_redis, "_RETRY_SECONDS", 0)
    with server:
        os.kill(pid := ask(server, "INFO")["process_id"], signal.SIGKILL)
        wait_until(lambda: not is_running(pid))
        with monkeypatch.context() as full:
            full.setattr("tempfile.TemporaryFile", Mock(side_effect=OSError(28, "No space")))
            server.revive()
            server.revive()
        assert caplog.messages == ["The private Redis ended, and cannot start yet: No space."]

        server.revive()
        assert ask(server, "GET", "table") == b"cards"


def test_good_files_stay_when_something_else_is_wrong(server, tmp_path):
    with pytest.raises(CommandError, match="did not start"), PrivateRedis("/bin/false", tmp_path):
        pass

    with server:
        assert ask(server, "GET", "table") == b"cards"
        assert ask(server, "CONFIG GET", "appendfsync") == {"appendfsync": "always"}
    assert not list(tmp_path.glob("damaged-*"))
