"""Programs that are added to a running world, and the limits of worlds and addons."""

from dataclasses import asdict, dataclass
from typing import Any, overload

from ._native import lib
from .agent import Agent
from .groups import Agents, Population
from .messages import spawn
from .session import Session
from .values import Encoder, id_of


@dataclass(frozen=True)
class Limits:
    """What a world or an addon may use. None keeps the engine's default; docs/limits.md has them."""

    agents: int | None = None
    agent_work: int | None = None
    total_work: int | None = None
    deliveries: int | None = None
    queue_bytes: int | None = None
    memory_bytes: int | None = None


def apply_limits(limits: Limits | None, defaults: Any) -> None:
    for name, value in asdict(limits).items() if limits is not None else ():
        if value is not None:
            setattr(defaults, name, value)


class Scope:
    """The kinds of a whole world, or of one addon."""

    def __init__(self, session: Session, addon: int | None = None) -> None:
        self._session = session
        self._addon = addon

    def __getitem__(self, kind: str) -> Population:
        session = self._session
        with session.idle():
            session.names.owner(session, "kind", kind, self._addon)
        return Population(session, kind, self._addon)

    @overload
    def spawn(self, kind: str, /, *, count: int, **values: Any) -> Agents: ...
    @overload
    def spawn(self, kind: str, /, **values: Any) -> Agent: ...
    @overload
    def spawn(self, kind: str, count: int, /, **values: Any) -> Agents: ...
    def spawn(self, kind: str, count: int | None = None, /, **values: Any) -> Agent | Agents:
        """Adds `count` agents, or one. Each keyword gives a variable one value for all, or an array of one for each.

        All are born or none, and their `on spawn` handlers, which run now, see those values. The keyword `count` is the
        number of agents, unless the kind has a variable of that name.
        """
        session = self._session
        with session.idle():
            handle = session.names.owner(session, "kind", kind, self._addon)
            if count is None and "count" in values and "count" not in session.names.variables(session, handle):
                count = values.pop("count")
            ids = spawn(session, handle, 1 if count is None else count, values)
        if count is None:
            return Agent(session, ids[0])
        return Agents(session, ids, Population(session, kind, self._addon))


class Addon(Scope):
    """A program that `World.add` has added. Use it for names that another addon has too."""

    def attach(self, agent: Agent, behaviour: str, /, **values: Any) -> bool:
        return self._own(agent)._attach(behaviour, self._addon, values)

    def detach(self, agent: Agent, behaviour: str, /) -> None:
        self._own(agent)._detach(behaviour, self._addon)

    def drop(self) -> None:
        """Destroys the agents of its kinds, detaches its behaviours, and frees all that it held."""
        with self._session.idle():
            self._session.replace(lib.etho_world_drop, (self._addon,))

    def _own(self, agent: Agent) -> Agent:
        return Agent(self._session, id_of(Encoder(self._session).reference(agent)))
