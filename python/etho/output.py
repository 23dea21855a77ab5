"""What a world tells its host: log lines, events and faults."""

from __future__ import annotations

import sys
import warnings
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from types import FrameType
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from ._native import ffi, lib
from .errors import FaultWarning, text_of
from .values import decode, id_of

if TYPE_CHECKING:
    from .session import Session

KEPT_LINES = 100_000
_HEAD_BYTES = 16
Line = TypeVar("Line", covariant=True)


class Log(NamedTuple):
    """A `log` line. `writer` is an id, or WORLD_ID."""

    tick: int
    writer: int
    kind: str
    text: str

    def __str__(self) -> str:
        return f"{self.tick} {self.kind}{f'#{self.writer}' if self.writer >= 0 else ''} {self.text}"


class Event(NamedTuple):
    """An event that was sent to the host. `text` is as in `Score(9, true)`."""

    tick: int
    writer: int
    kind: str
    name: str
    fields: dict[str, Any]
    text: str


class Fault(NamedTuple):
    """A place in the program that has faulted `times` times. The rest tells of the first time."""

    tick: int
    times: int
    agent: int
    kind: str
    file: str
    line: int
    column: int
    message: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}: " if self.line else ""
        return f"{place}{self.message} (tick {self.tick}, {self.kind}{f'#{self.agent}' if self.agent >= 0 else ''})"


def _callers_level() -> int:
    """The stack level, for a warning, of the first frame outside this package."""
    frame: FrameType | None = sys._getframe(1)
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level


class PackedLogs:
    """The `log` lines among some output. Most are never taken, so they become objects only then."""

    __slots__ = ("_count", "_packed")

    def __init__(self, lines: Any, count: int) -> None:
        size = lib.py_pack_logs(lines, count, ffi.NULL)
        self._count: int = size.count
        self._packed = bytearray(size.bytes)
        lib.py_pack_logs(lines, count, ffi.from_buffer(self._packed))

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Log]:
        heads = memoryview(self._packed)[: self._count * _HEAD_BYTES].cast("Q")
        words = self._packed[heads.nbytes : -1].decode("utf-8", "replace").split("\0")
        return map(Log, heads[::2], map(id_of, heads[1::2]), map(sys.intern, words[::2]), words[1::2])


class Batch(Protocol[Line]):
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Line]: ...


class Backlog(Generic[Line]):
    """Lines that have not been taken. Nobody may ever want them, so past a limit the oldest are dropped."""

    def __init__(self, title: str) -> None:
        self._title = title
        self.clear()

    def clear(self) -> None:
        self._batches: deque[Batch[Line]] = deque()
        self._count = self._dropped = 0
        self._skipped = 0  # Lines of the first batch that count as dropped.

    def add(self, batch: Batch[Line]) -> None:
        if count := len(batch):
            self._batches.append(batch)
            self._count += count

    def make_room(self) -> None:
        if self._count <= 2 * KEPT_LINES:
            return
        self._dropped += self._count - KEPT_LINES
        self._skipped += self._count - KEPT_LINES
        self._count = KEPT_LINES
        while self._skipped >= len(self._batches[0]):
            self._skipped -= len(self._batches.popleft())

    def take(self) -> list[Line]:
        if dropped := self._dropped:
            self._dropped = 0
            message = f"the oldest {dropped} {self._title} were dropped; take them more often"
            warnings.warn(message, RuntimeWarning, stacklevel=_callers_level())
        if not self._count:
            return []
        taken = list(islice(chain.from_iterable(self._batches), self._skipped, None))
        self.clear()
        return taken


def _event(session: Session, line: Any) -> Event:
    given = (line.fields[i] for i in range(line.field_count))
    fields = {text_of(each.name): decode(session, each.value) for each in given}
    head = (line.tick, id_of(line.writer.bits), sys.intern(text_of(line.kind)))
    return Event(*head, text_of(line.event), fields, text_of(line.text))


class Inbox:
    """Keeps the output of many ticks, as the engine drops each tick's when the next begins."""

    def __init__(self, stepper: Any) -> None:
        self.logs: Backlog[Log] = Backlog("log lines")
        self.events: Backlog[Event] = Backlog("events")
        self._stepper = stepper
        self._faults, self._fault_count = ffi.new("const etho_fault **"), ffi.new("size_t *")

    def clear(self) -> None:
        self.logs.clear()
        self.events.clear()

    def make_room(self) -> None:
        self.logs.make_room()
        self.events.make_room()

    def receive(self, session: Session) -> None:
        """Reads the lines that the stepper holds."""
        lines, count = self._stepper.lines, self._stepper.line_count
        self._stepper.line_count = 0
        if not count:
            return
        self.logs.add(logs := PackedLogs(lines, count))
        if len(logs) < count:
            self.events.add([_event(session, line) for line in lines[0:count] if line.event])

    def collect(self, session: Session) -> None:
        stepper = self._stepper
        session.call(lib.etho_world_take_output, ffi.addressof(stepper, "lines"), ffi.addressof(stepper, "line_count"))
        self.receive(session)

    def faults(self, session: Session, first: int = 0) -> list[Fault]:
        session.call(lib.etho_world_faults, self._faults, self._fault_count)
        return [_fault(self._faults[0][i]) for i in range(first, self._fault_count[0])]

    def skip_faults(self, session: Session) -> None:
        if not lib.etho_world_faults(session.world, self._faults, self._fault_count):
            self._stepper.known_faults = self._fault_count[0]

    def warn_of_faults(self, session: Session) -> None:
        known = self._stepper.known_faults
        self.skip_faults(session)
        for fault in self.faults(session, known) if self._fault_count[0] > known else ():
            warnings.warn(str(fault), FaultWarning, stacklevel=_callers_level())


def _fault(it: Any) -> Fault:
    kind, file, message = text_of(it.kind), text_of(it.file), text_of(it.message)
    return Fault(it.tick, it.count, id_of(it.agent.bits), kind, file, it.line, it.column, message)
