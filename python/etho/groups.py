"""Many agents, whose variables are arrays."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from ._native import ffi, lib
from .agent import Agent
from .coded import coded
from .errors import MismatchError
from .frames import to_pandas
from .messages import encode_event, starting_values
from .names import Slot
from .series import (
    PARTS,
    Array,
    as_stored,
    as_tuples,
    decode_series,
    empty_values,
    encode_series,
    has_column,
    is_series,
    objects,
    pointer,
    read_only,
)
from .session import Session
from .values import NO_ID, Encoder, Sort, Variable, bits_of

Ids = NDArray[np.int64]


class Group(ABC):
    """What `Population` and `Agents` share.

    `group["x"]` has a variable of each agent. It is the world's own memory where that is possible, and else a
    read-only copy; `group["x"] = values` works for both. `group[0]` is an Agent, and a slice or mask gives Agents.
    `send`, `attach`, `detach` and `destroy` pass over agents that are gone.
    """

    __slots__ = ("_session",)  # So that `group.x = 1` raises, where it would seem to set a variable.

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    @abstractmethod
    def ids(self) -> Ids: ...

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def _kind(self) -> int:
        """The handle of the kind whose names are used."""

    @abstractmethod
    def _column(self, slot: Slot) -> Array | None:
        """None if these agents do not lie side by side in a column."""

    @abstractmethod
    def _bits(self) -> Ids:
        """Of the etho_agent of each."""

    @abstractmethod
    def _id_at(self, index: int) -> int: ...

    @property
    def variables(self) -> dict[str, Variable]:
        with self._session.idle():
            return self._session.names.variables(self._session, self._kind())

    def keys(self) -> list[str]:
        return list(self.variables)

    def __iter__(self) -> Iterator[Agent]:
        return (Agent(self._session, id) for id in self.ids.tolist())

    def __contains__(self, item: object) -> bool:
        """For an agent, or the name of a variable."""
        if isinstance(item, Agent):
            return item._session is self._session and item.id in self.ids
        return item in self.variables

    @overload
    def __getitem__(self, key: str) -> Array: ...
    @overload
    def __getitem__(self, key: int) -> Agent: ...
    @overload
    def __getitem__(self, key: slice | Array | list[int]) -> Agents: ...
    def __getitem__(self, key: Any) -> Array | Agent | Agents:
        if isinstance(key, int | np.integer):
            return Agent(self._session, self._id_at(operator.index(key)))
        if not isinstance(key, str):
            return self._select(key)
        with self._session.idle():
            slot = self._session.names.slot(self._session, self._kind(), key)
            column = self._column(slot)
            return coded(read_only(self._gather(slot)) if column is None else column, slot.variable)

    def __setitem__(self, name: str, values: Any) -> None:
        """Takes one value for all, or one for each."""
        session, encoder = self._session, Encoder(self._session)
        with session.idle():
            handle, variable = slot = session.names.slot(session, self._kind(), name)
            each, count, column = is_series(variable, values), len(self), self._column(slot)
            if column is not None:
                column[...] = as_stored(variable, values, (count,) if each else ())
                return
            encoded = encode_series(encoder, variable, values, count) if each else [encoder.value(variable, values)]
            session.call(lib.etho_set_each, *self._listed(), handle, encoded, each)

    def attach(self, behaviour: str, /, **values: Any) -> None:
        """Attaches it to each agent in turn, with the same values."""
        session, encoder = self._session, Encoder(self._session)
        with session.idle():
            handle = session.names.owner(session, "behaviour", behaviour)
            arguments = starting_values(encoder, session, handle, values)
            session.act(lib.etho_attach_each, *self._listed(), (handle,), arguments, len(arguments))

    def detach(self, behaviour: str, /) -> None:
        session = self._session
        with session.idle():
            handle = session.names.owner(session, "behaviour", behaviour)
            session.act(lib.etho_detach_each, *self._listed(), (handle,))

    def destroy(self) -> None:
        with self._session.idle():
            self._session.act(lib.etho_destroy_each, *self._listed())

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each agent, by id."""
        return to_pandas(self)

    def _select(self, key: Any) -> Agents:
        chosen = self.ids[key]
        if chosen.ndim != 1:
            raise MismatchError("choose agents by a slice, a mask or a list of indexes")
        return Agents(self._session, chosen, self._known_kind())

    def _known_kind(self) -> Population | None:
        return None

    def _listed(self) -> tuple[Any, int]:
        bits = self._bits()
        return pointer("etho_agent", bits), len(bits)

    def _gather(self, slot: Slot) -> Array:
        (agents, count), (handle, variable) = self._listed(), slot
        values = empty_values(variable.sort, count * (variable.capacity or 1))
        gather = partial(self._session.call, lib.etho_get_each, agents, count, handle)
        if not variable.capacity:
            gather(pointer("etho_value", values.view(np.uint8)), ffi.NULL)
            return decode_series(variable.sort, values)
        lengths = np.empty(count, np.uint32)
        gather(pointer("etho_value", values.view(np.uint8)), pointer("uint32_t", lengths))
        return as_tuples(self._as_items(variable, decode_series(variable.sort, values[: lengths.sum()])), lengths)

    def _as_items(self, variable: Variable, stored: Array) -> Array:
        """The items of lists are as a single agent gives them."""
        if variable.sort is Sort.ENUM:
            return objects(variable.members)[stored]
        if variable.sort is Sort.AGENT:
            return objects([None if id == NO_ID else Agent(self._session, id) for id in stored.tolist()])
        return objects(list(map(tuple, stored.tolist()))) if variable.sort in PARTS else stored


def _kind_column(session: Session, kind: int, slot: Slot) -> Array | None:
    if not has_column(slot.variable):
        return None
    try:
        return session.leases.array(session.world, kind, *slot)
    except MismatchError:  # It belongs to a behaviour that is attached to each agent on its own.
        return None


class Population(Group):
    """All the agents of a kind that are alive at the moment of each use, in order of id: `world["Unit"]`."""

    __slots__ = ("_addon", "kind")

    def __init__(self, session: Session, kind: str, addon: int | None = None) -> None:
        super().__init__(session)
        self.kind = kind
        self._addon = addon

    @property
    def ids(self) -> Ids:
        with self._session.idle():
            bits = self._bits()
        bits -= 1
        return read_only(bits)

    def __len__(self) -> int:
        with self._session.idle():
            return int(lib.etho_kind_agents(self._session.world, (self._kind(),), ffi.NULL, 0))

    def __contains__(self, item: object) -> bool:
        if not isinstance(item, Agent) or item._session is not self._session:
            return isinstance(item, str) and item in self.variables
        with self._session.idle():
            return bool(lib.py_kind_of(self._session.world, bits_of(item.id)) == self._kind())

    def send(self, event: str, /, *fields: Any, **named: Any) -> None:
        """Queues an event to them all, for the start of the next tick."""
        session, encoder = self._session, Encoder(self._session)
        with session.idle():
            session.call(lib.etho_send_all, (self._kind(),), *encode_event(encoder, session, event, fields, named))

    def __reduce__(self) -> tuple[Any, ...]:
        return Population, (self._session, self.kind, self._addon)

    def __repr__(self) -> str:
        return f"<etho.Population of {self.kind}>"

    def _bits(self) -> Ids:
        bits = np.empty(count := len(self), np.int64)
        lib.etho_kind_agents(self._session.world, (self._kind(),), pointer("etho_agent", bits), count)
        return bits

    def _kind(self) -> int:
        return self._session.names.owner(self._session, "kind", self.kind, self._addon)

    def _known_kind(self) -> Population:
        return self

    def _column(self, slot: Slot) -> Array | None:
        return _kind_column(self._session, self._kind(), slot)

    def _id_at(self, index: int) -> int:
        found = ffi.new("etho_agent *")
        with self._session.idle():
            if not -len(self) <= index < len(self):
                raise IndexError(f"there are {len(self)} agents of {self.kind}, and none at index {index}")
            self._session.call(lib.etho_agent_at, (self._kind(),), index % len(self), found)
        return int(found.bits) - 1


class Agents(Group):
    """Certain agents, such as those of one `spawn`. Once some are destroyed, use `living()`."""

    __slots__ = ("_ids", "_population")

    def __init__(self, session: Session, ids: range | Ids, population: Population | None = None) -> None:
        super().__init__(session)
        self._ids = ids if isinstance(ids, range) else read_only(np.array(ids, np.int64))
        self._population = population

    @property
    def ids(self) -> Ids:
        ids = self._ids
        return read_only(np.arange(ids.start, ids.stop, ids.step, dtype=np.int64)) if isinstance(ids, range) else ids

    @property
    def alive(self) -> NDArray[np.bool_]:
        ids, alive = self.ids, np.empty(len(self), np.bool_)
        with self._session.idle():
            lib.py_alive(self._session.world, pointer("int64_t", ids), len(ids), pointer("bool", alive))
        return alive

    def living(self) -> Agents:
        return self[self.alive]

    def __len__(self) -> int:
        return len(self._ids)

    def send(self, event: str, /, *fields: Any, **named: Any) -> None:
        session, encoder = self._session, Encoder(self._session)
        with session.idle():
            message = encode_event(encoder, session, event, fields, named)
            session.call(lib.etho_send_each, *self._listed(), *message)

    def __reduce__(self) -> tuple[Any, ...]:
        return Agents, (self._session, self._ids, self._population)

    def __repr__(self) -> str:
        return f"<{len(self)} etho.Agents>"

    def _bits(self) -> Ids:
        ids = self._ids
        return np.arange(ids.start + 1, ids.stop + 1, ids.step, dtype=np.int64) if isinstance(ids, range) else ids + 1

    def _select(self, key: Any) -> Agents:
        if isinstance(key, slice):
            return Agents(self._session, self._ids[key], self._population)
        return super()._select(key)

    def _known_kind(self) -> Population | None:
        return self._population

    def _id_at(self, index: int) -> int:
        return int(self._ids[index])

    def _kind(self) -> int:
        if self._population is not None:
            return self._population._kind()
        return self[0]._kind() if len(self) else int(lib.etho_world_kind(self._session.world).bits)

    def _column(self, slot: Slot) -> Array | None:
        ids, session = self._ids, self._session
        if not isinstance(ids, range) or ids.step != 1 or not ids:
            return None
        column, first, last = _kind_column(session, self._kind(), slot), ffi.new("size_t *"), ffi.new("size_t *")
        if column is None or not self[0]._kind() == self[-1]._kind() == self._kind():
            return None
        session.call(lib.etho_column_index, (bits_of(ids[0]),), first)
        session.call(lib.etho_column_index, (bits_of(ids[-1]),), last)
        return column[first[0] : last[0] + 1] if last[0] - first[0] == len(ids) - 1 else None
