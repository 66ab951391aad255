"""A virtual X screen, and pictures of it."""

import contextlib
import struct
import subprocess
import zlib
from pathlib import Path

from tests.support.machine import need


@contextlib.contextmanager
def virtual_screen(size, folder):
    """Xvfb picks a free display, and prints its number when it is ready."""
    shape = "{}x{}x24".format(*size)
    command = [
        need("xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        shape,
        "-nocursor",
        "-fbdir",
        folder,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        try:
            yield f":{int(screen.stdout.readline())}"
        finally:
            screen.terminate()


def photograph(folder, top, width, height):
    """A PNG of the left of the screen, from the XWD file that Xvfb keeps current."""
    dump = Path(folder, "Xvfb_screen0").read_bytes()
    header = struct.unpack_from(">25I", dump)
    start, stride = header[0] + 12 * header[19], header[12]
    rows = bytearray()
    for y in range(top, top + height):
        bgrx = dump[start + y * stride : start + y * stride + 4 * width]
        rgb = bytearray(3 * width)
        rgb[0::3], rgb[1::3], rgb[2::3] = bgrx[2::4], bgrx[1::4], bgrx[0::4]
        rows += b"\0" + rgb
    shape = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = [b"IHDR" + shape, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
