"""Changes to the text of a program."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import NamedTuple

from ..errors import UnknownNameError
from ..literals import literal
from ..program import Program
from .structure import Stretch, Types, own_declarations


class Edit(NamedTuple):
    path: str
    at: Stretch
    text: str


def edited(program: Program, edits: Iterable[Edit]) -> Program:
    files = dict(program.sources)
    for path, at, text in sorted(edits, reverse=True):
        old = files[path].encode()
        files[path] = old[: at.start].decode() + text + old[at.end :].decode()
    return program.edited(files)


class Constant(NamedTuple):
    path: str
    at: Stretch
    type: str

    def set_to(self, value: object) -> Edit:
        """A str is a text if the constant is one, and else source, such as the member of an enum."""
        if self.type == "int" and isinstance(value, Real) and float(value).is_integer():
            value = int(float(value))  # As np.linspace gives them.
        text = value if isinstance(value, str) and self.type != "text" else literal(value)
        if self.type in ("float", "double"):
            text = f"{self.type}({text})"  # Or a 2 would make it an int, and change the types of what uses it.
        return Edit(self.path, self.at, text)


def constants(program: Program) -> dict[str, Constant]:
    types, found = Types(program), {}
    for path, part in own_declarations(program):
        if part.kind == "const":
            at = part.properties["value"].at
            found[part.name] = Constant(path, at, part.text_of("type") or types.at(path, at))
    return found


def with_constants(program: Program, values: Mapping[str, object]) -> Program:
    declared = constants(program)
    if unknown := [name for name in values if name not in declared]:
        raise UnknownNameError(f"no const is named '{unknown[0]}'; there are: {', '.join(declared) or 'none'}")
    return edited(program, [declared[name].set_to(value) for name, value in values.items()])
