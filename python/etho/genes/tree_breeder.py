"""Genetic programming on behaviour trees."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..errors import ArgumentError, MismatchError
from ..registry import catalog
from .breeder import Breeder
from .place import Place
from .tree import Node, Tree, nodes

if TYPE_CHECKING:
    from ..program import Program

Path = tuple[int, ...]
Change = Callable[[Node], Sequence[Node]]
DEPTH = 2


class Control(NamedTuple):
    name: str
    parameter_types: tuple[str, ...]


def catalogued_controls() -> Iterator[Control]:
    """Each with its parameters and then without, as they may be optional."""
    for node in catalog():
        if "{" in node.usage:
            yield from (Control(node.name, types) for types in (tuple(node.parameters.values()), ()))


def sites(below: Sequence[Node], path: Path = ()) -> Iterator[tuple[Path, Node]]:
    """The nodes that can be moved: all but an `else` or a `finally`."""
    for index, node in enumerate(below):
        if node.head.partition(" ")[0] not in ("else", "finally"):
            yield (*path, index), node
        yield from sites(node.below, (*path, index))


def changed(children: Sequence[Node], path: Path, change: Change) -> tuple[Node, ...]:
    node = children[path[0]]
    if len(path) == 1:
        made = change(node)
    else:
        below = changed(node.below, path[1:], change)
        made = [Node(node.head, below[:-1], below[-1]) if node.tail else Node(node.head, below)]
    return (*children[: path[0]], *made, *children[path[0] + 1 :])


class TreeBreeder(Breeder[Tree]):
    """Makes, mutates and crosses trees for one place in a program. Each result compiles there.

    `actions` are the statements to use as leaves, and `conditions` the expressions to test; by default, those of the
    tree that is there. `controls` names the composites and decorators to use; by default, all of the engine's that
    take plain statements as children. The same seed and calls give the same trees.
    """

    def __init__(
        self,
        program: Program | str,
        owner: str | None = None,
        index: int = 0,
        *,
        actions: Iterable[Node | str] | None = None,
        conditions: Iterable[str] | None = None,
        controls: Iterable[str] | None = None,
        max_size: int = 40,
        seed: int = 0,
    ) -> None:
        super().__init__(Place(program, Tree, owner, index), max_size, seed)
        if any(isinstance(each, str) for each in (actions, conditions, controls)):
            raise MismatchError("actions, conditions and controls are lists")
        self.actions = self._present_actions() if actions is None else nodes(actions)
        self.conditions = self._present_conditions() if conditions is None else tuple(conditions)
        if not self.actions:
            raise ArgumentError("there is nothing to build trees from: give actions")
        for leaf in (*self.actions, *(Node(f"check {test}") for test in self.conditions)):
            self._place.compile(Tree(leaf))
        self._controls = self._chosen_controls(controls)

    def _present_actions(self) -> tuple[Node, ...]:
        leaves = dict.fromkeys(node for node in self._place.read().walk() if node.children is None)
        return tuple(leaf for leaf in leaves if not leaf.head.startswith("let ") and self._compiles(Tree(leaf)))

    def _present_conditions(self) -> tuple[str, ...]:
        return tuple(test for test in dict.fromkeys(self._place.tests()) if self._compiles(Tree(f"check {test}")))

    def _chosen_controls(self, names: Iterable[str] | None) -> list[Control]:
        usable = {}
        for control in catalogued_controls():
            if (head := self._head(control)) and self._compiles(Tree(Node(head, ["succeed"] * 3))):
                usable[control.name] = control
        names = list(usable if names is None else names)
        if unknown := [name for name in names if name not in usable]:
            raise ArgumentError(f"'{unknown[0]}' cannot be used as a control here; these can: {', '.join(usable)}")
        return [usable[name] for name in names]

    def _head(self, control: Control) -> str | None:
        arguments = {
            "bool": self._random.choice(self.conditions) if self.conditions else None,
            "int": str(self._random.randint(1, 3)),
            "float": str(self._random.randint(1, 9) / 10),
            "duration": f"{self._random.randint(1, 30)} ticks",
        }
        words = [arguments.get(type) for type in control.parameter_types]
        return None if None in words else " ".join([control.name, *map(str, words)])

    def _leaf(self) -> Node:
        if self.conditions and self._random.random() < 0.3:
            return Node(f"check {self._random.choice(self.conditions)}")
        return self._random.choice(self.actions)

    def _statement(self, depth: int) -> Node:
        if depth == 0 or self._random.random() < 0.4:
            return self._leaf()
        return self._around(self._statement(depth - 1), depth)

    def _around(self, child: Node, depth: int) -> Node:
        if not self._controls:
            return child
        control = self._random.choice(self._controls)
        children = [child, *(self._statement(depth - 1) for _ in range(self._random.randint(0, 2)))]
        self._random.shuffle(children)
        return Node(str(self._head(control)), children)

    def _invent(self) -> Tree:
        return Tree(*(self._statement(DEPTH) for _ in range(self._random.randint(1, 3))))

    def _retested(self, node: Node) -> Node:
        present = [test for test in self.conditions if node.head.endswith(f" {test}")]
        if not present:
            return node
        head = node.head.removesuffix(max(present, key=len)) + self._random.choice(self.conditions)
        return Node(head, node.children, node.tail)

    def _shuffled(self, node: Node) -> Node:
        return Node(node.head, node.children and self._random.sample(node.children, len(node.children)), node.tail)

    def _mutator(self, parent: Tree) -> Callable[[], Tree]:
        self._place.compile(parent)
        changes: list[Change] = [
            lambda node: [],
            lambda node: node.children or [],
            lambda node: [self._statement(1)],
            lambda node: self._random.sample([node, self._statement(1)], 2),
            lambda node: [self._around(node, 1)],
            lambda node: [self._retested(node)],
            lambda node: [self._shuffled(node)],
            lambda node: [Node(self._nudged(node.head), node.children, node.tail)],
        ]
        return lambda: self._changed(parent, self._random.choice(changes))

    def _crosser(self, parent: Tree, donor: Tree) -> Callable[[], Tree]:
        self._place.compile(parent)
        self._place.compile(donor)
        gifts = [node for _, node in sites(donor.children)]
        return lambda: self._changed(parent, lambda node: [self._random.choice(gifts or [node])])

    def _changed(self, tree: Tree, change: Change) -> Tree:
        children = tree.children or (Node("succeed"),)
        path, _ = self._random.choice(list(sites(children)))
        return Tree(*changed(children, path, change))
