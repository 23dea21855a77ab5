"""What a world tells its host: log lines, events and faults."""

from __future__ import annotations

import sys
import warnings
from types import FrameType
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from ._native import ffi, lib
from .errors import FaultWarning, text_of
from .values import decode, id_of

if TYPE_CHECKING:
    from .session import Session

KEPT_LINES = 100_000
Line = TypeVar("Line")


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


class Backlog(Generic[Line]):
    """Lines that have not been taken. Nobody may ever want them, so past a limit the oldest are dropped."""

    def __init__(self, title: str) -> None:
        self.lines: list[Line] = []
        self._title = title
        self._dropped = 0

    def clear(self) -> None:
        self.lines, self._dropped = [], 0

    def make_room(self) -> None:
        if len(self.lines) > 2 * KEPT_LINES:
            self._dropped += len(self.lines) - KEPT_LINES
            del self.lines[:-KEPT_LINES]

    def take(self) -> list[Line]:
        if dropped := self._dropped:
            self._dropped = 0
            message = f"the oldest {dropped} {self._title} were dropped; take them more often"
            warnings.warn(message, RuntimeWarning, stacklevel=_callers_level())
        taken, self.lines = self.lines, []
        return taken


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
        for line in lines[0:count] if count else ():
            head = (line.tick, id_of(line.writer.bits), sys.intern(text_of(line.kind)))
            if line.event:
                given = (line.fields[i] for i in range(line.field_count))
                fields = {text_of(each.name): decode(session, each.value) for each in given}
                self.events.lines.append(Event(*head, text_of(line.event), fields, text_of(line.text)))
            else:
                self.logs.lines.append(Log(*head, text_of(line.text)))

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
