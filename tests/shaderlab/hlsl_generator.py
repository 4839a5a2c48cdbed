"""Random, well-typed HLSL functions, each with the value that it must give."""

import random
from typing import NamedTuple

import numpy as np
from hlsl_intrinsics import ARGUMENTS, intrinsic
from hlsl_values import (
    ATOM,
    BASES,
    COPIES,
    OPERATORS,
    PREFIX,
    Shape,
    Unusable,
    Value,
    binary,
    choice,
    convert,
    renamed,
    require,
    result,
    type_name,
    unary,
)


class Case(NamedTuple):
    """`text` defines `uint <name>(int k)`, which gives the bits of the value's number k."""

    name: str
    text: str
    value: Value


class CaseWriter:
    """Draws one case. `_Zero` is a uniform, so what has it in it cannot be folded."""

    def __init__(self, name: str, seed: str) -> None:
        self.name, self.random = name, random.Random(seed)
        self.globals: list[str] = []
        self.statements: list[str] = []
        self.names = 0

    def case(self) -> Case:
        value = self.expression(self.random.randint(1, 3), self.shape())
        indices = ("".join(f"[{i}]" for i in at) for at in np.ndindex(value.shape))
        bits = "asuint" if value.base == "float" else "(uint)"
        numbers = ", ".join(f"{bits}(r{index})" for index in indices)
        # A parameter that has a variable's name and another type must not change anything.
        text = f"""{" ".join(self.globals)} float {self.name}_unused(float v1) {{ return v1 * v1; }}
            uint {self.name}(int k) {{ {" ".join(self.statements)} {value.type} r = {value.text};
              uint all[] = {{ {numbers} }}; return all[k]; }}"""
        return Case(self.name, text, value)

    def new_name(self, is_global: bool = False) -> str:
        self.names += 1
        return f"{self.name}_{self.names}" if is_global else f"v{self.names}"

    def base(self) -> str:
        return self.random.choices(BASES, [1, 3, 1, 6])[0]

    def shape(self) -> Shape:
        return tuple(self.random.randint(2, 4) for _ in range(self.random.choice([0, 1, 1, 2])))

    def shape_beside(self, shape: Shape) -> Shape:
        """Mostly the same, or else a scalar or one that is cut to it."""
        longer = tuple(self.random.randint(side, 4) for side in shape)
        return self.random.choice([shape, shape, shape, (), longer])

    def spelled(self, base: str, shape: Shape) -> str:
        return type_name(
            self.random.choice([base] * 4 + ["half", "fixed"] * (base == "float")), shape
        )

    def expression(self, depth: int, shape: Shape) -> Value:
        """It tends to have this shape."""
        forms = [self.operation] * 6 + [self.call] * 5 + [self.assignment] * 2
        forms += [self.prefixed, self.choice, self.cast, self.constructor, self.part, self.own_call]
        while True:
            marks = len(self.globals), len(self.statements)
            try:
                with np.errstate(all="ignore"):
                    return (
                        self.random.choice(forms)(depth - 1, shape) if depth else self.leaf(shape)
                    )
            except Unusable:
                del self.globals[marks[0] :], self.statements[marks[1] :]

    def operand(self, depth: int, shape: Shape) -> Value:
        return self.expression(self.random.randint(0, depth), self.shape_beside(shape))

    def literal(self, base: str, shape: Shape) -> Value:
        draw = self.random.randint
        numbers = [
            {
                "bool": draw(0, 1),
                "int": draw(-9, 9),
                "uint": draw(0, 9),
                "float": draw(-24, 24) / 8,
            }[base]
            for _ in np.ndindex(shape)
        ]
        ending = {"uint": "u", "float": self.random.choice(["", "f"])}.get(base, "")
        words = [["false", "true"][int(n)] if base == "bool" else f"{n}{ending}" for n in numbers]
        copies = np.broadcast_to(np.reshape(numbers, shape), (COPIES, *shape))
        if shape:
            return result(f"{self.spelled(base, shape)}({', '.join(words)})", base, copies)
        return result(words[0], base, copies, PREFIX)

    def variable(self, value: Value, qualifier: str = "") -> Value:
        name = self.new_name(is_global="static" in qualifier)
        declaration = f"{qualifier} {self.spelled(value.base, value.shape)} {name} = {value.text};"
        (self.globals if "static" in qualifier else self.statements).append(declaration)
        return renamed(value, name)

    def leaf(self, shape: Shape) -> Value:
        value = self.literal(self.base(), shape)
        kind = self.random.choice(["literal", "constant", "variable", "member", "element", "call"])
        if kind == "literal":
            return value
        if kind == "constant":
            return self.variable(value, self.random.choice(["", "const", "static const", "static"]))
        hidden = renamed(value, f"({value.type})({value.text} + ({value.base})_Zero)")
        name, own = self.new_name(is_global=True), self.new_name()
        if kind == "member":
            self.globals.append(f"struct {name} {{ float2 other; {value.type} it; }};")
            self.statements.append(f"{name} {own}; {own}.it = {hidden.text};")
            return renamed(value, f"{own}.it")
        if kind == "element":
            other = self.literal(value.base, shape).text
            self.statements.append(f"{value.type} {own}[2] = {{ {other}, {hidden.text} }};")
            return renamed(value, f"{own}[{self.random.choice(['1', '1 + (int)_Zero'])}]")
        if kind == "call":
            self.globals.append(f"{value.type} {name}() {{ return {hidden.text}; }}")
            return renamed(value, f"{name}()")
        return self.variable(hidden)

    def operation(self, depth: int, shape: Shape) -> Value:
        op = self.random.choice([*OPERATORS, *"+-*/*%"])
        operands = [self.expression(depth, shape), self.operand(depth, shape)]
        self.random.shuffle(operands)
        return binary(op, *operands)

    def prefixed(self, depth: int, shape: Shape) -> Value:
        return unary(self.random.choice("+--!~"), self.expression(depth, shape))

    def choice(self, depth: int, shape: Shape) -> Value:
        return choice(
            self.operand(depth, shape), self.expression(depth, shape), self.operand(depth, shape)
        )

    def call(self, depth: int, shape: Shape) -> Value:
        name = self.random.choice(
            [*ARGUMENTS, "mul", "mul", "mul", "mul", "dot", "sign", "transpose"]
        )
        arguments = [self.expression(depth, self.shape() if name == "mul" else shape)]
        for _ in range(ARGUMENTS[name] - 1):
            arguments.append(self.operand(depth, self.shape() if name == "mul" else shape))
        self.random.shuffle(arguments)
        return intrinsic(name, arguments)

    def cast(self, depth: int, shape: Shape) -> Value:
        operand = self.expression(depth, self.shape_beside(shape or self.shape()))
        value = convert(operand, self.base(), shape)
        if self.random.random() < 0.5:
            return self.variable(value)  # The same conversion, but implicit.
        text = f"({self.spelled(value.base, shape)}){operand.within(PREFIX)}"
        return result(text, value.base, value.copies, PREFIX)

    def constructor(self, depth: int, shape: Shape) -> Value:
        base, parts, left = self.base(), [], int(np.prod(shape))
        while left:
            size = self.random.randint(1, min(left, 4))
            parts.append(self.expression(min(depth, left <= 4), (size,) if size > 1 else ()))
            left -= parts[-1].copies[0].size
            require(left >= 0)
        numbers = np.hstack([convert(part, base).copies.reshape(COPIES, -1) for part in parts])
        text = f"{self.spelled(base, shape)}({', '.join(part.text for part in parts)})"
        return result(text, base, numbers.reshape(COPIES, *shape))

    def pick(self, whole: Value, count: int) -> tuple[str, tuple]:
        """An index or a swizzle that names no number twice, and the same for NumPy."""
        places = list(np.ndindex(whole.shape))
        require(len(whole.shape) > 0 and count <= len(places))
        if self.random.random() < 0.3:
            index = self.random.randrange(whole.shape[0])
            return f"[{index}{self.random.choice(['', ' + (int)_Zero'])}]", (slice(None), index)
        chosen = self.random.sample(places, count)
        if len(whole.shape) == 1:
            letters = self.random.choice(["xyzw", "rgba"])
            text = "".join(letters[i] for (i,) in chosen)
        else:
            prefix, first = self.random.choice([("_m", 0), ("_", 1)])
            text = "".join(f"{prefix}{row + first}{column + first}" for row, column in chosen)
        return "." + text, (slice(None), *(np.transpose(chosen) if count > 1 else chosen[0]))

    def part(self, depth: int, shape: Shape) -> Value:
        whole = self.expression(depth, self.shape())
        text, index = self.pick(whole, shape[0] if shape else 1)
        return result(whole.within(ATOM) + text, whole.base, whole.copies[index])

    def assignment(self, depth: int, shape: Shape) -> Value:
        """A statement changes a variable or a part of it, and the variable is the value."""
        whole = self.variable(self.expression(self.random.randint(0, depth), shape))
        text, index = "", (slice(None),)
        if shape and self.random.random() < 0.5:
            text, index = self.pick(whole, self.random.randint(1, 4))
        target = result(whole.text + text, whole.base, whole.copies[index])
        op = self.random.choice(["", "", "+", "-", "*", "*", "/", "%", "&", "^", "<<", "++", "--"])
        if op in ("++", "--"):
            require(whole.base != "bool")
            new = binary(op[0], target, result("1", "int", np.ones(COPIES)))
            statement = self.random.choice([f"{op}{target.text};", f"{target.text}{op};"])
        else:
            operand = self.operand(depth, target.shape)
            new = binary(op, target, operand) if op else operand
            statement = f"{target.text} {op}= {operand.text};"
            if not op and self.random.random() < 0.5:
                name, given = self.new_name(is_global=True), self.variable(operand)
                self.globals.append(f"void {name}(out {new.type} a, {new.type} b) {{ a = b; }}")
                require(new.shape == target.shape)
                statement = f"{name}({target.text}, {given.text});"
        copies = whole.copies.copy()
        copies[index] = convert(new, whole.base, target.shape).copies
        self.statements.append(statement)
        return result(whole.text, whole.base, copies)

    def own_call(self, depth: int, shape: Shape) -> Value:
        """The argument and the result are converted, or an overload tells the argument's type."""
        name, argument = self.new_name(is_global=True), self.operand(depth, shape)
        text = f"{name}({argument.text})"
        if self.random.random() < 0.5:
            for number, base in enumerate(BASES):
                declared = type_name(base, argument.shape)
                self.globals.append(f"int {name}({declared} a) {{ return {number}; }}")
            return result(text, "int", np.full(COPIES, BASES.index(argument.base)))
        passed = convert(argument, self.base(), shape)
        returned = convert(passed, self.base())
        self.globals.append(f"{returned.type} {name}({passed.type} a) {{ return a; }}")
        return renamed(returned, text)


def draw_case(seed: int, number: int) -> Case:
    return CaseWriter(f"case{number}", f"{seed} {number}").case()
