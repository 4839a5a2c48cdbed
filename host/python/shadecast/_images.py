"""One pass of many views, and its ways to other libraries."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arguments import FilePath, path_of, whole_number
from ._preview import MOST_VIEWS, sheet

_CPU, _CUDA = 1, 2  # DLPack's device types.


class Images:
    """One pass, shaped (views, height, width, channels), on the processor that drew it.

    `Frames` gives the type and the channels of each pass.
    `numpy.asarray` brings it to the host. `from_dlpack` of PyTorch, CuPy or JAX takes it where it
    is, without a copy. Either stays valid after this object and its scene are gone.

    Attributes:
        shape: (views, height, width, channels).
        dtype: NumPy's name for the type of a channel.
    """

    def __init__(self, images: _core.Images, name: str) -> None:
        self._images = images
        self._name = name
        scalar, channels = images.pixel
        self.dtype: np.dtype[Any] = np.dtype(scalar)
        self.shape: tuple[int, int, int, int] = (*images.size, channels)

    @property
    def device(self) -> str:
        """Where the pixels are: "cpu", "cuda:0" and so on."""
        return "cpu" if self._images.device < 0 else f"cuda:{self._images.device}"

    def numpy(self) -> NDArray[Any]:
        """The pixels on the host: a new copy of a GPU's, and a view of the CPU's."""
        if self._images.device >= 0:
            return self._download(len(self))
        return np.asarray(_HostMemory(self))

    def save(self, path: FilePath, view: int = 0) -> None:
        """Writes one view: an RGBA pass as .png, and any other as .npy."""
        self._images.save(path_of("path", path), whole_number("view", view, 0, len(self) - 1))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """What `numpy.asarray` calls."""
        on_gpu = self._images.device >= 0
        dtype = self.dtype if dtype is None else dtype
        if copy is False and (on_gpu or np.dtype(dtype) != self.dtype):
            raise ValueError(f"{self!r} cannot become this NumPy array without a copy")
        return self.numpy().astype(dtype, copy=bool(copy) and not on_gpu)

    def __dlpack_device__(self) -> tuple[int, int]:
        """DLPack's device type and number."""
        return (_CPU, 0) if self._images.device < 0 else (_CUDA, self._images.device)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """A DLPack capsule. The pixels and any copy are complete, so every stream may read them."""
        own = self.__dlpack_device__()
        target = own if dl_device is None else (int(dl_device[0]), int(dl_device[1]))
        if target not in (own, (_CPU, 0)):
            raise BufferError(f"the images are on {self.device}, and can be copied only to the CPU")
        if stream is not None:
            # PyTorch names its CUDA stream even when it asks for a copy on the CPU.
            if own[0] == _CPU and stream != -1:
                raise ValueError(f"stream: expected None for the CPU, got {stream!r}")
            if whole_number("stream", stream, -1, 2**64 - 1) == 0:
                raise ValueError("stream: 0 is ambiguous; CUDA's default streams are 1 and 2")
        to_host = target != own
        if to_host and copy is False:
            raise BufferError(f"the images are on {self.device}, and need a copy to reach the CPU")
        images = self._images.clone() if copy and not to_host else self._images
        versioned = max_version is not None and max_version[0] >= 1
        return images.to_dlpack(versioned, to_host, to_host or bool(copy))

    def __getitem__(self, index: NoReturn) -> NoReturn:
        raise TypeError("shadecast.Images cannot be indexed; index its numpy() or from_dlpack")

    def __len__(self) -> int:
        return self.shape[0]

    def __reduce__(self) -> Any:
        raise TypeError("shadecast.Images cannot be pickled; send its numpy() instead")

    def __repr__(self) -> str:
        return f"<shadecast.Images: {self._name} {self.shape} {self.dtype} on {self.device}>"

    def _repr_png_(self) -> bytes:
        return _core.encode_png(self._sheet())

    def _sheet(self) -> NDArray[np.uint8]:
        return sheet(self._download(min(len(self), MOST_VIEWS)))

    def _download(self, count: int) -> NDArray[Any]:
        host = np.empty((count, *self.shape[1:]), self.dtype)
        self._images.copy_to_host(host.view(np.uint8))
        return host


class _HostMemory:
    """Lends the CPU's pixels to NumPy, whose from_dlpack would make them read-only before 2.1."""

    def __init__(self, images: Images) -> None:
        self.owner = images
        self.__array_interface__ = {
            "version": 3,
            "shape": images.shape,
            "typestr": images.dtype.str,
            "data": (images._images.address, False),
        }
