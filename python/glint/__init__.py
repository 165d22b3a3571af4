"""A path tracer for the GPU and the CPU, with arrays in and out.

scene = glint.load("chair.glb")
frame = glint.render(scene, size=(512, 512), spp=64, aov=["depth"])
frame.save("chair.png")
"""

import atexit

from glint import _core
from glint._camera import Camera
from glint._coco import CocoWriter
from glint._diff import Difference, diff
from glint._errors import DeviceError, GlintWarning, InputError
from glint._frame import Frame, Instance
from glint._object import Object
from glint._render import Progress, release, render, render_sequence
from glint._scene import RayHits, Scene, load

__all__ = [
    "Camera",
    "CocoWriter",
    "DeviceError",
    "Difference",
    "Frame",
    "GlintWarning",
    "InputError",
    "Instance",
    "Object",
    "Progress",
    "RayHits",
    "Scene",
    "diff",
    "load",
    "release",
    "render",
    "render_sequence",
]
__version__ = _core.version()

atexit.register(_core.stop_other_threads)
