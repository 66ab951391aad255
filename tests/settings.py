"""The site's own settings, kept away from the developer's data folder and servers."""

import atexit
import os
import shutil
import tempfile

os.environ["SPEED_DATA_DIR"] = tempfile.mkdtemp(prefix="speed-tests-")
atexit.register(shutil.rmtree, os.environ["SPEED_DATA_DIR"], ignore_errors=True)
os.environ.pop("REDIS_URL", None)
os.environ.pop("DATABASE_URL", None)

from speedsite.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
