"""The picture that a notebook shows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_VIEWS = 8
_WIDEST = 1024  # Pixels, of one view or one row of views.


def _colored(images: NDArray[Any]) -> NDArray[Any]:
    if images.dtype == np.uint8:
        return images
    if images.shape[-1] == 4:  # Linear light.
        return np.asarray(255 * np.clip(images, 0, 1) ** np.array([1 / 2.2] * 3 + [1]))
    if images.shape[-1] > 1:  # Vectors, with 0 as grey.
        rgba = np.full((*images.shape[:-1], 4), 127.5)
        rgba[..., : images.shape[-1]] += 127.5 * images / (np.abs(images).max() or 1)
        rgba[..., 3] = 255 * images.any(axis=-1)
        return rgba
    covered = images > 0
    if images.dtype == np.int32:
        # Multiples of an irrational number spread neighbouring ids far apart in hue.
        rgb = 150 + 100 * np.cos(2 * np.pi * (0.618034 * images + np.array([0, 1, 2]) / 3))
    else:
        near, far = (images[covered].min(), images.max()) if covered.any() else (0, 0)
        rgb = np.repeat(230 - 200 * (images - near) / (far - near or 1), 3, axis=-1)
    return np.concatenate([rgb * covered, 255 * covered], axis=-1)


def _step(images: NDArray[Any]) -> int:
    count, height, width, _ = images.shape
    return int(max(1, min(-(-count * width // _WIDEST), height, width)))


def sheet(images: NDArray[Any]) -> NDArray[np.uint8]:
    """The views in a row, shrunk to fit. Near depths are bright, and each id has a colour."""
    skip = max(1, _step(images) // 2)  # A few samples a pixel do, and need little memory.
    images = images[:, ::skip, ::skip]
    count, height, width, _ = images.shape
    step = _step(images)
    rows, columns = height // step, width // step
    rgba = _colored(images[:, : rows * step, : columns * step]).astype(np.float32)
    # Weighted by alpha, so that the transparent background does not darken edges.
    rgba[..., :3] *= rgba[..., 3:]
    small = rgba.reshape(count, rows, step, columns, step, 4).mean(axis=(2, 4))
    small[..., :3] /= np.maximum(small[..., 3:], 1e-6)
    return np.concatenate(list(small.round().astype(np.uint8)), axis=1)
