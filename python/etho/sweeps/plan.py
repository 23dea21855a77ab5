"""From seeds, parameters and a population to the list of trials."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from ..errors import ArgumentError, MismatchError, UnknownNameError
from ..genes.circuit import Circuit
from ..genes.edits import Edit, constants
from ..genes.place import Place
from ..genes.tree import Tree
from ..program import Program

Parameters = Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]]


class Variant(NamedTuple):
    """A trial, but for its seed."""

    individual: Circuit | Tree | None
    parameters: Mapping[str, Any]
    edits: tuple[Edit, ...]
    arguments: dict[str, Any]


def settings_of(parameters: Parameters) -> list[dict[str, Any]]:
    if not isinstance(parameters, Mapping):
        return [dict(each) for each in parameters]
    for name, values in parameters.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise ArgumentError(f"'{name}' needs a list of values, such as [{values!r}]")
    return [dict(zip(parameters, values, strict=True)) for values in product(*parameters.values())]


def keywords_of(measure: Callable[..., Any], names: list[str]) -> list[str]:
    """Those that it takes after the world. With `**`, that is all the names."""
    taken = list(inspect.signature(measure).parameters.values())[1:] if names else []
    return names if any(each.kind is each.VAR_KEYWORD for each in taken) else [each.name for each in taken]


def placed(
    program: Program, population: Iterable[Circuit | Tree] | None, owner: str | None
) -> Iterator[tuple[Circuit | Tree | None, list[Edit]]]:
    if population is None:
        yield None, []
        return
    place: Place[Any] | None = None
    for individual in population:
        if not isinstance(individual, Circuit | Tree):
            raise MismatchError(f"a population is a list of circuits or of trees, not of {type(individual).__name__}")
        sort: Any = type(individual)
        place = place or Place(program, sort, owner, 0)
        yield individual, place.edits(individual)


def variants(
    program: Program,
    measure: Callable[..., Any],
    parameters: Parameters,
    population: Iterable[Circuit | Tree] | None,
    owner: str | None,
) -> Iterator[Variant]:
    settings = settings_of(parameters)
    names = list(dict.fromkeys(name for setting in settings for name in setting))
    declared, keywords = constants(program) if names else {}, keywords_of(measure, names)
    for name in names:
        if name not in declared and name not in keywords:
            hint = "".join(f"; try '{near}'" for near in difflib.get_close_matches(name, [*declared, *keywords], 1))
            raise UnknownNameError(f"'{name}' is neither a const of the program nor a parameter of the measure{hint}")
    for (individual, edits), setting in product(placed(program, population, owner), settings):
        values = [declared[name].set_to(value) for name, value in setting.items() if name in declared]
        arguments = {name: value for name, value in setting.items() if name in keywords}
        yield Variant(individual, setting, (*edits, *values), arguments)
