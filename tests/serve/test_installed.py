"""The site as people get it: from a wheel, from a git URL, or by its pins."""

import asyncio
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support.game import Game
from tests.support.machine import ROOT, need
from tests.support.players import eventually
from tests.support.servers import MANAGE


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def commit_a_copy(folder):
    """The files as they are now, committed or not, in a repository of their own."""
    git = need("git")
    for name in run(git, "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ("-c", "user.name=Tests", "-c", "user.email=tests@speed.test")
    for arguments in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Copy"]):
        run(git, *arguments, cwd=folder)


async def play_a_round(site):
    await asyncio.to_thread(site.start)
    game = await Game.start(site)
    visitor = game.visitors[0]
    for page in ("/", game.table, "/admin/login/"):
        files = re.findall(r'"(/static/[^"]+)"', visitor.get(page).text)
        assert {visitor.get(file).status_code for file in files} == {200}
    await game.win_round(0)
    await eventually(game.saved_winners)
    await game.close()
    assert await asyncio.to_thread(site.stop) == 0


@pytest.mark.timeout(600)
async def test_installed_outside_the_checkout_it_plays_a_game(make_site, tmp_path):
    """pip installs from a git URL by building the wheel, so this covers both."""
    clone, venv = tmp_path / "clone", tmp_path / "venv"
    commit_a_copy(clone)
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    # The dependencies are borrowed. A plain path brings no editable install of the checkout along.
    [packages] = venv.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = venv / "bin" / "python", "-m", "pip", "--quiet"

    run(*pip, "install", "--ignore-installed", "--no-deps", f"git+{clone.as_uri()}")

    shutil.rmtree(clone)
    assert (packages / "speedsite" / "templates" / "base.html").exists()
    await play_a_round(make_site(program=[venv / "bin" / "speedsite"], prepared=None))


@pytest.mark.parametrize("extra", [None, "postgres", "uvicorn"])
def test_the_pins_that_scripts_run_installs_cover_every_dependency(extra):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "requirements" / f"{extra or 'run'}.txt").read_text().splitlines()
    pins = dict(line.split()[0].split("==") for line in lines)

    for wanted in project["dependencies"] + project["optional-dependencies"].get(extra, []):
        assert pins[Requirement(wanted).name] in Requirement(wanted).specifier


@pytest.mark.parametrize("command", [["--version"], ["version"], ["serve", "--version"]])
def test_the_version_is_the_packages_and_needs_no_settings(command):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert run(*MANAGE, *command, env={"SPEED_DATA_DIR": __file__}) == f"speedsite {version}\n"


def test_the_unit_has_a_home_that_libpq_may_look_in():
    lines = (ROOT / "deploy" / "speed@.service").read_text().splitlines()
    assert {"StateDirectory=speed", "Environment=HOME=/var/lib/speed"} <= set(lines)
