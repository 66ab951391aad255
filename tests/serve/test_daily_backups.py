import stat
import zipfile
from datetime import date

import pytest
from django.db import DatabaseError

from speedsite.ops.backups import automatic
from tests.support.machine import wait_until
from tests.support.players import Visitor


def names_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != ".lock")


def test_serve_backs_up_by_itself_and_keeps_the_last_seven(make_site):
    site = make_site(PATH="")
    folder = site.data_dir / "backups"
    (folder / ".unfinished").mkdir(parents=True)
    earlier = [f"speed-daily-2020010{day}.zip" for day in range(1, 10)]
    mine = ["speed-backup-20190101-000000.zip", "speed-daily-keep.zip"]
    for name in (*earlier, *mine, ".unfinished/half.zip"):
        (folder / name).touch()

    site.start()

    wait_until(lambda: len(names_in(folder)) == 7 + len(mine), "older backups to go")
    [todays] = set(names_in(folder)) - {*earlier[-6:], *mine}
    assert stat.S_IMODE((folder / todays).stat().st_mode) == 0o600
    assert zipfile.ZipFile(folder / todays).namelist() == ["speed.sqlite3", "secret_key"]


def test_a_folder_that_cannot_be_written_is_logged_and_the_site_serves(start_site):
    site = start_site(PATH="", SPEED_BACKUP_DIR=f"{__file__}/backups")

    wait_until(lambda: "The daily backup to" in site.output, "the log to say so")
    assert Visitor(site.url).get("/").status_code == 200


@pytest.fixture
def taken(monkeypatch):
    def back_up(target, make_folder):
        target.parent.mkdir()
        target.touch()
        names.append(target.name)

    names = []
    monkeypatch.setattr(automatic, "back_up", back_up)
    return names


def test_there_is_one_a_day_even_after_the_clock_was_far_ahead(taken, tmp_path):
    for day in (date(2099, 1, 1), date(2027, 1, 1), date(2027, 1, 1), date(2027, 1, 2)):
        automatic.back_up_if_due(tmp_path, 1, day)

    assert len(taken) == 3
    assert names_in(tmp_path) == ["speed-daily-20270102.zip"]


def test_a_backup_that_fails_displaces_none(monkeypatch, tmp_path):
    def back_up(target, make_folder):
        raise DatabaseError

    monkeypatch.setattr(automatic, "back_up", back_up)
    (tmp_path / "speed-daily-20270101.zip").touch()

    with pytest.raises(DatabaseError):
        automatic.back_up_if_due(tmp_path, 1, date(2027, 1, 2))
    assert names_in(tmp_path) == ["speed-daily-20270101.zip"]


def test_a_backup_from_before_an_upgrade_is_kept_for_thirty_days(taken, tmp_path):
    for day in ("20261201", "20261202"):
        (tmp_path / f"speed-before-upgrade-{day}-60.zip").touch()

    automatic.back_up_if_due(tmp_path, 1, date(2027, 1, 1))

    assert names_in(tmp_path) == ["speed-before-upgrade-20261202-60.zip", *taken]
