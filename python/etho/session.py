"""The owner of one etho_world. Worlds, agents and populations all go through it, so that no call can crash."""

from __future__ import annotations

import os
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from ._native import ffi, lib
from .arrays import Leases
from .errors import StateError, check
from .hooks import Hosts
from .interrupts import Interrupts
from .names import Names
from .output import Inbox
from .registry import Extensions
from .values import Reference, whole

if TYPE_CHECKING:
    from _thread import RLock

_RUNNING = "the world is running: host nodes and other threads cannot use it until that call returns"
_CLOSED = "the world is closed"
_FORKED = "the world had other threads when this process was forked; pickle it to pass it to another process"
_sessions: weakref.WeakSet[Session] = weakref.WeakSet()


class Session:
    def __init__(self, agent_type: type[Reference], threads: int, logs: bool) -> None:
        self.world: Any = ffi.NULL
        self.agent_type: type[Reference] = agent_type
        self.threads = whole(threads, 0, 1 << 16, "threads")
        self.logs = bool(logs)
        self.refusal: str | None = None
        self.has_ended = False
        self.lock = threading.RLock()
        self.posting = threading.RLock()  # For the calls that are allowed during a step: it keeps the world open.
        self.names = Names()
        self.leases = Leases()
        self.stepper = ffi.new("py_stepper *")
        self.inbox = Inbox(self.stepper)
        self.hosts = Hosts(self)
        self.recording: Any = None
        self.program: Any = None
        _sessions.add(self)

    def open(self, extensions: Extensions, create: Callable[[Any, Any], int], *, needs_plugins: bool) -> None:
        """`create` gets an etho_world_def and the place for the world."""
        definition, made = ffi.new("etho_world_def *", lib.etho_world_def_default()), ffi.new("etho_world **")
        reason = ffi.new("etho_reason *")
        definition.threads, definition.logs, definition.reason = self.threads, self.logs, reason
        self.hosts.extend(extensions, needs_plugins=needs_plugins)
        definition.nodes = self.hosts.registry.pointer
        try:
            self.refusal = _RUNNING
            status = create(definition, made)
        finally:
            self.world, self.refusal = made[0], None
        self.hosts.raise_error()
        check(status, reason.text)

    def idle(self) -> RLock:
        """The lock to hold around calls that run no code. Only such calls are ever waited for."""
        if self.refusal:
            raise StateError(self.refusal)
        return self.lock

    def fail(self, status: int) -> None:
        if not self.world:
            raise StateError(self.refusal)
        check(status, lib.etho_world_error(self.world))

    def call(self, function: Any, *arguments: Any) -> None:
        """Calls a function that takes the world first and returns a status. Needs the lock."""
        status = function(self.world, *arguments)
        if status:
            self.fail(status)

    def run(self, function: Any, *arguments: Any) -> Any:
        """Calls a function that may run the program's code or move columns, and returns its result. Needs the lock."""
        leases, hosts = self.leases, self.hosts
        if self.refusal:
            raise StateError(self.refusal)
        if leases.suspects or leases.lost:
            leases.check()
        try:
            self.refusal = _RUNNING
            result = self._run_with_nodes(function, arguments) if hosts.nodes else function(self.world, *arguments)
        finally:
            self.refusal = None
            if leases.live:
                leases.renew(self.world)
        if hosts.error is not None:
            self.inbox.skip_faults(self)
            hosts.raise_error()
        return result

    def _run_with_nodes(self, function: Any, arguments: tuple[Any, ...]) -> Any:
        with Interrupts(self.hosts.note_error):
            frozen = self.leases.freeze()  # The rows may move at any moment, under a node that writes to them.
            try:
                return function(self.world, *arguments)
            finally:
                for view in frozen:
                    view.flags.writeable = True

    def act(self, function: Any, *arguments: Any) -> None:
        """As `run`, for a function that returns a status."""
        status = self.run(function, *arguments)
        if status:
            self.fail(status)
        self.inbox.warn_of_faults(self)

    def replace(self, function: Any, *arguments: Any) -> None:
        """As `act`, for a function after which the handles may differ."""
        try:
            self.act(function, *arguments)
        finally:
            self.names, self.program = Names(), None

    def close(self) -> None:
        if self.refusal in (_CLOSED, _FORKED):
            return
        with self.idle():
            with self.posting:
                world, self.world, self.refusal = self.world, ffi.NULL, _CLOSED
            lib.etho_world_destroy(world)
            self.has_ended = True
            self.leases.close()
        self.hosts.raise_error()
        self.leases.check(everything=True)

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        # Destroying a world calls its nodes, which is not safe while the interpreter is taken apart.
        if self.world and not is_finalizing():
            self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        from .snapshot import restore_session, save_session  # Snapshots are made of sessions.

        return restore_session, (save_session(self), self.agent_type, self.threads, self.logs)

    def _after_fork(self) -> None:
        """Only the forking thread is in the child, so a world that had others can be neither used nor freed."""
        if not self.world:
            return
        locked = [lock for lock in (self.lock, self.posting) if lock.acquire(blocking=False)]
        for lock in locked:
            lock.release()
        if len(locked) < 2 or lib.etho_world_threads(self.world) > 1:
            self.world, self.refusal, self.has_ended = ffi.NULL, _FORKED, True
            self.lock, self.posting = threading.RLock(), threading.RLock()
            self.leases.close()


@contextmanager
def all_idle(*sessions: Session) -> Iterator[None]:
    """Takes their locks in one order, whoever asks."""
    with ExitStack() as locks:
        for session in sorted(sessions, key=id):
            locks.enter_context(session.idle())
        yield


def _after_fork() -> None:
    for session in list(_sessions):
        session._after_fork()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
