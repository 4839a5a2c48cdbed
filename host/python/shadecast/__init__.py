"""Renders meshes and spheres from many views at once, on a GPU or the CPU.

>>> scene = shadecast.Scene("koala.obj", size=256)
>>> frames = scene.render("sphere:64", passes=["color", "depth"])
>>> torch.from_dlpack(frames.color).shape
torch.Size([64, 256, 256, 4])
"""

import os
import sys

from . import trellis2
from ._batch import batch
from ._cameras import Cameras
from ._core import Error
from ._core import version as __version__
from ._frames import Frames
from ._images import Images
from ._scene import Info, Object, Scene
from ._shapes import Mesh, Spheres
from ._surfaces import Map, Material, Part, Surfaces

# The converters then find what pip has installed beside this package.
os.environ.setdefault("SHADECAST_PYTHON", sys.executable or "")

__all__ = [
    "Cameras",
    "Error",
    "Frames",
    "Images",
    "Info",
    "Map",
    "Material",
    "Mesh",
    "Object",
    "Part",
    "Scene",
    "Spheres",
    "Surfaces",
    "__version__",
    "batch",
    "trellis2",
]
