"""Where a circuit or a tree stands in a program."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from ..errors import ArgumentError, MismatchError, UnknownNameError
from ..literals import braced
from ..program import Program, as_program, compile
from .circuit import Circuit, Signal
from .edits import Edit, edited
from .reading import CircuitReader, tree_of
from .structure import Part, Stretch, Types, declarations, own_declarations
from .tree import Tree

Gene = TypeVar("Gene", Circuit, Tree)
OWNERS = ("agent", "behaviour", "world")
BLOCKS = "<blocks>"


class Found(NamedTuple):
    path: str
    owner: str
    part: Part


@cache
def ready_blocks() -> dict[str, Part]:
    return {part.name: part for part in declarations(compile("use blocks"), BLOCKS)}


def members(program: Program, kind: str) -> Iterator[Found]:
    """Each circuit or tree under its owner's name, but a named tree under its own. Named circuits are blocks."""
    for path, part in own_declarations(program):
        if part.kind in OWNERS:
            for inner in part.walk():
                if inner.kind == kind:
                    yield Found(path, inner.name or part.name or "world", inner)
        elif part.kind == kind == "tree":
            yield Found(path, part.name, part)


class Place(Generic[Gene]):
    """An owner that has no circuit or tree yet is given one, as its last member."""

    def __init__(self, program: Program | str, sort: type[Gene], owner: str | None, index: int) -> None:
        self.program = compile(program) if isinstance(program, str) else as_program(program)
        self._sort: type[Gene] = sort
        self._kind = sort.__name__.lower()
        self._index = index
        found = [each for each in members(self.program, self._kind) if owner in (None, each.owner)]
        owners = list(dict.fromkeys(each.owner for each in found))
        if owner is None and len(owners) != 1:
            raise ArgumentError(
                f"name the owner of the {self._kind}; those that have one: {', '.join(owners) or 'none'}"
            )
        self._owner = owner or owners[0]
        if not 0 <= index < max(1, len(found)):
            raise ArgumentError(f"'{self._owner}' has no {self._kind} at index {index}")
        if found:
            self._path, self._at, self._head = found[index].path, found[index].part.at, found[index].part.label
            self._form = "{}"
        else:
            self._make_room()

    def _make_room(self) -> None:
        for path, part in own_declarations(self.program):
            if part.kind in OWNERS and (part.name or "world") == self._owner:
                self._path, self._head, self._form = path, self._kind, "\n    {}\n"
                self._at = Stretch(part.at.end - 1, part.at.end - 1)
                return
        raise UnknownNameError(f"no kind, behaviour or {self._kind} is called '{self._owner}'")

    def edits(self, individual: Gene) -> list[Edit]:
        if not isinstance(individual, self._sort):
            raise MismatchError(f"expected a {self._sort.__name__}, not {type(individual).__name__}")
        text = self.program.sources[self._path].encode()
        line = text[text.rfind(b"\n", 0, self._at.start) + 1 : self._at.start].decode()
        margin = line[: len(line) - len(line.lstrip(" \t"))] or "    " * (self._form != "{}")
        inside = individual.lines if isinstance(individual, Circuit) else individual.children
        source = braced(self._head, [str(each) for each in inside]).replace("\n", "\n" + margin)
        edits = [Edit(self._path, self._at, self._form.format(source))]
        if BLOCKS not in self.program.sources and self._calls_ready_block(source):
            edits.append(Edit(self._path, Stretch(len(text), len(text)), "\nuse blocks\n"))
        return edits

    def _calls_ready_block(self, source: str) -> bool:
        return not ready_blocks().keys().isdisjoint(re.findall(r"(\w+)\(", source))

    def compile(self, individual: Gene) -> Program:
        return edited(self.program, self.edits(individual))

    def _part_in(self, program: Program) -> Part | None:
        parts = [each.part for each in members(program, self._kind) if each.owner == self._owner]
        return parts[self._index] if parts else None

    def read(self) -> Gene:
        if (part := self._part_in(self.program)) is None:
            return self._sort()
        if issubclass(self._sort, Tree):
            return tree_of(part)
        return CircuitReader(part, self.program.sources[self._path].encode()).circuit

    def analyse(self, individual: Gene) -> tuple[Circuit, dict[Signal, str]]:
        """A circuit as the engine reads it in this place, and the types of its signals."""
        program = self.compile(individual)
        part = self._part_in(program)
        if part is None:
            raise ArgumentError(f"this is not one circuit:\n{individual}")
        reader = CircuitReader(part, program.sources[self._path].encode())
        types = Types(program)
        return reader.circuit, {each: type for each, at in reader.places.items() if (type := types.at(self._path, at))}

    def tests(self) -> list[str]:
        """The conditions in what is there now."""
        part = self._part_in(self.program)
        return [test for each in (part.walk() if part else ()) if (test := each.text_of("test"))]

    def callables(self) -> dict[str, Part]:
        """The ready blocks, and the program's named circuits and functions."""
        own = {part.name: part for _, part in own_declarations(self.program)}
        return {name: part for name, part in (ready_blocks() | own).items() if part.kind in ("circuit", "func")}
