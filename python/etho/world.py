"""A world: agents that run a program, a tick at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from . import space
from ._native import ffi, lib
from .addons import Addon, Limits, Scope, apply_limits
from .agent import Agent
from .errors import ArgumentError, MismatchError, text_of
from .frames import kinds_frame
from .groups import Agents, Group, Ids
from .names import listed
from .output import Event, Fault, Log
from .probes import Probe
from .program import Program, as_program, compile
from .recording import Difference, Recording, as_recording, difference_of, start_recording
from .session import Session, all_idle
from .snapshot import Snapshot, as_snapshot, restore_session, save_session
from .stepping import finish_step
from .values import MOST, WORLD_ID, Encoder, id_of, whole


class Migration(NamedTuple):
    """What a reload cost."""

    restarted: int
    """How many running branches lost their place."""
    losses: str


class World(Scope):
    """Runs a program. `threads=0` uses all cores; the results are the same with any number.

    It pickles and copies. Use it from one thread at a time: while it runs, calls from others raise StateError.
    """

    def __init__(
        self, program: Program, seed: int = 0, threads: int = 1, *, logs: bool = True, limits: Limits | None = None
    ) -> None:
        if as_program(program)._recipe.base is not None:
            raise ArgumentError("that program is an addon; give it to World.add")

        def create(definition: Any, made: Any) -> int:
            definition.seed = whole(seed, 0, MOST, "the seed")
            apply_limits(limits, definition.limits)
            return int(lib.etho_world_create(program._pointer, definition, made))

        super().__init__(Session(Agent, threads, logs))
        self._session.open(program._recipe.extensions, create, needs_plugins=False)
        self._session.program = program

    @staticmethod
    def load(saved: Snapshot | Recording, *, threads: int = 1, logs: bool = True) -> World:
        """A new world that goes on from a snapshot, or stands at the start of a recording."""
        if not isinstance(saved, Recording):
            return _wrap(restore_session(as_snapshot(saved), Agent, threads, logs))
        session = Session(Agent, threads, logs)
        with saved._using() as pointer:
            session.open(saved._extensions, partial(lib.etho_recording_load, pointer), needs_plugins=True)
        return _wrap(session)

    def step(self, ticks: int = 1, *, progress: bool | None = None) -> None:
        """Runs that many ticks, without the GIL. Ctrl-C and an exception in a node stop it at the end of a tick.

        A progress bar is shown if `progress` is true, or if it is None and the step is long and interactive.
        """
        session = self._session
        if type(ticks) is not int or not 0 <= ticks <= MOST:
            ticks = whole(ticks, 0, MOST, "the number of ticks")
        with session.idle() if session.refusal else session.lock:  # A call less, on the path that is timed most.
            try:
                result = session.run(lib.py_step, session.stepper, ticks)
                if result or progress:
                    finish_step(session, ticks, result, progress)
            except BaseException:
                session.inbox.receive(session)
                raise

    def settle(self) -> None:
        """Carries out now what handlers have queued since the last step, as the next step would."""
        with self._session.idle():
            self._session.act(lib.etho_world_settle)

    def _ask(self, function: Any) -> Any:
        with self._session.idle():
            return function(self._session.world)

    @property
    def tick(self) -> int:
        return int(self._ask(lib.etho_world_tick))

    @property
    def rate(self) -> int:
        """Ticks a second."""
        return int(self._ask(lib.etho_world_rate))

    @property
    def seed(self) -> int:
        return int(self._ask(lib.etho_world_seed))

    @property
    def threads(self) -> int:
        return int(self._ask(lib.etho_world_threads))

    @property
    def simd(self) -> str:
        return text_of(self._ask(lib.etho_world_simd))

    @property
    def population(self) -> int:
        return int(self._ask(lib.etho_world_population))

    @property
    def program(self) -> Program:
        session = self._session
        with session.idle():
            if session.program is None:
                session.program = Program._lent(lib.etho_addon_program(session.world, (0,)), session.hosts.extensions)
            return as_program(session.program)

    @property
    def kinds(self) -> list[str]:
        with self._session.idle():
            world = self._session.world
            kinds, itself = listed("etho_kind", lib.etho_kinds, world), lib.etho_world_kind(world).bits
            return [text_of(lib.etho_kind_name(world, each)) for each in kinds if each.bits != itself]

    def __iter__(self) -> Iterator[str]:
        return iter(self.kinds)

    @property
    def variables(self) -> Agent:
        """The world as an agent: it has the world's own variables, and takes events and behaviours."""
        return Agent(self._session, WORLD_ID)

    def agent(self, id: int) -> Agent:
        return Agent(self._session, whole(id, WORLD_ID, MOST >> 1, "an id"))

    def agents(self, agents: Iterable[Agent | int]) -> Agents:
        """Groups agents, or their ids."""
        if isinstance(agents, Group) and agents._session is self._session:
            return Agents(self._session, agents.ids)
        if not (isinstance(agents, np.ndarray) and agents.ndim == 1 and agents.dtype.kind in "iu"):
            encoder = Encoder(self._session)
            agents = np.array([id_of(encoder.reference(each)) for each in agents], np.int64)
        return Agents(self._session, agents)

    def to_pandas(self, kind: str | None = None) -> Any:
        """A DataFrame with a row for each agent, by id: those of one kind, or all, with their `kind` in a column."""
        return kinds_frame({name: self[name] for name in self.kinds}) if kind is None else self[kind].to_pandas()

    def hash(self) -> int:
        """Of all that later ticks depend on. Equal runs give equal hashes on every machine."""
        with self._session.idle():
            self._session.leases.check(everything=True)
            return int(self._session.run(lib.etho_world_hash))

    def take_logs(self) -> list[Log]:
        """The lines that have not been taken. If they were too many to keep, it warns that the oldest are missing."""
        with self._session.idle():
            self._session.inbox.collect(self._session)
            return self._session.inbox.logs.take()

    def take_events(self) -> list[Event]:
        """As `take_logs`, for the events that were sent to the host."""
        with self._session.idle():
            self._session.inbox.collect(self._session)
            return self._session.inbox.events.take()

    @property
    def faults(self) -> list[Fault]:
        with self._session.idle():
            return self._session.inbox.faults(self._session)

    @property
    def probe(self) -> Probe:
        return Probe(self._session)

    @property
    def extent(self) -> space.Extent:
        extent = self._ask(lib.etho_world_extent)
        return space.Extent(extent.width, extent.height, extent.wraps)

    @property
    def fields(self) -> space.Fields:
        return space.Fields(self._session)

    def touching(self, at: tuple[float, float], *, radius: float = 0, size: tuple[float, float] = (0, 0)) -> Agents:
        """The agents whose hit shapes touch a circle, or a box, that is centred there."""
        (x, y), (width, height) = at, size
        return Agents(self._session, space.touching_area(self._session, (x, y, width, height, radius)))

    def touching_pairs(self) -> Ids:
        """The ids of every two agents that touch, with the shape (pairs, 2)."""
        return space.touching_pairs(self._session)

    def draw(self) -> space.Drawings:
        """Runs every `on draw`."""
        return space.draw(self._session)

    def snapshot(self, agents: Iterable[Agent | int] | None = None, *, restart_generators: bool = False) -> Snapshot:
        """Of the whole world, or of some agents for `insert`."""
        ids = None if agents is None else self.agents(agents).ids
        return save_session(self._session, ids, restart_generators=restart_generators)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back, or forward, to a snapshot of the same source."""
        session = self._session
        with as_snapshot(snapshot)._lock, session.idle():
            session.hosts.adopt(snapshot._extensions)
            session.replace(lib.etho_world_restore, snapshot._pointer)
            session.inbox.clear()

    def insert(self, snapshot: Snapshot, *, allow_loss: bool = False) -> Agents:
        """Adds all the agents of a snapshot, of any program, by the rules of `reload`."""
        session, first = self._session, ffi.new("etho_agent *")
        with as_snapshot(snapshot)._lock, session.idle():
            session.act(lib.etho_world_insert, snapshot._pointer, ffi.new("etho_migration *", (allow_loss,)), first)
        return Agents(session, np.arange(snapshot.population) + id_of(first.bits))

    def reload(self, program: Program, *, allow_loss: bool = False) -> Migration:
        """Changes the program. Variables keep their values by name, and running nodes that survive the edit go on."""
        session, report = self._session, ffi.new("etho_migration *", (allow_loss,))
        with session.idle(), session.hosts.extended(as_program(program)._recipe.extensions):
            session.replace(lib.etho_world_reload, program._pointer, report)
            session.program = program
        return Migration(report.restarted, text_of(report.losses))

    def add(self, addon: str | Program, *, grants: Iterable[str] = (), limits: Limits | None = None) -> Addon:
        """Adds source, or a program that was compiled with `base=world.program`, to the running world."""
        if grants and not isinstance(addon, str):
            raise ArgumentError("the grants of a compiled addon are given to etho.compile")
        program = compile(addon, name="addon", base=self.program, grants=grants) if isinstance(addon, str) else addon
        session, made = self._session, ffi.new("etho_addon *")
        chosen = ffi.new("etho_limits *", lib.etho_addon_limits_default())
        apply_limits(limits, chosen)
        with session.idle():
            session.hosts.adopt(as_program(program)._recipe.extensions)
            session.replace(lib.etho_world_add, program._pointer, chosen, made)
        return Addon(session, made.bits)

    @property
    def addons(self) -> list[Addon]:
        """The oldest first."""
        with self._session.idle():
            handles = listed("etho_addon", lib.etho_world_addons, self._session.world)
            return [Addon(self._session, each.bits) for each in handles]

    def record(self, *, interval: int = 256, max_snapshots: int = 16) -> Recording:
        """Records all that is done to the world from now on, with a snapshot every `interval` ticks."""
        return start_recording(self._session, interval, max_snapshots)

    def seek(self, recording: Recording, tick: int) -> None:
        """Becomes what the recorded world was after that tick, without calling any host node."""
        tick = whole(tick, 0, MOST, "the tick")
        with as_recording(recording)._using(self._session) as pointer:
            self._session.hosts.adopt(recording._extensions)
            self._session.replace(lambda world: lib.etho_recording_seek(pointer, tick, world))

    def replay(self, recording: Recording) -> None:
        """After `load` or `seek`, repeats the next tick of the recording."""
        with as_recording(recording)._using(self._session) as pointer:
            self._session.replace(partial(lib.etho_recording_replay, pointer))

    def diff(self, other: World) -> Difference | None:
        if not isinstance(other, World):
            raise MismatchError(f"expected a World, not {type(other).__name__}")
        found = ffi.new("etho_difference *")
        with all_idle(self._session, other._session):
            self._session.act(lib.etho_world_diff, other._session.world, found)
        return difference_of(found)

    def close(self) -> None:
        """Frees the world now, and closes its generators. Its arrays stay readable."""
        self._session.close()

    def __enter__(self) -> World:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __copy__(self) -> World:
        return World.load(self.snapshot(), threads=self._session.threads, logs=self._session.logs)

    def _repr_png_(self) -> bytes | None:
        from .pictures import world_png

        return None if self._session.refusal else world_png(self)

    def __repr__(self) -> str:
        if self._session.refusal:
            return "<etho.World that is closed or running>"
        return f"<etho.World of {self.program.name!r} at tick {self.tick}, with {self.population} agents>"


def _wrap(session: Session) -> World:
    world = World.__new__(World)
    Scope.__init__(world, session)
    return world
