"""Operators and pure built-in functions.

One double operation, rounded to 32 bits, gives the right float for each of + - * / and sqrt.
"""

import math
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from .errors import Fault
from .values import DecimalLiteral, Double, Vector, current, single, to_double, wrap

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
ON_INTS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda a, b: a << b % 32,
    ">>": lambda a, b: a >> b % 32,
    "min": lambda a, b: a if a < b else b,
    "max": lambda a, b: a if a > b else b,
}


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


ON_REALS = {name: ON_INTS[name] for name in ("+", "-", "*", "min", "max")} | {"/": divide}


def widen(a: float, b: float) -> tuple[float, float]:
    if isinstance(a, Double) or isinstance(b, Double):
        return to_double(a), to_double(b)
    if isinstance(a, int) and isinstance(b, int):
        return a, b
    return single(a), single(b)


def equal(a: Any, b: Any) -> bool:
    if isinstance(a, tuple):
        return len(a) == len(b) and all(map(equal, a, b))
    if isinstance(a, float) or isinstance(b, float):
        a, b = widen(a, b)
    return current(a) == current(b)


def binary(name: str, a: Any, b: Any) -> Any:
    if name in ("==", "!="):
        return equal(a, b) == (name == "==")
    if name in ORDERINGS:
        return ORDERINGS[name](*widen(a, b))
    if name in ("//", "%") and b == 0:
        raise Fault("division by zero")
    if isinstance(a, int) and isinstance(b, int) and name != "/":
        return wrap(ON_INTS[name](a, b))
    if isinstance(a, Vector) or isinstance(b, Vector):
        size = len(a if isinstance(a, Vector) else b)
        sides = (side if isinstance(side, Vector) else [side] * size for side in (a, b))
        return Vector(binary(name, x, y) for x, y in zip(*sides, strict=True))
    return real_binary(name, a, b)


def real_binary(name: str, a: float, b: float) -> float:
    if name == "//":
        return floor(binary("/", a, b))
    if name == "%":
        return binary("-", a, binary("*", binary("//", a, b), b))
    operation = ON_REALS[name]
    if isinstance(a, Double) or isinstance(b, Double):
        return Double(operation(to_double(a), to_double(b)))
    result = single(operation(single(a), single(b)))
    if isinstance(a, DecimalLiteral) and isinstance(b, DecimalLiteral):
        return DecimalLiteral(operation(a.double, b.double), result)
    return result


def lifted(function: Callable[[float], float], keeps_ints: bool = False) -> Callable[[Any], Any]:
    """Extends a function on reals to every sort of number and to vectors."""

    def apply(value: Any) -> Any:
        if isinstance(value, Vector):
            return Vector(map(apply, value))
        if isinstance(value, int) and keeps_ints:
            return wrap(function(value))
        if isinstance(value, Double):
            return Double(function(value))
        result = single(function(single(value)))
        return DecimalLiteral(function(value.double), result) if isinstance(value, DecimalLiteral) else result

    return apply


def rounding(to_whole: Callable[[float], int]) -> Callable[[Any], Any]:
    return lifted(lambda x: math.copysign(to_whole(x), x) if math.isfinite(x) else x)


def truncate(number: float) -> int:
    return 0 if math.isnan(number) else int(min(max(number, -(2**31)), 2**31 - 1))


def dot(a: Vector, b: Vector) -> float:
    return reduce(lambda x, y: binary("+", x, y), binary("*", a, b))


def length(vector: Vector) -> float:
    return sqrt(dot(vector, vector))


def normalize(vector: Vector) -> Vector:
    x, *rest = map(abs, vector)
    reach = binary("+", x, max(rest))
    vector = binary("*", vector, 2.0**90 if reach < 2.0**-40 else 2.0**-90 if reach > 2.0**40 else 1.0)
    size = length(vector)
    return binary("/", vector, size) if size else Vector([0.0] * len(vector))


negate = lifted(operator.neg, keeps_ints=True)
floor = rounding(math.floor)
sqrt = lifted(lambda x: math.sqrt(x) if x >= 0 else math.nan)

FUNCTIONS = {
    "abs": lifted(abs, keeps_ints=True),
    "sign": lifted(lambda x: type(x)((x > 0) - (x < 0)), keeps_ints=True),
    "min": lambda a, b: binary("min", a, b),
    "max": lambda a, b: binary("max", a, b),
    "clamp": lambda x, a, b: binary("min", binary("max", x, a), b),
    "floor": floor,
    "ceil": rounding(math.ceil),
    "round": rounding(lambda x: int(abs(x)) + (abs(x) % 1 >= 0.5)),
    "fract": lambda x: binary("-", x, floor(x)),
    "sqrt": sqrt,
    "lerp": lambda a, b, t: binary("+", a, binary("*", binary("-", b, a), t)),
    "length": length,
    "distance": lambda a, b: length(binary("-", a, b)),
    "normalize": normalize,
    "dot": dot,
    "len": len,
    "int": truncate,
    "float": single,
    "double": to_double,
    "vec2": lambda *parts: Vector(map(single, parts)),
    "vec3": lambda *parts: Vector(map(single, parts)),
}
