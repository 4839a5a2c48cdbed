"""Checks of callers' arguments, each of which says what it expected."""

import json
import operator
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

FilePath = str | os.PathLike[str]
Range = float | tuple[float, float]

_EXAMPLES = {
    "settings": {"materials.red.gloss": 0.2},
    "limits": {"triangles": 200_000_000},
    "sweep": {"materials.red.gloss": [0.1, 0.9]},
    "vary": {"lights.0.intensity": (0.5, 2), "model": ["phong", "lambert"]},
}


def array_of(
    name: str, values: ArrayLike, *shapes: tuple[int | str, ...], integers: bool = False
) -> NDArray[Any]:
    """An array of numbers with one of `shapes`, in which a letter stands for any length from 1."""
    expected = " or ".join(str(shape).replace("'", "") for shape in shapes)
    if isinstance(getattr(values, "mask", None), np.ndarray) and np.ma.is_masked(values):
        raise ValueError(f"{name}: some values are masked; drop or fill them")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(
            f"{name}: expected shape {expected}, got rows of unequal length"
        ) from error
    except (TypeError, RuntimeError) as error:  # A tensor on a GPU, or one with gradients.
        raise TypeError(f"{name}: expected an array in host memory. {error}") from error
    if array.dtype.kind not in ("iu" if integers else "iuf") and array.size > 0:
        kind = "integers" if integers else "integers or floats"
        raise TypeError(f"{name}: expected {kind}, got dtype {array.dtype}")
    for shape in shapes:
        if len(shape) == array.ndim and all(
            got > 0 if isinstance(wanted, str) else got == wanted
            for wanted, got in zip(shape, array.shape, strict=True)
        ):
            return array
    empty = ", which is empty" if array.size == 0 else ""
    raise ValueError(f"{name}: expected shape {expected}, got {array.shape}{empty}")


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name}: expected an integer, got {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name}: expected {least} to {most}, got {number}")
    return number


def one_of(name: str, value: str, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name}: expected one of {', '.join(choices)}; got {value!r}")
    return value


def range_of(name: str, value: Range | None) -> tuple[float, float] | None:
    if value is None:
        return None
    low, high = np.broadcast_to(array_of(name, value, (), (2,)), 2)
    return float(low), float(high)


def path_of(name: str, value: FilePath) -> str:
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name}: expected a path, got {type(value).__name__}")
    if "\0" in (path := os.fsdecode(value)):
        raise ValueError(f"{name}: a path cannot hold a null character")
    return path


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.path.abspath(os.fsdecode(value))
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, np.floating):
        return float(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a scene holds numbers, text, lists and dicts, not {type(value).__name__}")


def to_json(name: str, value: Any) -> str:
    """Arrays become lists, and path objects absolute names."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=_plain)
        return text.encode().decode()
    except UnicodeError:
        raise ValueError(f"{name}: names in a scene must be UTF-8; rename the file") from None
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}") from None


def variations_of(variations: Mapping[str, Any]) -> list[str]:
    """As the text of --vary. A tuple is a range, a list has choices, and a path is a folder."""
    texts = []
    for (key, text), values in zip(
        settings_of(variations, "vary"), variations.values(), strict=True
    ):
        if isinstance(values, tuple) and len(values) == 2:
            text = ":".join(to_json(key, end) for end in values)
        elif not isinstance(values, tuple) and text.startswith("["):
            text = text[1:-1]
        elif isinstance(values, str | os.PathLike):
            text = path_of(key, values)
        else:
            raise TypeError(f"vary: expected (low, high) or a list of values for {key}, got {text}")
        texts.append(f"{key}={text}")
    return texts


def settings_of(settings: Mapping[str, Any], name: str = "settings") -> list[tuple[str, str]]:
    """Each key with its value as JSON."""
    if not isinstance(settings, Mapping) or not all(isinstance(key, str) for key in settings):
        raise TypeError(f"{name}: expected a dict such as {_EXAMPLES[name]}")
    return [(key, to_json(key, value)) for key, value in settings.items()]
