"""Watching a world think: traces, profiles and breakpoints. None of them changes what it does."""

from __future__ import annotations

from typing import Any, NamedTuple

from ._native import ffi, lib
from .agent import Agent
from .errors import text_of
from .session import Session
from .values import Encoder, decode, id_of

_SORTS = ("member", "statement", "assignment", "branch", "state", "transition", "value")
_OUTCOMES = ("unvisited", "running", "succeeded", "failed", "aborted", "refused")


class Point(NamedTuple):
    """A node or an expression in the last tick, as etho_point in etho/probe.h. `parent` is an index, or None."""

    sort: str
    form: str
    parent: int | None
    owner: str
    file: str
    line: int
    column: int
    text: str
    name: str
    outcome: str
    """With `visits` and `value`, of the selected agent. The rest is of all agents, while profiling."""
    visits: int
    value: Any
    running: int
    entries: int
    successes: int
    failures: int
    seconds: float


class Breakpoint(NamedTuple):
    """It is hit when an agent enters the first node of the line from that column on, and the condition holds."""

    file: str
    line: int
    column: int = 0
    condition: str | None = None
    selected_only: bool = False


class Hits(NamedTuple):
    """`tick` and `agent` are of the first hit. `problem` tells why the breakpoint cannot be hit."""

    times: int
    tick: int
    agent: int
    problem: str | None


class Probe:
    """`world.probe`. Its settings hold from the next tick on."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def select(self, agent: Agent | int | None) -> None:
        """Traces that agent, or nobody."""
        with self._session.idle():
            self._session.act(lib.etho_probe_select, (Encoder(self._session).reference(agent),))

    def profile(self, is_on: bool = True) -> None:
        """Counts and times every node for all agents, which slows a tick severalfold."""
        with self._session.idle():
            self._session.act(lib.etho_probe_profile, ffi.addressof(lib, "py_nanoseconds") if is_on else ffi.NULL)

    def break_at(self, *breakpoints: Breakpoint) -> None:
        """Replaces all breakpoints. A hit does not stop a step; see `take_hits`."""
        encoder = Encoder()
        encoded = [
            (encoder.path(file), line, column, encoder.text(condition) if condition else ffi.NULL, selected_only)
            for file, line, column, condition, selected_only in breakpoints
        ]
        with self._session.idle():
            self._session.act(lib.etho_probe_break, encoded, len(encoded))

    def take_hits(self) -> list[Hits]:
        """For each breakpoint, since the last take."""
        hits, count = ffi.new("const etho_hits **"), ffi.new("size_t *")
        with self._session.idle():
            self._session.call(lib.etho_probe_take_hits, hits, count)
            taken = (hits[0][i] for i in range(count[0]))
            return [Hits(it.count, it.tick, id_of(it.agent.bits), text_of(it.problem) or None) for it in taken]

    def points(self) -> list[Point]:
        """Each comes before those in it."""
        report = ffi.new("etho_probe_report *")
        with self._session.idle():
            self._session.call(lib.etho_probe_read, report)
            return [self._point(report.points[i]) for i in range(report.count)]

    def stop(self) -> None:
        with self._session.idle():
            self._session.run(lib.etho_probe_stop)

    def _point(self, it: Any) -> Point:
        parent = it.parent if it.parent != 0xFFFFFFFF else None
        place = text_of(it.owner), text_of(it.file), it.line, it.column, text_of(it.text), text_of(it.name)
        traced = _OUTCOMES[it.outcome], it.visits, decode(self._session, it.value) if it.value.sort else None
        counts = it.running, it.entries, it.successes, it.failures
        return Point(_SORTS[it.sort], text_of(it.form), parent, *place, *traced, *counts, it.time / 1e9)
