"""From the engine's parts to circuits and trees."""

from __future__ import annotations

import re
from functools import reduce

from ..literals import outline
from .circuit import Block, Circuit, Line, Output, Register, Signal, Wire
from .structure import Operation, Part, Port, Role, Stretch
from .tree import Node, Tree

TAILS = ("else", "finally")
# These have a syntax of their own, like queries, and stay source.
KEPT_AS_SOURCE = ("[]", "is", "has", "list")


def tree_of(part: Part) -> Tree:
    return Tree(*map(node_of, part.slots["body"]))


def node_of(part: Part) -> Node:
    inside = sorted((each for name, slot in part.slots.items() if name not in TAILS for each in slot), key=start_of)
    children = [node_of(each) for each in inside]
    tails = [Node(name, map(node_of, part.slots[name])) for name in TAILS if name in part.slots]
    if part.kind == "select":
        return Node(part.label, children + tails)
    if part.kind == "if chain":
        first, *others = children
        return chained([first, *(Node(f"else {each.head}", each.children) for each in others), *tails])
    return chained([Node(part.label, children if part.slots else None), *tails])


def start_of(part: Part) -> int:
    return part.at.start


def chained(links: list[Node]) -> Node:
    return reduce(lambda tail, link: Node(link.head, link.children, tail), reversed(links))


def tidy(source: str) -> str:
    """Without the indentation of its later lines, or brackets round it all."""
    source = "\n".join(line.strip() for line in source.split("\n"))
    while source.startswith("(") and outline(source) == "_" and "#" not in source:
        source = source[1:-1].strip()
    return source


class CircuitReader:
    def __init__(self, part: Part, text: bytes) -> None:
        self.places: dict[Signal, Stretch] = {}
        """Where each signal first stands. The name of a line stands where it is declared or set."""
        self._text = text
        self._operations = part.operations
        ends = [each for each in part.operations if each.name or each.role is Role.OUTPUT]
        lines = {line.at: line for line in part.slots["lines"]}
        ends.sort(key=lambda each: each.line.start)
        self.circuit = Circuit(*(self._line(each, lines[each.line]) for each in ends))

    def _line(self, end: Operation, written: Part) -> Line:
        if not end.name:
            self._note(end.label, written.properties["target"].at)
            return Output(end.label, self._arriving(end.ports[0]))
        self.places[end.name] = written.properties["name"].at
        first = end.ports[0] if end.ports else None
        if first and end.label == "value" and (first.at == end.at or first.is_left_out):
            value = end.name if first.is_left_out else self._arriving(first)
        else:
            value = self._expression(end)
        return (Register if end.is_delayed else Wire)(end.name, value, written.text_of("type") or None)

    def _arriving(self, port: Port) -> Signal:
        if port.source is None:
            return self._note(tidy(port.text), port.at) if port.takes_wire else port.text
        source = self._operations[port.source]
        if source.name or source.role is Role.INPUT:
            return self._note(source.name or source.label, port.at)
        return self._expression(source)

    def _expression(self, operation: Operation) -> Signal:
        if operation.label in KEPT_AS_SOURCE or any(not p.takes_wire and p.name == "kind" for p in operation.ports):
            return self._note(self._source(operation), operation.at)
        ports = sorted((port for port in operation.ports if not port.is_left_out), key=lambda port: port.at.start)
        named = {port.name: self._arriving(port) for port in ports if self._is_named(port, operation)}
        in_order = [self._arriving(port) for port in ports if port.name not in named]
        is_negation = operation.label == "negate" and not self._source(operation).startswith("negate")
        return self._note(Block("-" if is_negation else operation.label, *in_order, **named), operation.at)

    def _source(self, operation: Operation) -> str:
        return tidy(self._text[operation.at.start : operation.at.end].decode())

    def _is_named(self, port: Port, operation: Operation) -> bool:
        return bool(re.search(rb":\s*\Z", re.sub(rb"#[^\n\"]*\n", b"", self._text[operation.at.start : port.at.start])))

    def _note(self, value: Signal, at: Stretch) -> Signal:
        self.places.setdefault(value, at)
        return value
