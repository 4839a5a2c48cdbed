"""HLSL's intrinsic functions, on the values of hlsl_values.py."""

from collections.abc import Callable

import numpy as np
from hlsl_values import COPIES, Value, binary, convert, require, result, rounded, unify


def smoothstep(low: np.ndarray, high: np.ndarray, x: np.ndarray) -> np.ndarray:
    require(high - low > 0.1)
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def clamp(x: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    require(low <= high)
    return np.clip(x, low, high)


def power(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    require(x > 0)
    return x**y


def atan2(y: np.ndarray, x: np.ndarray) -> np.ndarray:
    require((y != 0) | (x > 0))  # The sign of a zero would count.
    return np.arctan2(y, x)


# Element by element: the number of arguments, the least base, and the function.
EXACT: dict[str, tuple[int, str, Callable]] = {
    "abs": (1, "int", np.abs),
    "min": (2, "int", np.minimum),
    "max": (2, "int", np.maximum),
    "clamp": (3, "int", clamp),
    "mad": (3, "int", lambda a, b, c: a * b + c),
    "floor": (1, "float", np.floor),
    "ceil": (1, "float", np.ceil),
    "round": (1, "float", np.rint),
    "trunc": (1, "float", np.trunc),
    "frac": (1, "float", lambda x: x - np.floor(x)),
    "saturate": (1, "float", lambda x: np.clip(x, 0, 1)),
    "step": (2, "float", lambda edge, x: 1.0 * (x >= edge)),
    "fmod": (2, "float", np.fmod),
    "lerp": (3, "float", lambda a, b, t: a + t * (b - a)),
}
INEXACT: dict[str, tuple[int, str, Callable]] = {
    name: (1, "float", getattr(np, name.replace("a", "arc", name[0] == "a")))
    for name in [
        "sin",
        "cos",
        "tan",
        "asin",
        "acos",
        "atan",
        "sinh",
        "cosh",
        "tanh",
        "exp",
        "exp2",
        "log",
        "log2",
        "log10",
        "sqrt",
    ]
} | {
    "degrees": (1, "float", np.degrees),
    "radians": (1, "float", np.radians),
    "rsqrt": (1, "float", lambda x: x**-0.5),
    "rcp": (1, "float", lambda x: 1 / x),
    "pow": (2, "float", power),
    "atan2": (2, "float", atan2),
    "ldexp": (2, "float", lambda x, e: x * 2**e),
    "smoothstep": (3, "float", smoothstep),
}
ARGUMENTS = {name: row[0] for name, row in (EXACT | INEXACT).items()}
ARGUMENTS |= dict.fromkeys(
    ["sign", "any", "all", "length", "normalize", "transpose", "determinant"], 1
)
ARGUMENTS |= dict.fromkeys(["dot", "distance", "cross", "reflect", "mul"], 2)


def sum_of_products(base: str, pattern: str, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    total, size = np.einsum(pattern, a, b), np.einsum(pattern, np.abs(a), np.abs(b))
    require(size < 2.0**52)
    return rounded(total, size) if base == "float" else total


def mul(text: str, left: Value, right: Value) -> Value:
    """A vector is a row on the left, and a column on the right. A long one is cut."""
    if not left.shape or not right.shape:
        product = binary("*", left, right)
        return result(text, product.base, product.copies)
    base = unify([convert(v, v.base, ()) for v in (left, right)], "int")[0].base
    a, b = convert(left, base).copies, convert(right, base).copies
    inner = min(a.shape[-1], b.shape[1])
    require(a.shape[-1] == inner or a.ndim == 2)
    require(b.shape[1] == inner or b.ndim == 2)
    rows, columns = "r" * (a.ndim - 2), "c" * (b.ndim - 2)
    pattern = f"n{rows}k,nk{columns}->n{rows}{columns}"
    return result(text, base, sum_of_products(base, pattern, a[..., :inner], b[:, :inner]))


def geometric(name: str, text: str, arguments: list[Value]) -> Value:
    values = unify(arguments, "int" if name == "dot" else "float")
    require(len(values[0].shape) == 1)
    a, b = values[0].copies, values[-1].copies
    dot = sum_of_products(values[0].base, "nk,nk->n", a, b)
    if name == "dot":
        return result(text, values[0].base, dot)
    if name == "cross":
        require(values[0].shape == (3,))
        copies = np.cross(a, b)
    elif name == "reflect":
        copies = a - 2 * dot[:, None] * b
    else:
        length = np.linalg.norm(a - b if name == "distance" else a, axis=1)
        copies = a / length[:, None] if name == "normalize" else length
    size = 0.0 if name in ("normalize", "length") else np.abs(a).max() * max(np.abs(b).max(), 1)
    return result(text, "float", rounded(copies, size, always=True))


def intrinsic(name: str, arguments: list[Value]) -> Value:
    text = f"{name}({', '.join(argument.text for argument in arguments)})"
    first = arguments[0]
    if name in EXACT or name in INEXACT:
        _, least, function = (EXACT | INEXACT)[name]
        values = unify(arguments, least)
        copies = function(*(value.copies for value in values))
        require(np.isfinite(copies))
        if name in INEXACT or (values[0].base == "float" and name in ("mad", "lerp")):
            size = np.prod([np.abs(value.copies).max() + 1 for value in values])
            copies = rounded(copies, 0.0 if name in INEXACT else size, always=name in INEXACT)
        return result(text, values[0].base, copies)
    if name == "sign":
        return result(text, "int", np.sign(first.copies))
    if name in ("any", "all"):
        return result(text, "bool", getattr(np, name)(first.copies.reshape(COPIES, -1), axis=1))
    if name == "mul":
        return mul(text, *arguments)
    if name not in ("transpose", "determinant"):
        return geometric(name, text, arguments)
    require(len(first.shape) == 2)
    if name == "transpose":
        return result(text, first.base, first.copies.swapaxes(1, 2))
    require(first.shape[0] == first.shape[1])
    matrix = convert(first, "float").copies
    size = np.abs(matrix).max() ** first.shape[0]
    return result(text, "float", rounded(np.linalg.det(matrix), size, always=True))
