"""Host nodes: the decorators that turn a Python function into a statement, and what such a function is given."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any, Generic, NamedTuple, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from ._native import lib
from .errors import MismatchError

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])

# Annotations for the types that Python has no name for, and for the arrays of a batch.
Double = Annotated[float, "double"]
Handle = Annotated[int, "handle"]
Vec2 = Annotated[tuple[float, float], "vec2"]
Vec3 = Annotated[tuple[float, float, float], "vec3"]
Bools = Annotated[NDArray[np.bool_], "bool"]
Ints = Annotated[NDArray[np.int32], "int"]
Floats = Annotated[NDArray[np.float32], "float"]


class Status(IntEnum):
    """What a node returns. False and True are the first two, and only SUCCESS is true."""

    FAILURE = 0
    SUCCESS = 1
    RUNNING = 2
    SUSPENDED = 3
    """Running, but not called until it is woken or a child ends."""
    ABORTED = 4
    """Only ever told to a node, of a child."""

    def __bool__(self) -> bool:
        return self is Status.SUCCESS


class Live(Generic[T]):
    """A parameter whose `value` is read anew for each update."""

    __slots__ = ("_value",)

    def __init__(self, value: T) -> None:
        self._value = value

    @property
    def value(self) -> T:
        return self._value


class Ref(Generic[T]):
    """A parameter that is the caller's variable. Its `value` is stored when the node returns or yields."""

    __slots__ = ("value",)

    def __init__(self, value: T) -> None:
        self.value = value


class ChildRequest(NamedTuple):
    outcome: int
    child: int


@dataclass(slots=True)
class Call:
    """For a parameter with this annotation: the agent that is running the node."""

    id: int
    tick: int
    seed: int
    entered: bool
    """Whether this is the first update."""
    state: int
    """64 bits, 0 on entry, that a plain function keeps between updates. They are saved with the world."""
    children: int
    wake: Callable[[], None]
    """Ends SUSPENDED on the next tick. Any thread may call it."""

    def tick_child(self, child: int = 0) -> ChildRequest:
        """Yield this; the result is the child's Status."""
        return ChildRequest(lib.ETHO_TICK_CHILD, child)

    def abort_child(self, child: int = 0) -> ChildRequest:
        return ChildRequest(lib.ETHO_ABORT_CHILD, child)


@dataclass(slots=True)
class Batch:
    """For a parameter with this annotation: the agents that have reached the node, in the order of its arrays."""

    ids: NDArray[np.int64]
    tick: int
    seed: int
    entered: bool
    state: NDArray[np.int64]
    """As `Call.state`, for each agent."""

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Marking:
    """What a decorator leaves on its function, which stays a plain function and so pickles as one."""

    sort: int
    name: str | None
    category: str
    batch: bool


class Decorator:
    """Use it bare, or with options. `name` replaces the function's; with `batch`, the arguments are arrays."""

    def __init__(self, sort: int) -> None:
        self._sort = sort

    @overload
    def __call__(self, function: Function, /) -> Function: ...
    @overload
    def __call__(
        self, /, *, name: str | None = None, category: str = "", batch: bool = False
    ) -> Callable[[Function], Function]: ...
    def __call__(
        self, function: Any = None, /, *, name: str | None = None, category: str = "", batch: bool = False
    ) -> Any:
        if not (function is None or callable(function)):
            raise MismatchError(f"a node is a function; to rename one, write name={function!r}")

        def mark(marked: Any) -> Any:
            marked.etho_node = Marking(self._sort, name, category, batch)
            return marked

        return mark if function is None else mark(function)


action = Decorator(lib.ETHO_ACTION)
"""A node that may keep running: a generator, or a function that can return RUNNING."""
instant = Decorator(lib.ETHO_INSTANT_ACTION)
"""An action that ends at once, so that handlers can call it."""
condition = Decorator(lib.ETHO_CONDITION)
"""A test, which ends at once."""
decorator = Decorator(lib.ETHO_DECORATOR)
"""A generator with one body, which it runs by yielding `call.tick_child()`."""
composite = Decorator(lib.ETHO_COMPOSITE)
"""A generator with any number of children."""
