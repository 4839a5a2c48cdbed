import enum
from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

version: str

class Error(RuntimeError): ...

class Pass(enum.Enum):
    color = 0
    albedo = 1
    normal = 2
    depth = 3
    id = 4
    position = 5
    material = 6
    flow = 7
    float_normal = 8
    object = 9
    float_color = 10

class Images:
    @property
    def device(self) -> int: ...
    @property
    def size(self) -> tuple[int, int, int]: ...
    @property
    def pixel(self) -> tuple[str, int]: ...
    @property
    def address(self) -> int: ...
    def copy_to_host(self, host: NDArray[np.uint8], /) -> None: ...
    def clone(self) -> Images: ...
    def save(self, path: str | PathLike[str], view: int, /) -> None: ...
    def to_dlpack(self, versioned: bool, to_host: bool, copied: bool, /) -> Any: ...

class Options:
    def __init__(
        self,
        backend: str,
        device: int,
        scene_template: str | PathLike[str],
        settings: Sequence[tuple[str, str]],
        z_up: bool,
        normalize: bool,
        strict: bool,
        allow_read: Sequence[str | PathLike[str]],
        limits: Sequence[str],
        as_blender: bool,
        /,
    ) -> None: ...

class Scene:
    @staticmethod
    def load(path: str | PathLike[str], options: Options, /) -> Scene: ...
    @staticmethod
    def from_json(text: str, options: Options, /) -> Scene: ...
    @staticmethod
    def from_shapes(shapes: Sequence[tuple[NDArray[Any], ...]], options: Options, /) -> Scene: ...
    @staticmethod
    def from_bytes(data: NDArray[np.uint8], format: str, options: Options, /) -> Scene: ...
    def vary(
        self, variations: Sequence[str], seed: int, view: int | None, /
    ) -> list[tuple[str, str]]: ...
    def set(self, settings: Sequence[tuple[str, str]], /) -> None: ...
    def info(
        self,
    ) -> tuple[
        str,
        str,
        int,
        int,
        list[float],
        list[float],
        list[tuple[str, str]],
        list[tuple[str, float, float]],
        list[tuple[str, str, list[int], list[float]]],
    ]: ...
    def surfaces(self) -> tuple[list[Any], list[Any], list[Any]]: ...
    def backend_warning(self) -> str: ...
    def cameras(
        self,
        views: str | PathLike[str],
        elevation: tuple[float, float] | None,
        distance: tuple[float, float] | None,
        seed: int,
        fov: tuple[float, float] | None,
        fit: bool,
    ) -> bytes: ...
    def render(
        self,
        cameras: NDArray[np.float64],
        passes: Sequence[Pass],
        camera_normals: bool,
        on_main_thread: bool,
        progress: Callable[[str, float], object] | None,
        /,
    ) -> list[Images]: ...

def encode_png(pixels: NDArray[np.uint8], /) -> bytes: ...
def refuse_if_forked() -> None: ...
