"""What one call of `Scene.render` made."""

import functools

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._cameras import Cameras, from_rows
from ._images import Images


class Frames:
    """The passes of many views. In a notebook it shows the first views of each pass."""

    def __init__(self, passes: dict[str, Images], rows: NDArray[np.float64]) -> None:
        self._passes = passes
        self._rows = rows

    @functools.cached_property
    def cameras(self) -> Cameras:
        """The pose and intrinsics of each view."""
        return from_rows(self._rows)

    @property
    def color(self) -> Images:
        """uint8 sRGB with straight alpha.

        With color_format="float", float32 linear light with the exposure and no tone map.
        """
        return self._pass("color")

    @property
    def albedo(self) -> Images:
        """uint8 sRGB with straight alpha: the colour without light."""
        return self._pass("albedo")

    @property
    def normal(self) -> Images:
        """uint8: the shading normal as n / 2 + 1 / 2, and alpha 0 for the background.

        With normal_format="float", float32 unit vectors, and 0 for the background.
        """
        return self._pass("normal")

    @property
    def depth(self) -> Images:
        """float32 distance along the viewing axis in scene units, and 0 for the background."""
        return self._pass("depth")

    @property
    def id(self) -> Images:
        """int32: a number from 1 for each part of each object, and 0 for the background."""
        return self._pass("id")

    @property
    def object(self) -> Images:
        """int32: a number from 1 for each of `Info.objects`, and 0 for the background."""
        return self._pass("object")

    @property
    def position(self) -> Images:
        """float32 x, y and z in scene units, and 0 for the background."""
        return self._pass("position")

    @property
    def material(self) -> Images:
        """uint8, linear: roughness in green, metalness in blue, and coverage in alpha."""
        return self._pass("material")

    @property
    def flow(self) -> Images:
        """float32 pixels, right and down, that the surface moves until the next frame."""
        return self._pass("flow")

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<shadecast.Frames: {len(self)} views of {', '.join(self._passes)}>"

    def _repr_png_(self) -> bytes:
        return _core.encode_png(np.concatenate([each._sheet() for each in self._passes.values()]))

    def _pass(self, name: str) -> Images:
        if name not in self._passes:
            raise AttributeError(f"{name} was not rendered; ask for passes={[*self._passes, name]}")
        return self._passes[name]
