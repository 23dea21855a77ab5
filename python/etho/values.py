"""Single values, between Python and etho_value."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ._native import ffi
from .errors import ArgumentError, MismatchError, text_of

if TYPE_CHECKING:
    from .session import Session

Path = str | os.PathLike[str]
NO_ID = -1
WORLD_ID = -2  # Like every id, one less than the bits of its etho_agent.
MOST = (1 << 64) - 1


class Sort(IntEnum):
    """The type of a variable, or of the items of a list."""

    BOOL = 1
    INT = 2
    FLOAT = 3
    DOUBLE = 4
    VEC2 = 5
    VEC3 = 6
    TEXT = 7
    ENUM = 8
    AGENT = 9
    HANDLE = 10
    LIST = 11


@dataclass(frozen=True)
class Variable:
    """What a variable, a field of an event or a parameter holds."""

    name: str
    owner: str
    sort: Sort
    capacity: int = 0
    """0 unless it is a list."""
    members: tuple[str, ...] = ()
    """The names of the members of an enum, by index."""


class Reference:
    """An id in a world: what the converters know of an Agent."""

    __slots__ = ("_id", "_session")

    def __init__(self, session: Session, id: int) -> None:
        self._session = session
        self._id = id


def bits_of(id: int) -> int:
    return (id + 1) & MOST


def id_of(bits: int) -> int:
    return WORLD_ID if bits == MOST else bits - 1


def c_text(text: str) -> bytes:
    if not isinstance(text, str):
        raise MismatchError(f"expected a str, not {type(text).__name__}")
    if "\0" in text:
        raise ArgumentError("a text cannot hold a null character")
    return text.encode()


def c_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ArgumentError("a path cannot hold a null character")
    return encoded


def whole(value: Any, low: int, high: int, what: str) -> int:
    number = int(value) if isinstance(value, np.bool_) else operator.index(value)
    if not low <= number <= high:
        raise ArgumentError(f"{what} must be from {low} to {high}, not {number}")
    return number


def describe(info: Any, members: tuple[str, ...] = ()) -> Variable:
    return Variable(text_of(info.name), text_of(info.owner), Sort(info.sort), info.capacity, members)


def _real(value: Any) -> float:
    if type(value) is float:
        return value
    if isinstance(value, Real) or (isinstance(value, np.ndarray) and value.dtype.kind in "iuf" and not value.ndim):
        return float(value)
    raise TypeError


def _vector(value: Any, size: int) -> list[float]:
    if len(value) != size:
        raise ArgumentError(f"a vec{size} has {size} parts, not {len(value)}")
    return [_real(part) for part in value]


class Encoder:
    """Makes C values for one call, and keeps what they point to alive."""

    __slots__ = ("kept", "session")

    def __init__(self, session: Session | None = None) -> None:
        self.session = session
        self.kept: list[Any] = []

    def keep(self, owner: Any) -> Any:
        self.kept.append(owner)
        return owner

    def text(self, text: str) -> Any:
        return self.keep(ffi.new("char[]", c_text(text)))

    def path(self, path: Path) -> Any:
        return self.keep(ffi.new("char[]", c_path(path)))

    def array(self, item_type: str, items: Iterable[Any]) -> Any:
        return self.keep(ffi.new(f"{item_type}[]", list(items)))

    def reference(self, value: Any) -> int:
        if not isinstance(value, Reference | Integral | None):
            raise MismatchError(f"expected an Agent, an id or None, not {value!r:.60}")
        if not isinstance(value, Reference):
            return bits_of(NO_ID if value is None else whole(value, WORLD_ID, MOST >> 1, "an id"))
        if value._session is not self.session:
            raise ArgumentError("that agent belongs to another world")
        return bits_of(value._id)

    def value(self, variable: Variable, value: Any) -> Any:
        """An initializer for an etho_value."""
        sort, encode = variable.sort, _ENCODERS[variable.sort]
        try:
            if not variable.capacity:
                return sort, encode(self, value)
            if isinstance(value, str):
                raise TypeError
            items = self.array("etho_value", ((sort, encode(self, item)) for item in value))
            return Sort.LIST, {"list": (items, len(items))}
        except TypeError:
            wanted = f"list of {sort.name}" if variable.capacity else sort.name
            raise MismatchError(f"'{variable.name}' is of type {wanted.lower()}, and cannot be {value!r:.60}") from None


_ENCODERS: dict[Sort, Callable[[Encoder, Any], dict[str, Any]]] = {
    Sort.BOOL: lambda _, value: {"truth": bool(whole(value, 0, 1, "a bool"))},
    Sort.INT: lambda _, value: {"integer": whole(value, -(1 << 31), (1 << 31) - 1, "an int")},
    Sort.FLOAT: lambda _, value: {"real": _real(value)},
    Sort.DOUBLE: lambda _, value: {"wide": _real(value)},
    Sort.VEC2: lambda _, value: {"vector": _vector(value, 2)},
    Sort.VEC3: lambda _, value: {"vector": _vector(value, 3)},
    Sort.TEXT: lambda encoder, value: {"text": encoder.text(value)},
    Sort.ENUM: lambda encoder, value: {
        "member": (0, encoder.text(value))
        if isinstance(value, str)
        else (whole(value, 0, (1 << 31) - 1, "the index of a member"), ffi.NULL)
    },
    Sort.AGENT: lambda encoder, value: {"agent": (encoder.reference(value),)},
    Sort.HANDLE: lambda _, value: {"handle": whole(value, 0, MOST, "a handle")},
}

_DECODERS: dict[int, Callable[[Session, Any], Any]] = {
    Sort.BOOL: lambda _, held: held.truth,
    Sort.INT: lambda _, held: held.integer,
    Sort.FLOAT: lambda _, held: held.real,
    Sort.DOUBLE: lambda _, held: held.wide,
    Sort.VEC2: lambda _, held: tuple(held.vector[0:2]),
    Sort.VEC3: lambda _, held: tuple(held.vector),
    Sort.TEXT: lambda _, held: text_of(held.text),
    Sort.ENUM: lambda _, held: text_of(held.member.name),
    Sort.AGENT: lambda session, held: session.agent_type(session, id_of(held.agent.bits)) if held.agent.bits else None,
    Sort.HANDLE: lambda _, held: held.handle,
    Sort.LIST: lambda session, held: tuple(decode(session, held.list.items[i]) for i in range(held.list.count)),
}


def decode(session: Session, value: Any) -> Any:
    """Vectors and lists become tuples, as changing a copy in place would do nothing."""
    return _DECODERS[value.sort](session, getattr(value, "as"))
