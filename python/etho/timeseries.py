"""Values sampled as a world runs."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .coded import coded
from .errors import ArgumentError, MismatchError, UnknownNameError
from .extras import require
from .frames import columns
from .output import Event, Log
from .values import MOST, Variable, whole
from .world import World

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes


class TimeSeries:
    """Samples a world. Each keyword names a series, and says what to keep:

    a function of the world, "world.x", a kind for the number of its agents, or "Kind.x" for each agent's variable.
    """

    def __init__(self, world: World, /, **sources: Callable[[World], Any] | str) -> None:
        self.logs: list[Log] = []
        """With `events`, all that the world gave out during `run`."""
        self.events: list[Event] = []
        self._world = world
        self._ticks: list[int] = []
        self._samples: dict[str, list[Any]] = {name: [] for name in sources}
        self._sources = sources
        self._variables: dict[str, Variable] = {}
        """Of the series that have a value for each agent."""
        for name, source in sources.items():
            if isinstance(source, str):
                self._look_up(name, source)
            elif not callable(source):
                raise MismatchError(f"'{name}' must be a function of the world or a str, not {type(source).__name__}")

    def _look_up(self, name: str, source: str) -> None:
        self._read(source)
        kind, _, variable = source.partition(".")
        if variable and kind != "world":
            known = self._world[kind].variables
            self._variables[name] = known.get(variable) or known[variable.partition(".")[2]]

    def _read(self, source: Callable[[World], Any] | str) -> Any:
        if not isinstance(source, str):
            # Live arrays may be anywhere in the value. Agents in it must not bring a copy of their world.
            session = self._world._session
            return copy.deepcopy(source(self._world), {id(session): session})
        kind, _, variable = source.partition(".")
        if kind == "world":
            return self._world.variables[variable]
        agents = self._world[kind]
        return (agents.ids, np.array(agents[variable])) if variable else len(agents)

    def sample(self) -> None:
        """Takes a sample now, in place of any earlier one of this tick."""
        values = {name: self._read(source) for name, source in self._sources.items()}
        kept = len(self._ticks) - (self._ticks[-1:] == [self._world.tick])
        self._ticks[kept:] = [self._world.tick]
        for name, value in values.items():
            self._samples[name][kept:] = [value]

    def run(self, ticks: int, *, every: int = 1) -> TimeSeries:
        """Steps the world, with a sample at the start, after each `every` ticks, and at the end."""
        ticks, every = whole(ticks, 0, MOST, "the number of ticks"), whole(every, 1, MOST, "every")
        self.sample()
        for done in range(0, ticks, every):
            self._take_output()
            self._world.step(min(every, ticks - done))
            self.sample()
        self._take_output()
        return self

    def _take_output(self) -> None:
        self.logs += self._world.take_logs()
        self.events += self._world.take_events()

    @property
    def ticks(self) -> NDArray[np.int64]:
        return np.array(self._ticks, np.int64)

    def __len__(self) -> int:
        return len(self._ticks)

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A row for each sample; of a variable of agents, also a column for each, so they must stay the same ones."""
        if name not in self._samples:
            raise UnknownNameError(f"no series is called '{name}'; there are: {', '.join(self._samples)}")
        samples = self._samples[name]
        if name not in self._variables:
            return np.array(samples)
        if not all(np.array_equal(ids, samples[0][0]) for ids, _ in samples):
            raise ArgumentError(f"agents were born or destroyed, so '{name}' is no array; use to_pandas('{name}')")
        return coded(np.array([values for _, values in samples]), self._variables[name])

    def to_pandas(self, *names: str) -> pandas.DataFrame:
        """By tick; or by tick and id, if any has a value for each agent. With no names, it has all the series."""
        require("pandas", "to_pandas")
        tables = sorted(map(self._table, names or self._samples), key=lambda table: -table.index.nlevels)
        joined = tables[0] if tables else self._table_by_tick({})
        for table in tables[1:]:
            joined = joined.join(table, how="outer")
        return joined

    def _table_by_tick(self, table: dict[str, Any]) -> pandas.DataFrame:
        import pandas

        return pandas.DataFrame(table, index=pandas.Index(self.ticks, name="tick"))

    def _table(self, name: str) -> pandas.DataFrame:
        import pandas

        if name not in self._variables or not self._ticks:
            return self._table_by_tick(columns(name, self[name]))
        ids, values = zip(*self._samples[name], strict=True)
        levels = [np.repeat(self.ticks, [len(each) for each in ids]), np.concatenate(ids)]
        index = pandas.MultiIndex.from_arrays(levels, names=["tick", "id"])
        return pandas.DataFrame(columns(name, np.concatenate(values), self._variables[name]), index=index)

    def plot(self, *names: str, axes: Axes | None = None) -> Axes:
        """A line for each series, against the tick. A variable of agents is shown by its mean."""
        from .pictures.worlds import axes_or_new

        axes = axes_or_new(axes, "TimeSeries.plot")
        for name in names or self._samples:
            if name in self._variables:
                shape = self._samples[name][0][1].shape[1:] if self._ticks else ()
                means = [each.mean(axis=0) if len(each) else np.full(shape, np.nan) for _, each in self._samples[name]]
                axes.plot(self.ticks, np.array(means), label=f"mean {name}")
            else:
                axes.plot(self.ticks, self[name], label=name)
        axes.set_xlabel("tick")
        for label in axes.legend().get_texts():
            label.set_parse_math(False)
        return axes

    def __repr__(self) -> str:
        return f"<etho.TimeSeries of {', '.join(self._samples)}, with {len(self)} samples>"
