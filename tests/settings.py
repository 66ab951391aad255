"""The site's own settings, kept away from the developer's data folder and servers."""

import atexit
import os
import shutil
import tempfile

for _name in list(os.environ):
    if _name.startswith("SPEED_") or _name in {"REDIS_URL", "DATABASE_URL", "EMAIL_URL"}:
        del os.environ[_name]
# How tests/serve/test_postgresql.py runs the site's tests a second time.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["SPEED_DATA_DIR"] = tempfile.mkdtemp(prefix="speed-tests-")
atexit.register(shutil.rmtree, os.environ["SPEED_DATA_DIR"], ignore_errors=True)

from speedsite.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# Only real servers collect and serve static files. Each test client would scan them all.
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}  # noqa: F405
MIDDLEWARE.remove("speedsite.http.static_files.StaticFilesMiddleware")  # noqa: F405
