"""Circuits as immutable values."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

from ..literals import NUMBER, WORD, braced, literal, outline

if TYPE_CHECKING:
    from ..program import Program

NAME = re.compile(r"[^\W\d]\w*")
NEEDS_NO_BRACKETS = re.compile(rf"[\w.]+|-?{NUMBER}")
WORD_OPERATORS = ("and", "or", "not", "if")
INPUT_COUNTS = {"if": (3, 3), "not": (1, 1), "-": (1, 2)}


@dataclass(frozen=True, init=False, repr=False)
class Block:
    """An operation and its inputs: `Block("smooth", "left", share=0.2)`, `Block("*", "a", 2)`, `Block(".x", "pos")`.

    The operation is a function, a named circuit, an operator, "if", or a dot and a member. An input is a block, a
    Python value, or a str of Etho source, which is usually a name. Python values are kept as their source.
    """

    operation: str
    inputs: tuple[Signal, ...]
    ports: tuple[str, ...]
    """The name by which each input is passed, or "" if it goes by its position."""

    def __init__(self, operation: str, /, *inputs: object, **named: object) -> None:
        object.__setattr__(self, "operation", operation)
        object.__setattr__(self, "inputs", tuple(map(signal, (*inputs, *named.values()))))
        object.__setattr__(self, "ports", ("",) * len(inputs) + tuple(named))
        least, most = (1, 1) if operation.startswith(".") else INPUT_COUNTS.get(operation, (2, len(inputs)))
        if not self.is_call and (named or not least <= len(inputs) <= most):
            raise ValueError(f"'{operation}' takes {least} inputs, with no names")

    @property
    def is_call(self) -> bool:
        return bool(NAME.fullmatch(self.operation)) and self.operation not in WORD_OPERATORS

    def with_inputs(self, inputs: list[Signal]) -> Block:
        pairs = list(zip(self.ports, inputs, strict=True))
        named = {port: value for port, value in pairs if port}
        return Block(self.operation, *(value for port, value in pairs if not port), **named)

    def __str__(self) -> str:
        if self.is_call:
            pairs = zip(self.ports, self.inputs, strict=True)
            return f"{self.operation}({', '.join(f'{port}: {value}' if port else f'{value}' for port, value in pairs)})"
        first, *others = map(operand, self.inputs)
        if self.operation == "if":
            return f"if {first} then {others[0]} else {others[1]}"
        if self.operation.startswith("."):
            return first + self.operation
        if others:
            return f" {self.operation} ".join([first, *others])
        return f"not {first}" if self.operation == "not" else f"-{first}"

    def __repr__(self) -> str:
        inputs = (f"{port}={v!r}" if port else repr(v) for port, v in zip(self.ports, self.inputs, strict=True))
        return f"Block({', '.join([repr(self.operation), *inputs])})"


Signal = Block | str


def signal(value: object) -> Signal:
    return value if isinstance(value, Block | str) else literal(value)


def operand(value: Signal) -> str:
    if isinstance(value, str):
        return value if NEEDS_NO_BRACKETS.fullmatch(outline(value)) else f"({value})"
    return str(value) if value.is_call or value.operation.startswith(".") else f"({value})"


def signals_in(value: Signal) -> Iterator[Signal]:
    """Itself, and then all that feeds it."""
    yield value
    for each in value.inputs if isinstance(value, Block) else ():
        yield from signals_in(each)


def names_read_by(value: Signal) -> list[str]:
    return [word for leaf in signals_in(value) if isinstance(leaf, str) for word in WORD.findall(leaf)]


@dataclass(frozen=True, init=False)
class Line:
    """A `Register`, a `Wire` or an `Output`."""

    name: str
    value: Signal
    type: str | None
    keyword: ClassVar[str]

    def __init__(self, name: str, value: object, type: str | None = None) -> None:
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "value", signal(value))
        object.__setattr__(self, "type", type)

    def with_value(self, value: Signal) -> Line:
        return replace(self, value=value)

    def __str__(self) -> str:
        return f"{self.keyword}{self.name}{f': {self.type}' if self.type else ''} = {self.value}"


class Register(Line):
    """`block name = value`: gives the value of the tick before, so it can feed back."""

    keyword = "block "


class Wire(Line):
    """`let name = value`: a name for a value, with no delay."""

    keyword = "let "


class Output(Line):
    """`name = value`: sets one of the agent's variables."""

    keyword = ""


@dataclass(frozen=True, init=False)
class Circuit:
    """The lines of a `circuit { }`. `str()` gives its source."""

    lines: tuple[Line, ...]

    def __init__(self, *lines: Line) -> None:
        for line in lines:
            if not isinstance(line, Register | Wire | Output):
                raise TypeError(f"a line of a circuit is a Register, a Wire or an Output, not {line!r}")
        object.__setattr__(self, "lines", lines)

    @staticmethod
    def read(program: Program | str, owner: str | None = None, index: int = 0) -> Circuit:
        """The circuit of a kind, a behaviour or "world"; `index` chooses among several."""
        from .place import Place

        return Place(program, Circuit, owner, index).read()

    def put_in(self, program: Program | str, owner: str | None = None, index: int = 0) -> Program:
        """The program with this in the place of that circuit."""
        from .place import Place

        return Place(program, Circuit, owner, index).compile(self)

    def __getitem__(self, name: str) -> Signal:
        """What feeds the line of that name."""
        return {line.name: line.value for line in self.lines}[name]

    def __iter__(self) -> Iterator[Line]:
        return iter(self.lines)

    @property
    def outputs(self) -> tuple[str, ...]:
        return tuple(line.name for line in self.lines if isinstance(line, Output))

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(each for line in self.lines for each in signals_in(line.value) if isinstance(each, Block))

    @property
    def size(self) -> int:
        """Its lines and blocks."""
        return len(self.lines) + len(self.blocks)

    def pruned(self) -> Circuit:
        """Without the registers and wires that reach no output."""
        return Circuit(*self.lines_behind(self.outputs))

    def lines_behind(self, names: Iterable[str]) -> list[Line]:
        """The lines with those names, and all that feed them."""
        values = {line.name: line.value for line in self.lines}
        reached, waiting = set(), list(names)
        while waiting:
            name = waiting.pop()
            if name in values and name not in reached:
                reached.add(name)
                waiting += names_read_by(values[name])
        return [line for line in self.lines if line.name in reached]

    def __str__(self) -> str:
        return braced("circuit", [str(line) for line in self.lines])

    def __repr__(self) -> str:
        return f"Circuit({', '.join(map(repr, self.lines))})"

    def _repr_svg_(self) -> str:
        from ..pictures.diagrams import circuit_svg

        return circuit_svg(self)
