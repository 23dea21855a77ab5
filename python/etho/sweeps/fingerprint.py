"""A digest of what a function or value *is*, which stays the same in another process.

A pickle will not do: it holds line numbers, the order of sets and random ids of classes, and for a function from a
module only its name, so an edit would go unnoticed.
"""

from __future__ import annotations

import copyreg
import hashlib
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .origins import is_users
from .packing import reference_to_generator

# Python keeps places, caches and ids in these.
BOOKKEEPING = {"__builtins__", "__cached__", "__doc__", "__file__", "__loader__", "__path__", "__spec__"}
BOOKKEEPING |= {"__dict__", "__firstlineno__", "__slotnames__", "__warningregistry__", "__weakref__", "_abc_impl"}


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def release_of(module_name: str) -> str:
    return str(getattr(sys.modules.get(module_name.partition(".")[0]), "__version__", ""))


def members_of(holder: object) -> list[tuple[str, object]]:
    return [(name, value) for name, value in sorted(vars(holder).items()) if name not in BOOKKEEPING]


def parts_of_function(function: FunctionType) -> Iterable[object]:
    used = sorted(function.__globals__.keys() & set(names_in(function.__code__)) - BOOKKEEPING)
    shared = [(name, function.__globals__[name]) for name in used]
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    signature = function.__name__, repr(function.__annotations__), function.__defaults__, function.__kwdefaults__
    return function.__code__, signature, vars(function), enclosed, shared


def parts_of_object(value: Any) -> Iterable[object]:
    """What pickling would keep of it."""
    reduce = copyreg.dispatch_table.get(type(value))
    try:
        reduced = reference_to_generator(value) or (reduce(value) if reduce else value.__reduce_ex__(4))
    except TypeError:  # A lock or an open file has no value but its type.
        return [type(value)]
    if isinstance(reduced, str):
        return [reduced, getattr(value, "__wrapped__", None)]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def parts_of(value: Any) -> Iterable[object]:
    if type(value) in (list, tuple):
        return list(value)
    if type(value) is dict:
        return list(value.items())
    if isinstance(value, CodeType):
        handlers = getattr(value, "co_exceptiontable", b"")
        return value.co_code, handlers, value.co_consts, value.co_names, value.co_varnames, value.co_freevars
    if isinstance(value, ModuleType):
        return members_of(value) if is_users(value.__name__) else (value.__name__, release_of(value.__name__))
    if isinstance(value, FunctionType) and is_users(value.__module__):
        return parts_of_function(value)
    if isinstance(value, type) and is_users(value.__module__):
        return value.__qualname__, value.__bases__, members_of(value)
    if isinstance(value, FunctionType | type):
        enclosed = [cell.cell_contents for cell in getattr(value, "__closure__", None) or ()]
        return value.__module__, value.__qualname__, release_of(value.__module__), enclosed
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, property):
        return value.fget, value.fset
    return parts_of_object(value)


def fingerprint(value: object, own_modules: set[str]) -> bytes:
    """Also adds to the set the user's modules in which it finds code."""
    return Digester(own_modules).digest(value)


class Digester:
    def __init__(self, own_modules: set[str]) -> None:
        self._own_modules = own_modules
        self._depth = 0
        # Each entry holds its object, so that no other can be given the same id meanwhile.
        self._known: dict[int, tuple[object, bytes]] = {}

    def digest(self, value: Any) -> bytes:
        if id(value) not in self._known:
            self._known[id(value)] = value, b"a cycle to depth %d;" % self._depth
            self._depth += 1
            content = type(value).__name__.encode() + b":" + self._content(value)
            self._depth -= 1
            self._known[id(value)] = value, hashlib.sha256(content).digest()
        return self._known[id(value)][1]

    def _content(self, value: Any) -> bytes:
        if type(value) in (bytes, bytearray):
            return bytes(value)
        if value is None or type(value) in (bool, int, float, complex, str):
            return ascii(value).encode()
        if isinstance(value, set | frozenset):
            return b"".join(sorted(map(self.digest, value)))
        if isinstance(value, ModuleType | FunctionType | type):
            home = value.__name__ if isinstance(value, ModuleType) else value.__module__
            self._own_modules.update([home] if is_users(home) else [])
        return b"".join(map(self.digest, parts_of(value)))
