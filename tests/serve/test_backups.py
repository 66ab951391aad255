import stat
import zipfile


def test_a_bad_target_is_one_sentence_and_changes_nothing(make_site, tmp_path):
    site, taken = make_site(), tmp_path / "taken.zip"
    taken.write_text("Mine.")

    for target, words in [
        (taken, "already exists"),
        ("-", "not to standard output"),
        (tmp_path / "no" / "folder.zip", "cannot be written"),
        (f"{taken}/", "is a file, not a folder"),
    ]:
        result = site.manage("backup", target, check=False)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert words in result.stderr

    assert taken.read_text() == "Mine."


def test_a_folder_with_no_site_in_it_is_not_backed_up(make_site, tmp_path):
    result = make_site(prepared=None).manage("backup", f"{tmp_path}/nightly/", check=False)

    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "There is no site" in result.stderr


def test_a_folder_that_ends_in_a_slash_is_made(make_site, tmp_path):
    make_site().manage("backup", "~/speed/nightly/", HOME=str(tmp_path))

    [backup] = (tmp_path / "speed" / "nightly").iterdir()
    assert zipfile.is_zipfile(backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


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
