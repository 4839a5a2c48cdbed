"""Renders meshes and spheres from many views at once, on a GPU or the CPU.

>>> scene = shadecast.Scene("koala.obj", size=256)
>>> frames = scene.render("sphere:64", passes=["color", "depth"])
>>> torch.from_dlpack(frames.color).shape
torch.Size([64, 256, 256, 4])
"""

import os
import sys

from ._batch import batch
from ._cameras import Cameras
from ._core import Error
from ._core import version as __version__
from ._frames import Frames
from ._images import Images
from ._scene import Info, Scene
from ._shapes import Mesh, Spheres

# The converters for USD and .blend then find what pip has installed beside this package.
os.environ.setdefault("SHADECAST_PYTHON", sys.executable or "")

__all__ = [
    "Cameras",
    "Error",
    "Frames",
    "Images",
    "Info",
    "Mesh",
    "Scene",
    "Spheres",
    "__version__",
    "batch",
]
