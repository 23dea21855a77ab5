"""`etho.sweep`, and its results."""

from __future__ import annotations

import hashlib
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ..errors import ArgumentError, MismatchError
from ..frames import results_frame
from ..genes.circuit import Circuit
from ..genes.tree import Tree
from ..output import Fault
from ..program import Program, as_program
from ..values import MOST, whole
from ..world import World
from .dispatch import Dispatcher
from .fingerprint import fingerprint
from .job import Job, Task, TrialError
from .packing import pickled
from .plan import Parameters, Variant, variants
from .store import Store
from .workers import LocalWorkers, RayWorkers, Workers

if TYPE_CHECKING:
    import pandas

Value = TypeVar("Value")


@dataclass(frozen=True)
class Result(Generic[Value]):
    index: int
    """Among the trials, which are in the order of the population, then of the parameters, then of the seeds."""
    seed: int
    parameters: Mapping[str, Any]
    individual: Circuit | Tree | None
    value: Value
    faults: tuple[Fault, ...]


def summary(world: World) -> dict[str, Any]:
    """The world's own variables that hold numbers and texts, and how many there are of each kind."""
    variables = {name: world.variables[name] for name in world.variables.keys()}  # noqa: SIM118
    plain = {name: value for name, value in variables.items() if isinstance(value, int | float | str | tuple)}
    return plain | {kind: len(world[kind]) for kind in world.kinds}


def sweep(
    program: Program,
    measure: Callable[..., Value] = summary,  # type: ignore[assignment]
    *,
    ticks: int = 0,
    seeds: Iterable[int] = (0,),
    parameters: Parameters = ({},),
    population: Iterable[Circuit | Tree] | None = None,
    owner: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    folder: str | os.PathLike[str] | None = None,
) -> Sweep[Value]:
    """A trial for each individual, setting of the parameters and seed. They run when their results are asked for.

    A trial makes a world, steps it `ticks` times, and gives what `measure(world)` returns. The measure may spawn and
    step too. `parameters` has a list of values for each name, or is a list of settings. A name sets the program's
    `const`, and the measure's keyword, of that name. Each individual takes the place of the circuit or tree of `owner`.

    `cluster` is "auto" or the address of a running Ray cluster; without it, `workers` local processes are used, by
    default one for each core. Trials that finish are kept in `folder`, and those found there do not run again.
    """
    if not callable(measure):
        raise MismatchError(f"the measure must be a function of a world, not {type(measure).__name__}")
    if not isinstance(seeds, Iterable):
        raise MismatchError(f"seeds is a list, such as range({seeds!r}) or [{seeds!r}]")
    if cluster is not None and (not isinstance(cluster, str) or cluster in ("", "local")):
        # Given those, Ray would start a cluster, with its ports open and its usage reports on.
        raise ArgumentError("cluster is 'auto' or the address of a running Ray cluster; leave it out to run locally")
    count = None if workers is None else whole(workers, 1, MOST, "the number of workers")
    chosen = list(variants(as_program(program), measure, parameters, population, owner))
    trials = Trials(program, measure, whole(ticks, 0, MOST, "the number of ticks"), chosen, seeds)

    def hire() -> Workers:
        return LocalWorkers(trials.job, count) if cluster is None else RayWorkers(trials.job, count, cluster)

    return Sweep(trials, hire, None if folder is None else Store(Path(folder).absolute(), trials.key))


class Trials:
    """A sweep as it was asked for. Later changes to the user's objects do not reach its workers."""

    def __init__(
        self, program: Program, measure: object, ticks: int, variants: list[Variant], seeds: Iterable[int]
    ) -> None:
        from .. import __version__

        modules: set[str] = set()
        extensions = program._recipe.extensions
        plugins = [Path(path).read_bytes() for path in extensions.plugins]
        self.key = fingerprint((__version__, program, plugins, measure, ticks), modules)
        self._variant_keys = [fingerprint((each.edits, each.arguments), modules) for each in variants]
        self._variants = variants
        self._seeds = [whole(seed, 0, MOST, "a seed") for seed in seeds]
        self.job = Job(pickled(program, modules), pickled((measure, extensions), modules), ticks)
        changes = [(each.edits, pickled(each.arguments, modules)) for each in variants]
        self.tasks = [Task(i, seed, *change) for i, (change, seed) in enumerate(product(changes, self._seeds))]

    def key_of(self, number: int) -> bytes:
        variant_key = self._variant_keys[number // len(self._seeds)]
        return hashlib.sha256(variant_key + self.tasks[number].seed.to_bytes(8, "little")).digest()

    def result(self, number: int, outcome: bytes) -> Result[Any]:
        variant = self._variants[number // len(self._seeds)]
        return Result(number, self.tasks[number].seed, variant.parameters, variant.individual, *pickle.loads(outcome))

    def describe(self, number: int) -> str:
        parameters = self._variants[number // len(self._seeds)].parameters
        details = [f"seed {self.tasks[number].seed}", *(f"{name}={value!r}" for name, value in parameters.items())]
        return f"trial {number} ({', '.join(details)})"


class Sweep(Generic[Value]):
    """Iterate over it for the results as they finish. Leaving the loop stops the work; another loop resumes it."""

    def __init__(self, trials: Trials, hire: Callable[[], Workers], store: Store | None) -> None:
        self._trials = trials
        self._hire = hire
        self._store = store
        self._done: dict[int, Result[Value]] = {}

    def __len__(self) -> int:
        return len(self._trials.tasks)

    def __iter__(self) -> Iterator[Result[Value]]:
        self._recall()
        yield from list(self._done.values())
        if waiting := [task for task in self._trials.tasks if task.number not in self._done]:
            yield from self._run(waiting)

    def results(self) -> list[Result[Value]]:
        """Waits for them all, and gives them in the order of the trials."""
        return sorted(self, key=lambda result: result.index)

    def values(self) -> list[Value]:
        return [result.value for result in self.results()]

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each trial, with a column for each key of a dict; or for each row of the tables that they gave."""
        return results_frame(self)

    def __repr__(self) -> str:
        return f"<etho.Sweep with {len(self._done)} of {len(self)} trials done>"

    def _recall(self) -> None:
        stored = self._store.read() if self._store and len(self._done) < len(self) else {}
        for number in range(len(self)) if stored else ():
            if number not in self._done and (outcome := stored.get(self._trials.key_of(number))):
                self._done[number] = self._trials.result(number, outcome)

    def _run(self, tasks: list[Task]) -> Iterator[Result[Value]]:
        trials, dispatcher = self._trials, Dispatcher(self._hire(), tasks)
        with closing(dispatcher.reports()) as reports:
            for outcomes, _, failure in reports:
                if self._store and outcomes:
                    self._store.add({trials.key_of(number): outcome for number, outcome in outcomes.items()})
                results = {number: trials.result(number, outcome) for number, outcome in outcomes.items()}
                self._done |= results
                yield from results.values()
                if failure:
                    raise TrialError(f"{trials.describe(failure[0])} failed:\n{failure[1].rstrip()}")
        if deadly := [trials.describe(task.number) for task in dispatcher.deadly]:
            raise TrialError(f"the worker died each time that it ran {', '.join(deadly)}; all other trials are done")
