"""Behaviour trees as immutable values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..literals import braced

if TYPE_CHECKING:
    from ..program import Program


@dataclass(frozen=True, init=False, repr=False)
class Node:
    """A statement: `Node("wait 1s")`, or `Node("guard hungry", ["Seek(food)", "Eat()"])`.

    `head` is its source up to the braces. `children` is None if it has no braces, and a str among them is a leaf.
    `tail` is what goes on after the braces: a node with the head "else", "else if e" or "finally".
    """

    head: str
    children: tuple[Node, ...] | None
    tail: Node | None

    def __init__(self, head: str, children: Iterable[Node | str] | None = None, tail: Node | None = None) -> None:
        if not isinstance(head, str) or isinstance(children, str):
            raise TypeError("a node takes a str of Etho source, and then a list of children")
        object.__setattr__(self, "head", head)
        object.__setattr__(self, "children", None if children is None else nodes(children))
        object.__setattr__(self, "tail", tail)

    @property
    def below(self) -> tuple[Node, ...]:
        """Its children, and then its tail."""
        return (*(self.children or ()), *([self.tail] if self.tail else []))

    def walk(self) -> Iterator[Node]:
        """Itself and all below it, in the order of the source."""
        yield self
        for node in self.below:
            yield from node.walk()

    def __str__(self) -> str:
        source = self.head if self.children is None else braced(self.head, [str(child) for child in self.children])
        return f"{source} {self.tail}" if self.tail else source

    def __repr__(self) -> str:
        children = "" if self.children is None else f", {list(self.children)!r}"
        return f"Node({self.head!r}{children}{f', {self.tail!r}' if self.tail else ''})"


def nodes(statements: Iterable[Node | str]) -> tuple[Node, ...]:
    return tuple(each if isinstance(each, Node) else Node(each) for each in statements)


@dataclass(frozen=True, init=False)
class Tree:
    """The statements of a `tree { }`, which run as a sequence. `str()` gives its source."""

    children: tuple[Node, ...]

    def __init__(self, *children: Node | str) -> None:
        object.__setattr__(self, "children", nodes(children))

    @staticmethod
    def read(program: Program | str, owner: str | None = None, index: int = 0) -> Tree:
        """The tree of a kind, a behaviour or "world", or the tree with that name; `index` chooses among several."""
        from .place import Place

        return Place(program, Tree, owner, index).read()

    def put_in(self, program: Program | str, owner: str | None = None, index: int = 0) -> Program:
        """The program with this in the place of that tree."""
        from .place import Place

        return Place(program, Tree, owner, index).compile(self)

    def walk(self) -> Iterator[Node]:
        """Every node, in the order of the source."""
        for child in self.children:
            yield from child.walk()

    @property
    def size(self) -> int:
        return sum(1 for _ in self.walk())

    def __str__(self) -> str:
        return braced("tree", [str(child) for child in self.children])

    def __repr__(self) -> str:
        return f"Tree({', '.join(map(repr, self.children))})"

    def _repr_svg_(self) -> str:
        from ..pictures.diagrams import tree_svg

        return tree_svg(self)
