"""Arrays of numbers that stand for something else, where NumPy would find every comparison with that thing false."""

from __future__ import annotations

from typing import Any

import numpy as np

from .arrays import Column
from .series import Array, as_stored
from .values import NO_ID, Sort, Variable


class Coded(Column):
    """The indexes of an enum's members, or the ids of agents. It also takes names, or agents and None."""

    _variable: Variable | None = None

    def __array_finalize__(self, source: Any) -> None:
        super().__array_finalize__(source)
        self._variable = getattr(source, "_variable", None)

    def _numbers(self, given: Any) -> Any:
        if self._variable is None:
            return given
        if self._variable.sort is Sort.AGENT:
            return _ids(given)
        names = np.asarray(given)
        return as_stored(self._variable, names, names.shape) if names.dtype.kind in "UO" else given

    def __eq__(self, other: object) -> Any:
        return np.asarray(self) == self._numbers(other)

    def __ne__(self, other: object) -> Any:
        return np.asarray(self) != self._numbers(other)

    def __contains__(self, item: object) -> bool:
        return bool(np.any(self == item))

    def __setitem__(self, key: Any, values: Any) -> None:
        super().__setitem__(key, self._numbers(values))

    def __array_function__(self, function: Any, types: Any, arguments: Any, named: Any) -> Any:
        if function is np.isin and len(arguments) > 1 and arguments[0] is self:
            arguments = (self, self._numbers(arguments[1]), *arguments[2:])
        return super().__array_function__(function, types, arguments, named)


def _ids(given: Any) -> Any:
    if isinstance(given, list | tuple):
        return [_ids(each) for each in given]
    if hasattr(given, "_session"):  # An agent, or a group.
        return given.ids if hasattr(given, "ids") else given.id
    return NO_ID if given is None else given


def coded(values: Array, variable: Variable) -> Array:
    """The same memory; the array itself if its numbers stand for themselves."""
    if variable.capacity or variable.sort not in (Sort.ENUM, Sort.AGENT):
        return values
    view = values.view(Coded)
    view._variable = variable
    return view
