"""The binding of etho/edit.h and of the types in etho/assist.h: what the engine finds in a source."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

from .._native import ffi, lib
from ..errors import check, text_of
from ..program import Program
from ..values import c_path


class Stretch(NamedTuple):
    """In bytes of UTF-8."""

    start: int
    end: int


class Property(NamedTuple):
    text: str
    at: Stretch


class Role(IntEnum):
    INPUT = lib.ETHO_BLOCK_INPUT
    OPERATION = lib.ETHO_BLOCK_OPERATION
    OUTPUT = lib.ETHO_BLOCK_OUTPUT


class Port(NamedTuple):
    name: str
    source: int | None
    text: str
    takes_wire: bool
    at: Stretch

    @property
    def is_left_out(self) -> bool:
        return self.source is None and not self.text


class Operation(NamedTuple):
    """An etho_block."""

    role: Role
    label: str
    name: str
    is_delayed: bool
    ports: list[Port]
    line: Stretch
    at: Stretch


def stretch(at: Any) -> Stretch:
    return Stretch(at.start, at.end)


def port(it: Any) -> Port:
    source = getattr(it, "from")
    wired = None if source == 0xFFFFFFFF else source
    return Port(text_of(it.name), wired, text_of(it.text), it.takes_wire, stretch(it.at))


def operation(it: Any) -> Operation:
    label, name = text_of(it.label), text_of(it.name)
    ports = [port(it.ports[i]) for i in range(it.port_count)]
    return Operation(Role(it.sort), label, name, it.is_delayed, ports, stretch(it.line.at), stretch(it.at))


class Part:
    """An etho_part. What is inside it is read when it is first wanted. A text that is left out is empty."""

    def __init__(self, it: Any, structure: object) -> None:
        self._it, self._structure = it, structure
        self.kind, self.label, self.name = map(text_of, (it.kind, it.label, it.name))
        self.at = stretch(it.at)

    @cached_property
    def properties(self) -> dict[str, Property]:
        found = (self._it.properties[i] for i in range(self._it.property_count))
        return {text_of(it.name): Property(text_of(it.text), stretch(it.at)) for it in found}

    @cached_property
    def slots(self) -> dict[str, list[Part]]:
        """Only those that are written."""
        found = (self._it.slots[i] for i in range(self._it.slot_count))
        return {
            text_of(slot.name): [Part(slot.parts + i, self._structure) for i in range(slot.part_count)]
            for slot in found
            if slot.is_written
        }

    @cached_property
    def operations(self) -> list[Operation]:
        return [operation(self._it.blocks[i]) for i in range(self._it.block_count)]

    def text_of(self, name: str) -> str:
        return self.properties[name].text if name in self.properties else ""

    def walk(self) -> Iterator[Part]:
        yield self
        for slot in self.slots.values():
            for part in slot:
                yield from part.walk()


def declarations(program: Program, path: str) -> list[Part]:
    """Those of one of the program's files."""
    definition, text = program._definition(), program.sources[path].encode()
    made = ffi.new("etho_structure **")
    check(lib.etho_structure_read(definition.pointer, c_path(path), text, len(text), made))
    structure = ffi.gc(made[0], lib.etho_structure_free)
    return Part(lib.etho_structure_part(structure, 0), (structure, definition)).slots["declarations"]


class Types:
    """Those of a program's expressions, as the compiler found them."""

    def __init__(self, program: Program) -> None:
        definition, text = program._definition(), program.source.encode()
        made = ffi.new("etho_analysis **")
        check(lib.etho_analyse(definition.pointer, c_path(program.name), text, len(text), made))
        self._analysis, self._definition = ffi.gc(made[0], lib.etho_analysis_free), definition

    def at(self, path: str, expression: Stretch) -> str:
        """Empty if it is not known."""
        return text_of(lib.etho_analysis_type(self._analysis, c_path(path), expression))


def own_declarations(program: Program) -> Iterator[tuple[str, Part]]:
    """With the path of each; those of the standard libraries are left out."""
    for path in program.sources:
        if path == program.name or not (path.startswith("<") and path.endswith(">")):
            yield from ((path, part) for part in declarations(program, path))
