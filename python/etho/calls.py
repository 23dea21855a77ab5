"""Runs a Python node for one agent at a time."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._native import ffi, lib
from .errors import MismatchError, StateError, check
from .nodes import Call, ChildRequest, Live, Ref, Status
from .signatures import Parameter, Signature
from .values import Encoder, decode, id_of, whole

if TYPE_CHECKING:
    from .session import Session

_OUTCOMES = (lib.ETHO_FAILURE, lib.ETHO_SUCCESS, lib.ETHO_RUNNING, lib.ETHO_SUSPENDED)
_STATUSES = {**dict(zip(_OUTCOMES, Status, strict=False)), lib.ETHO_ABORTED: Status.ABORTED, None: None}
HOLDERS: dict[int, Callable[[Any], Any]] = {lib.ETHO_IN: lambda value: value, lib.ETHO_LIVE: Live, lib.ETHO_OUT: Ref}


class Entry(NamedTuple):
    """A generator that is running for one agent."""

    generator: Generator[Any, Any, Any]
    arguments: dict[str, Any]


def _wake(world: weakref.ref[Session], waker: Any) -> None:
    session = world()
    if session is not None:
        with session.posting:
            if session.world:
                check(lib.etho_wake(ffi.addressof(waker)))


def store(session: Session, batch: Any, row: int, index: int, parameter: Parameter, value: Any) -> None:
    encoder = Encoder(session)
    status = lib.py_set_argument(batch, row, index, encoder.value(parameter.variable, value))
    check(status, lib.etho_world_error(session.world))


class BoundNode:
    """A Python node in one world."""

    def __init__(
        self,
        function: Callable[..., Any],
        signature: Signature,
        session: weakref.ref[Session],
        note_error: Callable[[BaseException], None],
    ) -> None:
        self.function, self.signature, self.note_error = function, signature, note_error
        self._session = session
        self._changing = [(i, each) for i, each in enumerate(signature.parameters) if each.passing != lib.ETHO_IN]
        self.entries: dict[Any, Entry] = {}  # By the address of the engine's block of state.
        self.handle = ffi.new_handle(self)

    def replace(self, function: Callable[..., Any], signature: Signature) -> None:
        """The engine has the declaration for as long as the world lasts, so only the code can change."""
        old, new = (
            (it.parameters, it.is_generator, it.marking.sort, it.marking.batch) for it in (self.signature, signature)
        )
        if old != new or self.signature.context != signature.context:
            raise MismatchError(f"the world already has a node '{signature.name}', of another form or other parameters")
        self.function = function

    @property
    def session(self) -> Session:
        session = self._session()
        if session is None:
            raise StateError("the world is closed")
        return session

    def most_status(self) -> Status:
        return Status.SUSPENDED if self.signature.keeps_running else Status.SUCCESS

    def refuse(self, result: Any) -> MismatchError:
        allowed = "True, False or an etho.Status" if self.signature.keeps_running else "True or False"
        return MismatchError(f"the node '{self.signature.name}' must give {allowed}, not {result!r:.60}")

    def outcome(self, result: Any, most: Status) -> int:
        if result is None and self.signature.marking.sort != lib.ETHO_CONDITION:
            result = True
        if not isinstance(result, bool | np.bool_ | Status) or int(result) > most:
            raise self.refuse(result)
        return int(_OUTCOMES[int(result)])

    def update(self, call: Any, child_outcome: int | None) -> int:
        session = self.session
        if not self.signature.is_generator:
            return self._call_function(session, call)
        entry = self.entries.get(call.state)
        if entry is None:
            arguments, child_outcome = self._arguments(session, call), None
            entry = self.entries[call.state] = Entry(self.function(**arguments), arguments)
        else:
            self._refresh(session, call, entry.arguments)
        try:
            outcome = self._request(call, entry.generator.send(_STATUSES[child_outcome]))
        except StopIteration as end:
            outcome = self.outcome(end.value, Status.SUCCESS)
        self._store(session, call, entry.arguments)
        return outcome

    def terminate(self, call: Any) -> None:
        """Unlike after `release`, what the generator's `finally` writes to a Ref is stored."""
        entry, session = self.entries.get(call.state), self._session()
        if entry is None or session is None or getattr(entry.generator, "gi_frame", None) is None:
            return
        self._refresh(session, call, entry.arguments)
        entry.generator.close()
        self._store(session, call, entry.arguments)

    def release(self, state: Any) -> None:
        entry = self.entries.pop(state, None)
        if entry is not None:
            entry.generator.close()

    def _call_function(self, session: Session, call: Any) -> int:
        arguments = self._arguments(session, call)
        outcome = self.outcome(self.function(**arguments), self.most_status())
        self._store(session, call, arguments)
        if self.signature.context and self.signature.keeps_running:
            ffi.memmove(call.state, ffi.new("int64_t *", arguments[self.signature.context].state), 8)
        return outcome

    def _request(self, call: Any, yielded: Any) -> int:
        if not isinstance(yielded, ChildRequest):
            return self.outcome(Status.RUNNING if yielded is None else yielded, Status.SUSPENDED)
        call.child = whole(yielded.child, 0, call.batch.child_count - 1, "the index of a child")
        return yielded.outcome

    def _context(self, call: Any) -> Call:
        batch, state = call.batch, ffi.new("int64_t *")
        if self.signature.keeps_running:
            ffi.memmove(state, call.state, 8)
        wake = partial(_wake, self._session, lib.etho_call_waker(call))
        id = id_of(lib.etho_call_agent(call).bits)
        return Call(id, batch.tick, batch.seed, batch.entered, state[0], batch.child_count, wake)

    def _arguments(self, session: Session, call: Any) -> dict[str, Any]:
        arguments = {
            each.variable.name: HOLDERS[each.passing](decode(session, lib.etho_call_get(call, i)))
            for i, each in enumerate(self.signature.parameters)
        }
        if self.signature.context:
            arguments[self.signature.context] = self._context(call)
        return arguments

    def _refresh(self, session: Session, call: Any, arguments: dict[str, Any]) -> None:
        for i, each in self._changing:
            arguments[each.variable.name].__init__(decode(session, lib.etho_call_get(call, i)))
        if self.signature.context:
            context = arguments[self.signature.context]
            context.tick, context.entered = call.batch.tick, False

    def _store(self, session: Session, call: Any, arguments: dict[str, Any]) -> None:
        for i, each in self._changing:
            if each.passing == lib.ETHO_OUT:
                store(session, call.batch, call.row, i, each, arguments[each.variable.name].value)
