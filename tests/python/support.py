import os
import subprocess
from pathlib import Path

import numpy as np

import glint

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GLINT_BINARY_DIR", ROOT / "build"))
CORNELL = ROOT / "assets/cornell-box/cornell-box.obj"
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float), np.array([[0, 1, 2], [0, 2, 3]])
SQUARE_UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
MATTE = {"base_color": [0.2, 0.5, 0.8], "specular_weight": 0}
SMALL = dict(size=(64, 48), spp=2, filter="box", env_color=1)
# At z = 0 a unit is 16 pixels of SMALL.
FRONT = glint.Camera(position=[0, 0, 4], look_at=[0, 0, 0], fov=2 * np.degrees(np.arctan(0.375)))
TWO_PARTS = """
o seat
v -1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0
f 1 2 3 4
o back
v 0 -1 0\nv 1 -1 0\nv 1 0 0\nv 0 0 0
f 5 6 7 8
"""


def stage():
    scene = glint.Scene()
    scene.camera = FRONT
    return scene


def run(*arguments, program="glint"):
    return subprocess.run([BUILD / program, *map(str, arguments)], capture_output=True, text=True, timeout=120)


def centres(frame):
    width, height = frame.size
    return np.stack(np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5), axis=-1)


def same_pixels(a, b):
    return a.layers == b.layers and all(np.array_equal(a[name], b[name], equal_nan=True) for name in a.layers)
