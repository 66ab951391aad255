"""A restore leaves a site that starts, and on which nothing from before leads astray."""

import asyncio
import os
import shutil
import sqlite3
import stat
import zipfile
from contextlib import closing

import pytest

from speedsite.ops.backups import finding, sqlite
from speedsite.ops.backups.engine import UnusableError
from tests.support.game import Game
from tests.support.machine import ROOT
from tests.support.players import PASSWORD, Visitor, eventually

SAMPLE = ROOT / "tests/releases/0.2.0.zip"


def unzipped(folder):
    with zipfile.ZipFile(SAMPLE) as sample:
        sample.extractall(folder, ["speed.sqlite3", "secret_key"])
    return folder


def last_ids(site):
    return site.sql("SELECT (SELECT max(id) FROM lobby_user), (SELECT max(id) FROM games_match)")[0]


@pytest.mark.parametrize("store", ["no Redis", "your own Redis"])
async def test_a_backup_taken_during_play_restores_to_that_moment(
    start_site, redis_server, tmp_path, store
):
    site = start_site(PATH="", REDIS_URL="" if store == "no Redis" else redis_server.url)
    game = await Game.start(site)
    await game.win_round(0)
    await eventually(game.saved_winners)
    await asyncio.to_thread(site.manage, "backup", backup := tmp_path / "backup.zip")
    await game.win_round(1)
    await eventually(lambda: game.saved_winners() == [0, 1])
    await (await Game.start(site)).close()
    await eventually(lambda: last_ids(site) == (4, 2))
    refused = await asyncio.to_thread(site.manage, "restore", backup, check=False)
    assert "stop it" in refused.stderr

    site.kill()
    (site.data_dir / "speed.sqlite3").write_text("A disk fault.")
    (site.data_dir / "secret_key").write_text("")
    site.manage("restore", backup, REDIS_URL="")  # So it cannot reach the live state.
    await asyncio.to_thread(site.start)

    await game.come_back()
    await game.both(round=2, score=[1, 0], left=[20, 20])
    await game.flip()
    cards = game.cards()
    await (await Game.start(site)).close()
    await eventually(lambda: last_ids(site)[1] > 1)
    assert site.sql("SELECT id FROM lobby_user WHERE id < 5") == [(1,), (2,)]
    assert site.sql("SELECT id FROM games_match WHERE id < 3") == [(1,)]
    assert Visitor(site.url).get("/healthz").status_code == 200

    await asyncio.to_thread(site.restart)  # What was played since the restore is not stale.
    await game.come_back()
    assert game.cards() == cards
    await game.close()
    assert game.saved_winners() == [0]
    [kept] = site.data_dir.glob("replaced-*/speed.sqlite3")
    assert kept.read_text() == "A disk fault."
    for name in ("secret_key", "speed.sqlite3"):
        assert stat.S_IMODE((site.data_dir / name).stat().st_mode) == 0o600


def test_it_is_refused_while_a_server_with_another_data_folder_runs(site, make_site):
    elsewhere = make_site(REDIS_URL=site.env["REDIS_URL"])
    assert "still running" in elsewhere.manage("restore", SAMPLE, check=False).stderr


def test_guests_stay_signed_in_on_a_site_with_another_key(start_site, tmp_path):
    site = start_site(PATH="")
    guest = Visitor(site.url)
    for nickname in "Ann", "Ben":
        guest.go("/accounts/switch/new/", nickname=nickname)
    table = guest.go("/play/bot/")
    site.manage("welcome_link")
    site.stop()
    shutil.copytree(site.data_dir, tmp_path / "copy")
    site.env["SPEED_SECRET_KEY"] = "k" * 40
    (site.data_dir / "killed.restoring").mkdir()

    site.manage("restore", tmp_path / "copy")

    site.start()
    assert guest.get(f"{table}share/").status_code == 200
    assert guest.go("/accounts/switch/", name="Ann") == "/"
    assert site.sql("SELECT revoked_at IS NULL FROM lobby_welcomelink") == [(False,)]
    assert not list(site.data_dir.glob("*.restoring*"))


def test_a_group_comes_back_whole_but_its_link_cards_and_door_end(start_site, tmp_path):
    site = start_site(PATH="")
    leader, child = Visitor(site.url), Visitor(site.url)
    leader.go("/accounts/signup/", username="Hill", password1=PASSWORD)
    group = leader.go("/groups/", name="Class 4B")
    leader.go(group + "members/", names="Ann")
    leader.go(group + "door/open/")
    leader.get(group + "cards/")
    [(card,)] = site.sql("SELECT code FROM lobby_signincode WHERE purpose = 'card'")
    [(link,)] = site.sql("SELECT link_code FROM groups_group")
    child.go("/accounts/link/use/", code=card)
    standings = child.get(group + "standings.json").json()
    site.stop()
    shutil.copytree(site.data_dir, tmp_path / "copy")

    site.manage("restore", tmp_path / "copy")

    site.start()
    assert child.get(group + "standings.json").json() == standings
    assert child.post("/play/friend/").status_code == 403
    ways_in = group, f"/j/{link}/", f"/accounts/link/use/?code={card}"
    assert [Visitor(site.url).get(path).status_code for path in ways_in] == [404, 410, 404]


@pytest.mark.skipif(os.geteuid() != 0, reason="It needs root.")
def test_under_sudo_it_leaves_the_files_to_the_sites_own_user(make_site, tmp_path):
    site, backup = make_site(), unzipped(tmp_path)
    key = (backup / "secret_key").read_text().strip()
    (backup / "secret_key").write_text(f"{key}\r\n", "utf-8-sig")  # As Notepad saves it.
    os.chown(site.data_dir, 4242, 4242)

    site.manage("restore", backup)

    assert {path.lstat().st_uid for path in site.data_dir.rglob("*")} == {4242}
    assert (site.data_dir / "secret_key").read_text() == f"{key}\n"


def test_it_ends_the_signed_welcome_links_of_0_2_0_too(make_site):
    site = make_site()

    site.manage("restore", SAMPLE)

    assert site.sql("SELECT revoked_at IS NULL FROM lobby_welcomelink") == [(False,)]


def changed(folder, statement):
    with closing(sqlite3.connect(folder / "speed.sqlite3", isolation_level=None)) as database:
        database.execute(statement)


SPOILED = {
    "holds no key": lambda folder: (folder / "secret_key").write_text(""),
    "has no secret_key": lambda folder: (folder / "secret_key").unlink(),
    "integrity check": lambda folder: os.truncate(folder / "speed.sqlite3", 50_000),
    "no Speed site": lambda folder: changed(folder, "DROP TABLE django_migrations"),
    "has no games_watchlink": lambda folder: changed(folder, "DROP TABLE games_watchlink"),
    "games.9999_later is not in this one": lambda folder: changed(
        folder, "INSERT INTO django_migrations VALUES (999, 'games', '9999_later', '2030-01-01')"
    ),
    "does not exist": shutil.rmtree,
}


def test_a_refusal_is_one_sentence_with_its_cause_and_changes_nothing(make_site, tmp_path):
    site = make_site()
    for number, (cause, spoil) in enumerate(SPOILED.items()):
        spoil(backup := unzipped(tmp_path / str(number)))

        result = site.manage("restore", backup, check=False)

        assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
        assert cause in result.stderr
    assert site.sql("SELECT count(*) FROM lobby_user") == [(0,)]
    assert not [*site.data_dir.glob("replaced-*"), *site.data_dir.glob("*.restoring*")]


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


DATABASE = sqlite.HEADER + b"the rest"


@pytest.mark.parametrize(
    "names",
    [
        ["speed.sqlite3"],
        ["backup/speed.sqlite3", "backup/.DS_Store", "__MACOSX/backup/._speed.sqlite3"],
        ["backup\\speed.sqlite3", "backup\\secret_key", "Thumbs.db"],
        ["home/mia/speedsite/speed.sqlite3", "home/mia/speedsite/backups/speed-daily-1.zip"],
    ],
    ids=["as written", "by Finder", "by PowerShell", "a data folder"],
)
def test_a_backup_is_found_however_it_was_zipped_again(tmp_path, names):
    files = {name: DATABASE if name == names[0] else b"other" for name in names}
    once = zipped(tmp_path / "Backup (1).ZIP.txt", files)
    twice = zipped(tmp_path / "download.zip", {"Drive/b.zip": once.read_bytes(), "Drive/b.txt": ""})

    for path in (once, twice):
        assert finding.find_database(path, tmp_path).read_bytes() == DATABASE


@pytest.mark.parametrize(
    "typed", ["{}", " '{}' ", "\u201c{}\u201d", "file://{}", "my backup.zip", "~/my backup.zip"]
)
def test_its_name_is_taken_as_it_is_pasted(tmp_path, settings, monkeypatch, typed):
    (backup := tmp_path / "my backup.zip").touch()
    settings.SPEED_BACKUP_DIR = tmp_path
    monkeypatch.setenv("HOME", str(tmp_path))
    assert finding.path_of(typed.format(backup)) == backup


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (SAMPLE.read_bytes()[:9000], "cut short"),
        (b"\x1f\x8b a tar.gz", "another kind of archive"),
        ({"notes.txt": "", "cat.jpg": ""}, "has no speed.sqlite3"),
        ({"speed.sqlite3": "Words."}, "is not a database"),
        ({f"backups/speed-daily-{day}.zip": "" for day in (2, 3, 1)}, "newest, .*daily-3.zip"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_no_backup_is_named_for_what_it_is(tmp_path, content, cause):
    path = tmp_path / "backup.zip"
    zipped(path, content) if isinstance(content, dict) else path.write_bytes(content)

    with pytest.raises(UnusableError, match=cause):
        finding.find_database(path, tmp_path)
