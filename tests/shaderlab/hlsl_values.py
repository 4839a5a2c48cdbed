"""HLSL's types, conversions and operators, worked out in NumPy from the language's rules.

A value is held several times over. Whatever a float would round is nudged differently in each
copy, so an expression whose copies disagree hangs on rounding, and is not used.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

BASES = ["bool", "int", "uint", "float"]  # In the order of promotion.
COPIES = 8
TOLERANCE = 2e-4  # Relative above 1, and absolute below.
ATOM, PREFIX, CHOICE = 13, 12, 1  # Precedences; those of binary operators lie between.
Shape = tuple[int, ...]


class Unusable(Exception):
    """HLSL refuses the expression or leaves its value open, or rounding decides that."""


def require(condition: object) -> None:
    if not np.all(condition):
        raise Unusable


def type_name(base: str, shape: Shape) -> str:
    return base + "x".join(map(str, shape))


@dataclass(frozen=True)
class Value:
    text: str
    base: str
    copies: np.ndarray  # Doubles, whose first axis runs over the copies.
    precedence: int = ATOM

    @property
    def shape(self) -> Shape:
        return self.copies.shape[1:]

    @property
    def type(self) -> str:
        return type_name(self.base, self.shape)

    def within(self, precedence: int) -> str:
        """Its text as an operand, with brackets only if they are needed."""
        return self.text if self.precedence >= precedence else f"({self.text})"


def result(text: str, base: str, copies: np.ndarray, precedence: int = ATOM) -> Value:
    copies = np.asarray(copies, float)
    require(np.abs(copies) < 1e38)  # A float would overflow.
    if base in ("int", "uint"):
        least = -(2.0**31) if base == "int" else 0.0
        require(np.abs(copies) < 2.0**52)
        copies = (copies - least) % 2.0**32 + least
    allowed = TOLERANCE / 4 * np.maximum(np.abs(copies[0]), 1) * (base == "float")
    require(np.abs(copies - copies[0]) <= allowed)
    return Value(text, base, copies + 0.0, precedence)


def rounded(copies: np.ndarray, size: np.ndarray | float = 0.0, always: bool = False) -> np.ndarray:
    """Nudges all but short binary fractions. `size` is that of the terms that went into a sum."""
    require(np.abs(copies) < 1e38)
    size = np.maximum(np.abs(copies), size)
    exact = (copies * 1024 % 1 == 0) & (size < 4096) & (not always)
    noise = np.random.default_rng(int(abs(copies.flat[0]) * 1e6 % 1e9)).normal(size=copies.shape)
    noise[:3] = np.reshape([0, 1, -1], (3,) + (1,) * (copies.ndim - 1))
    return copies + np.where(exact, 0, 1e-6 * noise * np.maximum(size, 0.25))


def convert(value: Value, base: str, shape: Shape | None = None) -> Value:
    """A scalar spreads, a longer value loses its end, and a float is cut towards zero."""
    copies = value.copies
    shape = value.shape if shape is None else shape
    if not value.shape:
        copies = np.broadcast_to(copies.reshape(-1, *[1] * len(shape)), (COPIES, *shape))
    elif not shape:
        copies = copies.reshape(COPIES, -1)[:, 0]
    else:
        require(len(shape) == len(value.shape) and np.all(np.array(shape) <= value.shape))
        copies = copies[(slice(None), *map(slice, shape))]
    if base == "bool":
        copies = copies != 0
    elif value.base == "float" and base != "float":
        require((copies < 2.0**23) & (copies > (-(2.0**23) if base == "int" else -1)))
        copies = np.trunc(copies)
    elif base == "float" != value.base:
        copies = copies.astype(np.float32)
    return result(value.text, base, copies, value.precedence)


def unify(values: list[Value], least: str) -> list[Value]:
    """Operands meet in the highest base, and in the smallest shape that is not a scalar."""
    base = max([least] + [value.base for value in values], key=BASES.index)
    shapes = [value.shape for value in values if value.shape]
    require(len({len(shape) for shape in shapes}) <= 1)
    smallest = tuple(int(side) for side in np.min(shapes, axis=0)) if shapes else ()
    require(not shapes or smallest in shapes)
    return [convert(value, base, smallest) for value in values]


def on_integers(operation: Callable) -> Callable:
    return lambda a, b: operation(a.astype(np.int64), b.astype(np.int64))


OPERATORS: dict[str, tuple[int, Callable]] = {
    "||": (2, np.logical_or),
    "&&": (3, np.logical_and),
    "|": (4, on_integers(np.bitwise_or)),
    "^": (5, on_integers(np.bitwise_xor)),
    "&": (6, on_integers(np.bitwise_and)),
    "==": (7, np.equal),
    "!=": (7, np.not_equal),
    "<": (8, np.less),
    ">": (8, np.greater),
    "<=": (8, np.less_equal),
    ">=": (8, np.greater_equal),
    "<<": (9, on_integers(lambda a, b: a << (b & 31))),
    ">>": (9, on_integers(lambda a, b: a >> (b & 31))),
    "+": (10, np.add),
    "-": (10, np.subtract),
    "*": (11, np.multiply),
    "/": (11, np.divide),
    "%": (11, np.fmod),
}


def binary(op: str, left: Value, right: Value) -> Value:
    precedence, operation = OPERATORS[op]
    text = f"{left.within(precedence)} {op} {right.within(precedence + 1)}"
    a, b = unify([left, right], "int")
    base = a.base
    if op in ("|", "^", "&", "<<", ">>"):
        require(base != "float")
    if op in ("<<", ">>"):  # The count does not change the type.
        base = max("int", left.base, key=BASES.index)
        a = convert(left, base, a.shape)
    if op in ("/", "%"):
        require(b.copies != 0)
    copies = np.asarray(operation(a.copies, b.copies), float)
    if precedence in (2, 3, 7, 8):
        return result(text, "bool", copies, precedence)
    if base != "float":
        return result(text, base, np.trunc(copies), precedence)
    size = np.abs(a.copies) if op in "+-%" else 0.0
    return result(text, base, rounded(copies, size), precedence)


def unary(op: str, operand: Value) -> Value:
    text = f"{op} {operand.within(PREFIX)}"
    if op == "!":
        return result(text, "bool", operand.copies == 0, PREFIX)
    (value,) = unify([operand], "int")
    require(op != "~" or value.base != "float")
    copies = {"+": value.copies, "-": -value.copies, "~": -value.copies - 1}[op]
    return result(text, value.base, copies, PREFIX)


def choice(test: Value, first: Value, second: Value) -> Value:
    text = f"{test.within(CHOICE + 1)} ? {first.text} : {second.within(CHOICE)}"
    tests, a, b = unify([convert(test, "bool"), first, second], "bool")
    return result(text, a.base, np.where(tests.copies != 0, a.copies, b.copies), CHOICE)


def renamed(value: Value, text: str) -> Value:
    return replace(value, text=text, precedence=ATOM)
