import os
from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.hashers import Argon2PasswordHasher

from realtime.process.priority import lower_thread_priority

# The same few threads every time, because each one that hashes keeps its 19 MiB afterwards.
_hashers = ThreadPoolExecutor(
    max(1, (os.cpu_count() or 1) // 2), "speed-hash", lower_thread_priority
)


class LightArgon2Hasher(Argon2PasswordHasher):
    """Argon2id at OWASP's minimum, on half the cores at most.

    Django's takes 100 MiB and 8 threads a hash, so a class signing in would stall every table.
    """

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        return _hashers.submit(super().encode, password, salt).result()

    def verify(self, password: str, encoded: str) -> bool:
        return _hashers.submit(super().verify, password, encoded).result()
