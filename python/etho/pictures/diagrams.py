"""Trees and circuits laid out from left to right."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..genes.circuit import Block, Circuit, Output, Register, Signal, Wire
from ..genes.tree import Node, Tree
from .svg import BOX_HEIGHT, Box, document, wire

ROW = BOX_HEIGHT + 10
GAP = 30
BLUE, GREEN, YELLOW, ORANGE, GREY = "#dbeafe", "#dcfce7", "#fef3c7", "#fed7aa", "#f1f3f5"
LINE_COLOURS = {Register: YELLOW, Wire: GREY, Output: ORANGE}
CONSTANT = re.compile(r"-?\d[\w.+-]*|true|false")


@dataclass
class Branch:
    box: Box
    below: Sequence[Branch] = ()


class Layout:
    """Gives each leaf a row, and puts every other box level with the middle of those below it."""

    def __init__(self, roots: Sequence[Branch]) -> None:
        self.boxes: list[Box] = []
        self.links: list[tuple[Box, Box]] = []
        self._rows = 0
        for root in roots:
            self._place(root, 0)

    def _place(self, branch: Branch, left: float) -> None:
        box = branch.box
        box.x = left + box.width / 2
        for each in branch.below:
            self._place(each, left + box.width + GAP)
            self.links.append((box, each.box))
        if branch.below:
            box.y = (branch.below[0].box.y + branch.below[-1].box.y) / 2
        else:
            box.y = self._rows * ROW + BOX_HEIGHT / 2
            self._rows += 1
        self.boxes.append(box)

    def mirror(self) -> None:
        right = max((box.x + box.width / 2 for box in self.boxes), default=0)
        for box in self.boxes:
            box.x = right - box.x


def curve(left: Box, right: Box) -> str:
    start, end = left.x + left.width / 2, right.x - right.width / 2
    middle = (start + end) / 2
    return wire(
        f"M{start:.1f} {left.y:.1f}C{middle:.1f} {left.y:.1f} {middle:.1f} {right.y:.1f} {end:.1f} {right.y:.1f}"
    )


def branch_of_node(node: Node) -> Branch:
    return Branch(Box(node.head, GREEN if node.children is None else BLUE), [*map(branch_of_node, node.below)])


def tree_svg(tree: Tree) -> str:
    layout = Layout([Branch(Box("tree", ORANGE), [*map(branch_of_node, tree.children)])])
    return document(layout.boxes, [curve(parent, child) for parent, child in layout.links])


def branch_of_signal(value: Signal, port: str, colours: dict[str, str]) -> Branch:
    prefix = f"{port}: " if port else ""
    if isinstance(value, Block):
        inputs = [branch_of_signal(each, name, colours) for each, name in zip(value.inputs, value.ports, strict=True)]
        return Branch(Box(prefix + value.operation, BLUE), inputs)
    return Branch(Box(prefix + value, colours.get(value, "white" if CONSTANT.fullmatch(value) else GREEN)))


def circuit_svg(circuit: Circuit) -> str:
    """Signals flow to the right. As in a schematic, a register or wire is joined to its readers by name and colour."""
    colours = {line.name: LINE_COLOURS[type(line)] for line in circuit.lines}
    ends = [(Box(line.keyword + line.name, colours[line.name]), line.value) for line in circuit.lines]
    layout = Layout([Branch(box, [branch_of_signal(value, "", colours)]) for box, value in ends])
    layout.mirror()
    return document(layout.boxes, [curve(source, reader) for reader, source in layout.links])
