"""Values, their types, and how they print.

A `bool`, `int`, `float` and `text` are Python's own; a float always holds a 32-bit value. A list is a tuple.
"""

import math
from ctypes import c_float
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from .errors import Fault


class Type(NamedTuple):
    name: str
    item: "Type | None" = None
    capacity: int = 0


BOOL, INT, FLOAT, DOUBLE, TEXT, AGENT = map(Type, ("bool", "int", "float", "double", "text", "agent"))


class Double(float):
    pass


class DecimalLiteral(float):
    """A float that remembers what it would be as a double, in case its context turns out to be one."""

    def __new__(cls, double: float, narrow: float | None = None) -> "DecimalLiteral":
        literal = super().__new__(cls, single(double) if narrow is None else narrow)
        literal.double = double
        return literal


class Vector(tuple):
    pass


class Reference:
    """What a value needs to know of an agent."""

    label: str
    gone = False


def single(number: float) -> float:
    return c_float(number).value


def wrap(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


def to_double(number: float) -> Double:
    return Double(number.double if isinstance(number, DecimalLiteral) else number)


def current(value: Any) -> Any:
    """Turns a reference to an agent that is gone into `none`."""
    return None if isinstance(value, Reference) and value.gone else value


def convert(value: Any, to: Type) -> Any:
    if to.name == "float":
        return single(value)
    if to.name == "double":
        return to_double(value)
    if to.name == "list":
        if len(value) > to.capacity:
            raise Fault("the list is full")
        return tuple(convert(item, to.item) for item in value)
    return value


def zero(of: Type, enums: dict[str, list[str]]) -> Any:
    if of.name in enums:
        return enums[of.name][0]
    zeros = {"bool": False, "int": 0, "handle": 0, "float": 0.0, "double": Double(), "text": "", "list": ()}
    return (zeros | {"vec2": Vector([0.0] * 2), "vec3": Vector([0.0] * 3)}).get(of.name)


@lru_cache(maxsize=4096)
def shortest_single(size: float) -> Decimal:
    for places in range(9):
        nearest = Decimal(f"{size:.{places}e}")
        # At a power of two more numbers round down to it than up, so the next candidate may fit instead.
        for candidate in (nearest, nearest + Decimal(1).scaleb(nearest.adjusted() - places)):
            if single(float(candidate)) == size:
                return candidate
    raise AssertionError(f"{size!r} is not a 32-bit float")


def show_real(number: float) -> str:
    if not math.isfinite(number):
        return str(float(number))
    sign = "-" if math.copysign(1, number) < 0 else ""
    size = abs(number)
    digits = (Decimal(repr(size)) if isinstance(number, Double) else shortest_single(size)).normalize()
    return sign + (f"{digits:f}" if -7 < digits.adjusted() < 21 else f"{digits:e}".replace("+", ""))


def show(value: Any) -> str:
    value = current(value)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return show_real(value)
    if isinstance(value, tuple):
        items = ", ".join(map(show, value))
        return f"({items})" if isinstance(value, Vector) else f"[{items}]"
    return value.label if isinstance(value, Reference) else str(value)
