"""A scene that stays on its processor between renders."""

import dataclasses
import json
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import (
    FilePath,
    Range,
    array_of,
    one_of,
    path_of,
    range_of,
    settings_of,
    to_json,
    variations_of,
    whole_number,
)
from ._cameras import Cameras, from_rows, look_normalized, to_rows
from ._frames import Frames
from ._images import Images
from ._shapes import Mesh, Shape, Spheres
from ._surfaces import Surfaces, unpack_surfaces

Source = (
    FilePath
    | bytes
    | bytearray
    | memoryview
    | Mapping[str, Any]
    | Mesh
    | Spheres
    | Sequence[Mesh | Spheres]
)


@dataclasses.dataclass(frozen=True, eq=False)
class Object:
    """One of a scene's objects.

    Attributes:
        id: Its number in the object pass.
        name: The scene's name for it, or else its file's.
        category: The scene's category for it, or else its name.
        parts: Its first and last number in the id pass.
        matrix: (4, 4): from its file's coordinates to the world.
    """

    id: int
    name: str
    category: str
    parts: tuple[int, int]
    matrix: NDArray[np.float64]


@dataclasses.dataclass(frozen=True, eq=False)
class Info:
    """What a scene holds, and where it is drawn.

    Attributes:
        backend: "cuda", "cpu" or "reference".
        hardware: The processor's name.
        triangles: With every instance counted.
        spheres: The same for spheres.
        bounds: (2, 3): the lowest and the highest corner.
        repairs: The kind and the detail of each.
        clips: The name, the start and the end in seconds of each of the first object's.
        objects: In the order of the object pass.
    """

    backend: str
    hardware: str
    triangles: int
    spheres: int
    bounds: NDArray[np.float64]
    repairs: list[tuple[str, str]]
    clips: list[tuple[str, float, float]] = dataclasses.field(default_factory=list)
    objects: list[Object] = dataclasses.field(default_factory=list)


def _open(source: Source, format: str | None, options: _core.Options) -> _core.Scene:
    if isinstance(source, bytes | bytearray | memoryview):
        return _core.Scene.from_bytes(np.frombuffer(source, np.uint8), format or "glb", options)
    if format is not None:
        raise ValueError("format: it is for a source of bytes")
    if isinstance(source, str | os.PathLike):
        return _core.Scene.load(path_of("source", source), options)
    if isinstance(source, Mapping):
        return _core.Scene.from_json(to_json("scene", source), options)
    arrays = []
    several = isinstance(source, Sequence)
    for shape in source if several else [source]:  # type: ignore[union-attr]
        if not isinstance(shape, Shape):
            raise TypeError(
                "source: expected a path, bytes, a scene as a dict, or one or more of Mesh and "
                f"Spheres; got {'a list with ' if several else ''}{type(shape).__name__}"
            )
        arrays.append(shape._arrays)
    return _core.Scene.from_shapes(arrays, options)


_cpu_warnings: set[str] = set()


def _warn_of_cpu(text: str) -> None:
    """Once in a process, from whichever line the scenes are made."""
    if text and text not in _cpu_warnings:
        _cpu_warnings.add(text)
        warnings.warn(text, RuntimeWarning, stacklevel=3)


def _pass_names(passes: str | Sequence[str]) -> list[str]:
    if not isinstance(passes, Iterable):
        raise TypeError(f'passes: expected names such as ["color", "depth"], got {passes!r}')
    known = [name for name in _core.Pass.__members__ if not name.startswith("float_")]
    given = passes.split(",") if isinstance(passes, str) else passes
    return list(dict.fromkeys(one_of("passes", name, known) for name in given))


class Scene:
    """Geometry, materials and lights, loaded once and rendered many times.

    Threads may share a scene, and take turns. Other Python threads run while it works.

    Args:
        source: The path of an asset or a scene file, the bytes of an asset that needs no other
            file, a scene as a dict, or one or more of `Mesh` and `Spheres`.
        format: The extension that those bytes would have. The default is "glb".
        size: Pixels: one number, or (width, height). The default is the scene's, or 512.
        samples: Rays for each pixel. The default is the scene's, or 4.
        look: Built-in light: "preview", "studio", "trellis", "zero123", "cad" or "thumbnail".
        fov: The full vertical angle in degrees. The default is the scene's, or 40.
        animation: The name or the index of a clip. The default is the first.
        time: Seconds into it. Later, set "objects.0.time".
        frames: Equal steps through it, under one normalisation. Set "frame" to go to each.
        settings: Changes to the scene, as for `set`.
        template: A scene file with lights, materials and settings for an asset or shapes.
        up: The up axis of an asset or shapes.
        normalize: Centres an asset or shapes and scales the longest side to 1, as `batch` does.
        as_blender: Reads, poses and measures an asset as the presets do, which follow Blender.
        backend: "auto" takes a GPU if one works, and warns once if it has to pass one over.
            "reference" is the plain, slow CPU renderer that the others are checked against.
        device: Which GPU. By default, the first that works.
        strict: Makes every repair an error. Otherwise those that show are warnings.
        allow_read: Folders that an asset may read from, besides its own.
        limits: Changes to the limits on input, such as {"triangles": 200_000_000}.

    Raises:
        Error: A file, the scene or the machine is at fault.
    """

    def __init__(
        self,
        source: Source,
        *,
        format: str | None = None,
        size: int | tuple[int, int] | None = None,
        samples: int | None = None,
        look: Literal["preview", "studio", "trellis", "zero123", "cad", "thumbnail"] | None = None,
        fov: float | None = None,
        animation: str | int | None = None,
        time: float | None = None,
        frames: int | None = None,
        settings: Mapping[str, Any] | None = None,
        template: FilePath | None = None,
        up: Literal["x", "y", "z", "-x", "-y", "-z"] = "y",
        normalize: bool = False,
        as_blender: bool = False,
        backend: Literal["auto", "cuda", "cpu", "reference"] = "auto",
        device: int | None = None,
        strict: bool = False,
        allow_read: FilePath | Sequence[FilePath] = (),
        limits: Mapping[str, int] | None = None,
    ) -> None:
        first: dict[str, Any] = {}
        if size is not None:
            sides = np.broadcast_to(array_of("size", size, (), (2,), integers=True), 2)
            first["image.width"], first["image.height"] = sides
        keys: dict[str, Any] = {"image.samples": samples, "look": look, "camera.fov": fov}
        keys |= {"frames": frames, "objects.0.animation": animation, "objects.0.time": time}
        first |= {key: value for key, value in keys.items() if value is not None}
        if one_of("up", up, ("x", "y", "z", "-x", "-y", "-z")) not in ("y", "z"):
            first["objects.0.up"] = up
        if isinstance(allow_read, str | os.PathLike):
            allow_read = [allow_read]
        options = _core.Options(
            one_of("backend", backend, ("auto", "cuda", "cpu", "reference")),
            -1 if device is None else whole_number("device", device, 0, 2**31 - 1),
            "" if template is None else path_of("template", template),
            settings_of(first) + settings_of({} if settings is None else settings),
            up != "y",
            bool(normalize),
            bool(strict),
            [path_of("allow_read", folder) for folder in allow_read],
            ["=".join(pair) for pair in settings_of({} if limits is None else limits, "limits")],
            bool(as_blender),
        )
        self._scene = _open(source, format, options)
        _warn_of_cpu(self._scene.backend_warning())
        # Reentrant, or a signal handler that uses the scene would wait for its own thread.
        self._lock = threading.RLock()
        self._name = os.fspath(source) if isinstance(source, str | os.PathLike) else "scene"
        self._warned: list[tuple[str, str]] = []
        self._warn_of_repairs()

    @property
    def info(self) -> Info:
        """Counts, bounds, repairs and the back end."""
        with self._turn():
            backend, hardware, triangles, spheres, low, high, repairs, clips, rows = (
                self._scene.info()
            )
        objects = [
            Object(number, name, category, (parts[0], parts[1]), np.reshape(matrix, (4, 4)))
            for number, (name, category, parts, matrix) in enumerate(rows, 1)
        ]
        return Info(
            backend, hardware, triangles, spheres, np.array([low, high]), repairs, clips, objects
        )

    def surfaces(self) -> Surfaces:
        """The placed meshes, their materials and their textures, in the world of the cameras."""
        with self._turn():
            return unpack_surfaces(*self._scene.surfaces())

    def set(self, settings: Mapping[str, Any]) -> None:
        """Changes values of the scene, such as {"materials.red.gloss": 0.2, "lights": [...]}.

        The keys are those of a scene file, and None removes one. If any is wrong, none applies.
        The geometry and its BVH stay, unless an object or the colour space changes.
        """
        with self._turn():
            self._scene.set(settings_of(settings))
        self._warn_of_repairs()

    def vary(
        self, variations: Mapping[str, Any], *, seed: int = 0, view: int | None = None
    ) -> dict[str, Any]:
        """Draws values, sets them and returns them, as `--vary` does for a file of this name.

        Args:
            variations: For each key, (low, high) or a list of values. "environment.file" also
                takes a folder of panoramas.
            seed: The values depend on this and on the file's name alone.
            view: Gives the values that `--vary-view` draws for the view of this number.
        """
        number = None if view is None else whole_number("view", view, 0, 2**63)
        with self._turn():
            drawn = self._scene.vary(
                variations_of(variations), whole_number("seed", seed, 0, 2**64 - 1), number
            )
        self._warn_of_repairs()
        return {key: json.loads(value) for key, value in drawn}

    def cameras(
        self,
        views: FilePath = "camera",
        *,
        elevation: Range | None = None,
        distance: Range | Literal["fit"] | None = None,
        fov: Range | None = None,
        seed: int = 0,
    ) -> Cameras:
        """Chooses views as `shadecast batch` does.

        Args:
            views: "sphere:N", "upper:N", "ring:N", "random:N", "hammersley:N", "axes",
                "angles:AZ/EL,...", a camera file, or "camera" for the scene's own, which by
                default frames it.
            elevation: Degrees: a number, or (lowest, highest).
            distance: In longest sides of the subject: a number, or (nearest, farthest). By
                default nothing is cropped. "fit" is as near as its bounding sphere allows.
            fov: Degrees, in place of the scene's lens: a number, or (narrowest, widest).
            seed: Random choices depend on this and on the file's name alone.
        """
        return from_rows(self._choose(views, elevation, distance, fov, seed))

    def render(
        self,
        views: FilePath | Cameras = "camera",
        *,
        passes: str | Sequence[str] = "color",
        color_format: Literal["uint8", "float"] = "uint8",
        normal_space: Literal["world", "camera"] = "world",
        normal_format: Literal["uint8", "float"] = "uint8",
        progress: Callable[[str, float], object] | None = None,
    ) -> Frames:
        """Draws all the views, and returns when they are complete.

        Args:
            views: `Cameras`, or text for `cameras` such as "sphere:24".
            passes: Any of "color", "depth", "normal", "albedo", "id", "object", "position",
                "material" and "flow".
            color_format: The type of the color pass.
            normal_space: The axes of the normal pass.
            normal_format: Its type.
            progress: Called now and then with "baking" or "drawing", and the share that is done.
        """
        names = _pass_names(passes)
        formats = {"color": color_format, "normal": normal_format}
        floats = [
            x for x in formats if one_of(f"{x}_format", formats[x], ("uint8", "float")) == "float"
        ]
        wanted = [_core.Pass[f"float_{x}" if x in floats else x] for x in names]
        camera_normals = one_of("normal_space", normal_space, ("world", "camera")) == "camera"
        on_main_thread = threading.current_thread() is threading.main_thread()
        with self._turn():  # One turn, as the lens depends on the image's size.
            rows = self._rows_of(views)
            drawn = self._scene.render(rows, wanted, camera_normals, on_main_thread, progress)
        self._warn_of_repairs()
        if isinstance(views, Cameras) and look_normalized(rows, drawn[0].size[2]):
            warnings.warn(
                "intrinsics: expected pixels, but they look like shares of the image; multiply "
                "their first row by the width and their second by the height",
                stacklevel=2,
            )
        return Frames(dict(zip(names, map(Images, drawn, names), strict=True)), rows)

    def __reduce__(self) -> Any:
        raise TypeError("shadecast.Scene cannot be pickled; make it in the process that renders")

    def __repr__(self) -> str:
        info = self.info
        return (
            f"<shadecast.Scene: {info.triangles} triangles and {info.spheres} spheres "
            f"on {info.backend} ({info.hardware})>"
        )

    def _turn(self) -> AbstractContextManager[bool]:
        _core.refuse_if_forked()  # First, as a fork may have copied the lock while it was held.
        return self._lock

    def _choose(
        self,
        views: FilePath,
        elevation: Range | None,
        distance: Range | str | None,
        fov: Range | None,
        seed: int,
    ) -> NDArray[np.float64]:
        fits = isinstance(distance, str) and bool(one_of("distance", distance, ("fit",)))
        with self._turn():
            table = self._scene.cameras(
                path_of("views", views),
                range_of("elevation", elevation),
                None if isinstance(distance, str) else range_of("distance", distance),
                whole_number("seed", seed, 0, 2**64 - 1),
                range_of("fov", fov),
                fits,
            )
        return np.frombuffer(table).reshape(-1, 21)

    def _rows_of(self, views: FilePath | Cameras) -> NDArray[np.float64]:
        if isinstance(views, str | os.PathLike):
            return self._choose(views, None, None, None, 0)
        if not isinstance(views, Cameras):
            raise TypeError(
                'views: expected text such as "sphere:24", a path, or Cameras(poses, intrinsics); '
                f"got {type(views).__name__}"
            )
        if views.intrinsics is None:
            lens = self.cameras("ring:1")
            assert lens.intrinsics is not None
            views = Cameras(views.poses, lens.intrinsics[0], orthographic=lens.orthographic[0])
        return to_rows(views)

    def _warn_of_repairs(self) -> None:
        with self._turn():
            repairs = self._scene.info()[6]
        for kind, detail in repairs:
            if (kind, detail) not in self._warned:
                warnings.warn(f"{self._name}: {kind}: {detail}", stacklevel=3)
        self._warned = repairs
