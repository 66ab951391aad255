"""WSL 2 is a virtual machine, by default on a network that only Windows can reach."""

import platform
import subprocess


def hides_from_phones() -> bool:
    # WSL 1 shares Windows's network, and its kernel's name ends in "-Microsoft".
    if "microsoft-standard" not in platform.release().lower():
        return False
    try:
        mode = subprocess.check_output(
            ["wslinfo", "--networking-mode"], text=True, stderr=subprocess.DEVNULL, timeout=2
        )
    except (OSError, subprocess.SubprocessError):
        return True  # A WSL without wslinfo has no mirrored networking either.
    return mode.strip() not in ("mirrored", "bridged")
