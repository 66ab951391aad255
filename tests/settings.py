"""The site's own settings, kept away from the developer's data folder and servers."""

import atexit
import os
import shutil
import tempfile

for _name in list(os.environ):
    if _name.startswith("SPEED_") or _name in {"REDIS_URL", "DATABASE_URL", "EMAIL_URL"}:
        del os.environ[_name]
_on_postgresql = os.environ.get("TEST_DATABASE") == "postgresql"
if _on_postgresql:  # tests/conftest.py starts the server, and puts its port here.
    os.environ["DATABASE_URL"] = "postgres://speed@127.0.0.1:1/postgres"
os.environ["SPEED_DATA_DIR"] = tempfile.mkdtemp(prefix="speed-tests-")
atexit.register(shutil.rmtree, os.environ["SPEED_DATA_DIR"], ignore_errors=True)

from speedsite.settings import *  # noqa: E402, F403

# On SQLite the tables come straight from the models, which saves each worker three seconds.
DATABASES["default"].setdefault("TEST", {})["MIGRATE"] = _on_postgresql  # noqa: F405

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# Only real servers collect and serve static files. Each test client would scan them all.
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}  # noqa: F405
MIDDLEWARE.remove("speedsite.http.static_files.StaticFilesMiddleware")  # noqa: F405
