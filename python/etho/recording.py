"""Recordings: to replay a run, rewind it, or find where it parts from another."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ._native import ffi, lib
from .errors import MismatchError, call_with_reason, check, text_of
from .registry import Extensions, Node
from .session import Session, all_idle
from .snapshot import read_saved
from .values import Path, c_path, id_of, whole


class Difference(NamedTuple):
    """Where two runs first differ, as in what="Guard.hp", with the value in each."""

    tick: int
    agent: int
    kind: str
    what: str
    values: tuple[str, str]


def difference_of(it: Any) -> Difference | None:
    values = (text_of(it.values[0]), text_of(it.values[1]))
    return Difference(it.tick, id_of(it.agent.bits), text_of(it.kind), text_of(it.what), values) if it.found else None


class Recording:
    """All that was done to a world since `World.record`, with snapshots at intervals. As a context manager it stops."""

    def __init__(self, made: Any, extensions: Extensions, session: Session | None = None) -> None:
        # Until it stops, its session refers to it, so it is never freed under a running world.
        self._pointer = ffi.gc(made[0], lib.etho_recording_free)
        self._extensions = extensions
        self._session = session
        self._lock = threading.RLock()

    @staticmethod
    def read(
        path: Path, *, nodes: Iterable[Node] = (), plugins: Iterable[Path] = (), trusted: bool = False
    ) -> Recording:
        """`trusted` is as for a Snapshot."""
        extensions, made = Extensions.of(nodes, plugins, xml=True), ffi.new("etho_recording **")
        read_saved(lib.etho_recording_read, trusted, c_path(path), made)
        return Recording(made, extensions)

    @property
    def ticks(self) -> range:
        """Those that `World.seek` can reach."""
        with self._using() as pointer:
            return range(lib.etho_recording_first_tick(pointer), lib.etho_recording_last_tick(pointer) + 1)

    def stop(self) -> None:
        with self._using() as pointer:
            status = lib.etho_recording_stop(pointer)
            if self._session is not None:
                self._extensions, self._session.recording, self._session = self._session.hosts.extensions, None, None
        check(status)

    def write(self, path: Path) -> None:
        with self._using() as pointer:
            call_with_reason(lib.etho_recording_write, pointer, c_path(path))

    def diff(self, other: Recording) -> Difference | None:
        found = ffi.new("etho_difference *")
        first, second = sorted((self, as_recording(other)), key=id)
        with first._using(*second._writers()), second._lock:
            call_with_reason(lib.etho_recording_diff, self._pointer, other._pointer, found)
        return difference_of(found)

    def __enter__(self) -> Recording:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a Recording cannot be pickled; write it to a file")

    @contextmanager
    def _using(self, *others: Session) -> Iterator[Any]:
        """A world writes to its recording whenever it is used, so that must be idle too."""
        with all_idle(*self._writers(), *others), self._lock:
            yield self._pointer

    def _writers(self) -> list[Session]:
        session = self._session
        return [session] if session is not None and not session.has_ended else []


def as_recording(value: Any) -> Recording:
    if not isinstance(value, Recording):
        raise MismatchError(f"expected a Recording, not {type(value).__name__}")
    return value


def start_recording(session: Session, interval: int, max_snapshots: int) -> Recording:
    definition, made = ffi.new("etho_recording_def *", lib.etho_recording_def_default()), ffi.new("etho_recording **")
    definition.interval = whole(interval, 1, (1 << 32) - 1, "the interval")
    definition.max_snapshots = whole(max_snapshots, 0, (1 << 32) - 1, "max_snapshots")
    with session.idle():
        session.act(lib.etho_recording_start, definition, made)
        recording = Recording(made, session.hosts.extensions, session)
        session.recording = recording._pointer
    return recording
