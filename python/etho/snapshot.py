"""Worlds, or some of their agents, at one moment."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import Any

from ._native import ffi, lib
from .errors import LimitError, MismatchError, StateError, call_with_reason, check
from .program import Program
from .registry import Extensions, Node
from .series import Array, pointer
from .session import Session
from .values import MOST, Path, Reference, c_path


class Snapshot:
    """Made by `World.snapshot`, `Snapshot.read` or `Snapshot.from_bytes`. It outlives its world.

    Files and bytes hold no code, so give the Python nodes and plugins again when you read them. A pickle has both.
    Those that were saved with limits above the defaults raise LimitError, unless they are `trusted`, as a pickle is.
    """

    def __init__(self, made: Any, extensions: Extensions) -> None:
        self._pointer = ffi.gc(made[0], lib.etho_snapshot_free)
        self._extensions = extensions
        self._lock = threading.RLock()  # Take it before that of a world, so that no two threads wait for each other.
        info = lib.etho_snapshot_describe(self._pointer)
        self.tick: int = info.tick
        self.seed: int = info.seed
        self.population: int = info.population
        self.program = Program._lent(info.program, extensions)

    @staticmethod
    def read(
        path: Path, *, nodes: Iterable[Node] = (), plugins: Iterable[Path] = (), trusted: bool = False
    ) -> Snapshot:
        extensions, made = Extensions.of(nodes, plugins, xml=True), ffi.new("etho_snapshot **")
        read_saved(lib.etho_snapshot_read, trusted, c_path(path), made)
        return Snapshot(made, extensions)

    @staticmethod
    def from_bytes(
        data: bytes, *, nodes: Iterable[Node] = (), plugins: Iterable[Path] = (), trusted: bool = False
    ) -> Snapshot:
        return _decode(data, Extensions.of(nodes, plugins, xml=True), trusted)

    def write(self, path: Path) -> None:
        """A failure leaves an earlier file whole."""
        with self._lock:
            call_with_reason(lib.etho_snapshot_write, self._pointer, c_path(path))

    def __bytes__(self) -> bytes:
        data, size = ffi.new("const void **"), ffi.new("size_t *")
        with self._lock:
            check(lib.etho_snapshot_encode(self._pointer, data, size))
            return bytes(ffi.buffer(data[0], size[0]))

    def __reduce__(self) -> tuple[Any, ...]:
        return _decode, (bytes(self), self._extensions, True)

    def __repr__(self) -> str:
        return f"<etho.Snapshot of {self.population} agents at tick {self.tick}>"


def read_saved(function: Any, trusted: bool, *arguments: Any) -> None:
    """For the functions whose first parameter is an etho_read_def."""
    definition = ffi.new("etho_read_def *", lib.etho_read_def_default())
    if trusted:
        definition.trusted, definition.memory_bytes = True, MOST
    try:
        call_with_reason(function, definition, *arguments)
    except LimitError as error:
        raise LimitError(f"{error}; if it is your own, pass trusted=True") from None


def _decode(data: bytes, extensions: Extensions, trusted: bool) -> Snapshot:
    made, buffer = ffi.new("etho_snapshot **"), ffi.from_buffer(data)
    read_saved(lib.etho_snapshot_decode, trusted, buffer, len(buffer), made)
    return Snapshot(made, extensions)


def as_snapshot(value: Any) -> Snapshot:
    if not isinstance(value, Snapshot):
        raise MismatchError(f"expected a Snapshot, not {type(value).__name__}")
    return value


def save_session(session: Session, ids: Array | None = None, *, restart_generators: bool = False) -> Snapshot:
    made = ffi.new("etho_snapshot **")
    with session.idle():
        session.leases.check(everything=True)
        if not restart_generators and (running := session.hosts.running_generators()):
            raise StateError(
                f"the node '{running[0]}' is a generator that is running, which Python cannot save. Keep its progress"
                " in call.state or a Ref; or take snapshot(restart_generators=True), in which it starts again"
            )
        if ids is None:
            session.act(lib.etho_world_save, made)
        else:
            session.act(lib.etho_world_save_agents, pointer("etho_agent", ids + 1), len(ids), made)
        return Snapshot(made, session.hosts.extensions)


def restore_session(snapshot: Snapshot, agent_type: type[Reference], threads: int, logs: bool) -> Session:
    def create(definition: Any, made: Any) -> int:
        with snapshot._lock:
            return int(lib.etho_world_load(snapshot._pointer, definition, made))

    session = Session(agent_type, threads, logs)
    session.open(snapshot._extensions, create, needs_plugins=True)
    return session
