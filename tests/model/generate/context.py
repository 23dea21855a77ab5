"""What may be written at a place in a random program."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple


class Reach(IntEnum):
    """What code may queue. Whatever it sets off has less reach, so that settling ends."""

    NOTHING = 0
    WORLD = 1  # changes to the world, events to the host
    ECHO = 2  # the event Echo
    LIFE = 3  # Pong, births, deaths, attaching and detaching
    ALL = 4  # Ping, broadcasts, requests


class Name(NamedTuple):
    text: str
    type: str
    writable: bool = False
    local: bool = False


class Parameter(NamedTuple):
    mode: str
    name: str
    type: str
    optional: bool = False


class Tree(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    instant: bool


@dataclass(frozen=True)
class Context:
    owner: str
    names: tuple[Name, ...]
    # The int that sums up the path taken, so that a run without logs shows it too.
    trace: str
    reach: Reach
    may_fault: bool
    trees: tuple[Tree, ...] = ()
    instant: bool = False
    depth: int = 3
    # How often the enclosing loops can run this place in a tick.
    rounds: int = 1
    may_break: bool = False
    states: tuple[str, ...] = ()

    def but(self, **changes: Any) -> "Context":
        return replace(self, **changes)

    def seeing(self, *names: Name) -> "Context":
        return self.but(names=self.names + names)

    def within(self, reach: Reach) -> "Context":
        return self.but(reach=min(self.reach, reach))

    def handler(self, reach: Reach) -> "Context":
        return self.within(reach).but(instant=True, may_break=False, states=(), depth=min(self.depth, 1))

    def of_type(self, *types: str) -> list[str]:
        return [name.text for name in self.names if name.type in types]

    def writable(self, *types: str) -> list[Name]:
        return [name for name in self.names if name.writable and name.type in types]
