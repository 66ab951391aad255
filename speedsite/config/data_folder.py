"""The data folder and the secrets in it, readable by their owner alone."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

from speedsite.config import env

_MIN_KEY_LENGTH = 32


def make_data_folder() -> Path:
    chosen = env.text("SPEED_DATA_DIR") or platformdirs.user_data_dir("speedsite")
    try:
        folder = Path(chosen).expanduser().resolve()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError) as error:
        raise _unusable(chosen, error) from error
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        raise _unusable(chosen, "permission denied")
    return folder


def secret_key(folder: Path) -> str:
    if key := env.text("SPEED_SECRET_KEY"):
        if len(key) < _MIN_KEY_LENGTH:
            raise ImproperlyConfigured(
                f"SPEED_SECRET_KEY must be at least {_MIN_KEY_LENGTH} characters long."
            )
        return key
    path = folder / "secret_key"
    try:
        if not path.exists():
            _write_once(path, secrets.token_urlsafe(48))
        key = path.read_text(errors="replace").strip()
    except OSError as error:
        raise _unusable(str(folder), error) from error
    if len(key) < _MIN_KEY_LENGTH:
        raise ImproperlyConfigured(
            f"The secret key in {path} is damaged: restore the file, or delete it to get a new "
            "key, which signs everyone out."
        )
    return key


def _write_once(path: Path, content: str) -> None:
    # A link appears whole and never replaces: of two processes that race, both read the first key.
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(content + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        with contextlib.suppress(FileExistsError):
            os.link(draft.name, path)


def _unusable(folder: str, why: object) -> ImproperlyConfigured:
    why = getattr(why, "strerror", None) or why
    return ImproperlyConfigured(
        f"The data folder {folder} cannot be used ({why}): set SPEED_DATA_DIR to a folder that "
        "you can write to."
    )
