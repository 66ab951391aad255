import asyncio
import stat
import zipfile

from tests.support.game import Game
from tests.support.machine import ROOT, free_port
from tests.support.players import eventually


async def test_a_backup_taken_during_play_restores_to_that_moment(start_site, tmp_path):
    site = start_site()
    game = await Game.start(site)
    await game.win_round(0)
    await eventually(game.saved_winners)
    await asyncio.to_thread(site.manage, "backup", tmp_path)
    [backup] = tmp_path.glob("speed-backup-*.zip")
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    await game.win_round(1)
    await eventually(lambda: game.saved_winners() == [0, 1])
    refused = await asyncio.to_thread(site.manage, "restore", backup, check=False)
    assert "stop it" in refused.stderr

    site.kill()
    (site.data_dir / "speed.sqlite3").write_text("A disk fault.")
    (site.data_dir / "secret_key").write_text("")
    site.manage("restore", backup)
    await asyncio.to_thread(site.start)

    await game.come_back()
    await game.both(round=2, score=[1, 0], left=[20, 20])
    await game.close()
    assert game.saved_winners() == [0]
    [kept] = site.data_dir.glob("replaced-*/speed.sqlite3")
    assert kept.read_text() == "A disk fault."
    assert stat.S_IMODE((site.data_dir / "secret_key").stat().st_mode) == 0o600


def test_a_bad_backup_or_target_is_one_sentence_and_changes_nothing(make_site, tmp_path):
    site, taken, hollow = make_site(), tmp_path / "taken.zip", tmp_path / "hollow.zip"
    taken.write_text("Mine.")
    with zipfile.ZipFile(hollow, "w") as archive:
        archive.writestr("speed.sqlite3", "No database.")
        archive.writestr("secret_key", "x" * 50)
    keyless = tmp_path / "keyless.zip"
    with zipfile.ZipFile(keyless, "w") as archive:
        archive.write(site.data_dir / "speed.sqlite3", "speed.sqlite3")
        archive.writestr("secret_key", "")

    for command, words in [
        (("backup", taken), "already exists"),
        (("backup", tmp_path / "no" / "folder.zip"), "cannot be written"),
        (("backup", f"{taken}/"), "is a file, not a folder"),
        (("restore", tmp_path), "is a folder"),
        (("restore", keyless), "is damaged"),
        (("restore", hollow), "not a Speed backup"),
        (("restore", tmp_path / "missing.zip"), "No such file"),
    ]:
        result = site.manage(*command, check=False)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert words in result.stderr

    assert taken.read_text() == "Mine."
    assert site.sql("SELECT count(*) FROM lobby_user") == [(0,)]


def test_a_folder_with_no_site_in_it_is_not_backed_up(make_site, tmp_path):
    result = make_site(prepared=None).manage("backup", f"{tmp_path}/nightly/", check=False)

    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "There is no site" in result.stderr


def test_a_folder_that_ends_in_a_slash_is_made(make_site, tmp_path):
    make_site().manage("backup", "~/speed/nightly/", HOME=str(tmp_path))

    [backup] = (tmp_path / "speed" / "nightly").iterdir()
    assert zipfile.is_zipfile(backup)


def test_a_damaged_database_is_not_backed_up(make_site, tmp_path):
    site = make_site()
    [[page, size]] = site.sql(
        "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'games_round'"
    )
    with (site.data_dir / "speed.sqlite3").open("r+b") as database:
        database.seek((page - 1) * size)
        database.write(bytes(size))

    result = site.manage("backup", tmp_path, check=False)

    assert (result.returncode, result.stderr.count("\n"), list(tmp_path.iterdir())) == (1, 1, [])


def test_a_restore_says_what_is_left_to_do(make_site):
    site = make_site(SPEED_SECRET_KEY="k" * 40, REDIS_URL=f"redis://127.0.0.1:{free_port()}/0")

    said = site.manage("restore", ROOT / "tests/releases/0.1.0.zip").stdout

    assert "SPEED_SECRET_KEY is not the backup's key" in said
    assert "speed:* keys" in said
