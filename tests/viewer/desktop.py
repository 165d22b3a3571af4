"""A virtual X display with the viewer's window on it, driven by xdotool and read from its framebuffer."""

import os
import struct
import subprocess
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

Color = tuple[int, int, int]
T = TypeVar("T")

# Only a hang takes this long, however busy the machine.
PATIENCE_SECONDS = 120


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


def wait_for(what: str, condition: Callable[[], T | None]) -> T:
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain until {what}")
        time.sleep(0.05)
    return result


def private_to(folder: Path) -> dict[str, str]:
    """The environment in which the viewer keeps all its own files there, and shows its own file dialog."""
    return {"XDG_CONFIG_HOME": str(folder), "XDG_STATE_HOME": str(folder), "GLINT_FILE_DIALOG": "builtin"}


def read_png(path: Path) -> tuple[int, int, bytes]:
    """The width, height and bytes of an 8-bit RGB file."""
    data = path.read_bytes()
    width, height, depth, kind = struct.unpack(">IIBB", data[16:26])
    assert (depth, kind) == (8, 2), "not 8-bit RGB"
    packed, at = b"", 8
    while at < len(data):
        length, name = struct.unpack(">I4s", data[at : at + 8])
        packed += data[at + 8 : at + 8 + length] if name == b"IDAT" else b""
        at += length + 12
    raw, stride = zlib.decompress(packed), 3 * width + 1
    rows = [bytearray(stride + 2)]
    for start in range(0, len(raw), stride):
        row, above = bytearray(3) + raw[start + 1 : start + stride], rows[-1]
        for i in range(3, len(row)):
            row[i] = (row[i] + _predict(raw[start], row[i - 3], above[i], above[i - 3])) & 255
        rows.append(row)
    return width, height, b"".join(row[3:] for row in rows[1:])


def _predict(method: int, left: int, up: int, corner: int) -> int:
    if method < 4:
        return (0, left, up, (left + up) // 2)[method]
    to_left, to_up, to_corner = abs(up - corner), abs(left - corner), abs(left + up - 2 * corner)
    return left if to_left <= min(to_up, to_corner) else up if to_up <= to_corner else corner


class Desktop:
    """There is no window manager, so a window opens at the top left and gets the keys while the pointer is in it."""

    def __init__(self, folder: Path, width: int, height: int) -> None:
        self.framebuffer = folder / "Xvfb_screen0"
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-r", "-fbdir", str(folder)]
        self.server = subprocess.Popen([*command, "-screen", "0", f"{width}x{height}x24"], stdout=subprocess.PIPE)
        assert self.server.stdout
        self.environment = os.environ | {"DISPLAY": ":" + self.server.stdout.readline().decode().strip()}

    def close(self) -> None:
        self.server.terminate()
        self.server.communicate()

    def run(self, *command: object) -> str:
        words = [str(word) for word in command]
        done = subprocess.run(words, env=self.environment, capture_output=True, timeout=PATIENCE_SECONDS, check=False)
        return done.stdout.decode().strip()

    def xdotool(self, *words: object) -> str:
        return self.run("xdotool", *words)

    def click(self, x: int, y: int) -> None:
        self.xdotool("mousemove", x, y, "click", 1)

    def drag(self, start: tuple[int, int], end: tuple[int, int], button: int = 1) -> None:
        self.xdotool("mousemove", *start, "mousedown", button, "mousemove", *end, "mouseup", button)

    def grab(self, box: Box) -> bytes:
        """RGB, from the XWD file that Xvfb draws into."""
        data = self.framebuffer.read_bytes()
        header = struct.unpack(">20I", data[:80])
        first, stride = header[0] + 12 * header[19] + 4 * box.left, header[12]
        rows = range(box.top, box.top + box.height)
        bgrx = b"".join(data[first + y * stride : first + y * stride + 4 * box.width] for y in rows)
        rgb = bytearray(3 * box.width * box.height)
        rgb[0::3], rgb[1::3], rgb[2::3] = bgrx[2::4], bgrx[1::4], bgrx[0::4]
        return bytes(rgb)

    def find(self, box: Box, matches: Callable[[Color], bool], step: int = 3) -> list[tuple[int, int]]:
        """The matching points of a grid."""
        rgb = self.grab(box)
        return [
            (box.left + x, box.top + y)
            for y in range(0, box.height, step)
            for x in range(0, box.width, step)
            if matches((rgb[(i := 3 * (y * box.width + x))], rgb[i + 1], rgb[i + 2]))
        ]
