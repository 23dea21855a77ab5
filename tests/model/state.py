"""What a run remembers: variables, agents, and what a piece of code can see."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .errors import BadProgram
from .parse_expressions import Node
from .program import Owner
from .values import Reference, Type, convert, current

if TYPE_CHECKING:
    from .statements import Task
    from .world import World

Values = dict[tuple[Owner, str], Any]


class Cell:
    """A variable, local or parameter. A `ref` parameter is the caller's own cell."""

    def __init__(self, of: Type, value: Any) -> None:
        self.type = of
        self.set(value)

    def get(self) -> Any:
        return current(self.value)

    def set(self, value: Any) -> None:
        self.value = convert(value, self.type)


@dataclass
class Computed:
    """A name that is evaluated at every read."""

    type: Type
    compute: Callable[[], Any]

    def get(self) -> Any:
        return convert(self.compute(), self.type)


@dataclass
class Attachment:
    """The node state of one behaviour, or of the kind's own members."""

    tasks: list[Task] = field(default_factory=list)
    memory: dict[tuple[Node, ...], Any] = field(default_factory=dict)


class Agent(Reference):
    """An agent, or with id -1 the world."""

    def __init__(self, number: int, kind: Owner) -> None:
        self.id = number
        self.kind = kind
        self.label = "world" if number < 0 else f"{kind.name}#{number}"
        self.destroyed = False
        self.cells: dict[tuple[Owner, str], Cell] = {}
        self.attached: dict[Owner, Attachment] = {}
        self.frozen: Values = {}
        self.frozen_behaviours: set[Owner] = set()
        self.delivered: list[tuple[str, dict[str, Cell]]] = []
        self.heard: list[tuple[str, dict[str, Cell]]] = []
        self.merged_at: dict[str, int] = {}
        self.cooldowns: dict[str, tuple[int, int]] = {}
        self.spent: set[str] = set()

    def values(self) -> Values:
        return {key: cell.value for key, cell in self.cells.items()}

    def freeze(self) -> None:
        self.frozen = self.values()
        self.frozen_behaviours = set(self.attached)


@dataclass
class Scope:
    world: World
    agent: Agent | None = None
    owner: Owner | None = None
    memory: dict[tuple[Node, ...], Any] = field(default_factory=dict)
    names: dict[str, Cell | Computed] = field(default_factory=dict)
    calls: tuple[Node, ...] = ()
    # The targets of the `goto` statements reached in the nearest machine.
    gotos: list[str] | None = None

    def inner(self, names: dict[str, Cell | Computed]) -> Scope:
        return Scope(self.world, self.agent, self.owner, self.memory, self.names | names, self.calls, self.gotos)

    def key(self, node: Node) -> tuple[Node, ...]:
        """Where in `memory` a node keeps what outlasts an entry."""
        return (*self.calls, node)

    def variable(self, owner: Owner | None, name: str) -> Cell | None:
        return owner and self.agent.cells.get((owner.homes.get(name), name))

    def find(self, name: str) -> Cell | Computed:
        found = self.names.get(name) or self.variable(self.owner, name) or self.world.global_name(name, self)
        if found is None:
            raise BadProgram(f"unknown name {name}")
        return found
