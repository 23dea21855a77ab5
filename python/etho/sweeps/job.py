"""What is sent to a worker, what it does, and what it sends back."""

from __future__ import annotations

import pickle
import random
import time
import traceback
import warnings
from typing import NamedTuple

import cloudpickle
import numpy as np

from ..errors import EthoError, FaultWarning
from ..genes.edits import Edit, edited
from ..program import Program
from ..world import World

# A batch that was sized for quicker trials gives the rest back, so that results do not wait behind slow ones.
LONGEST_BATCH_SECONDS = 0.2


class TrialError(EthoError):
    """A trial raised an exception, or kept killing its worker."""


class Job(NamedTuple):
    """What all trials of a sweep share."""

    program: bytes
    code: bytes
    """The measure with the host nodes, as they may share objects. Each trial has a fresh copy of both."""
    ticks: int


class Task(NamedTuple):
    number: int
    seed: int
    edits: tuple[Edit, ...]
    arguments: bytes


class Report(NamedTuple):
    outcomes: dict[int, bytes]
    """A pickled value and faults by the number of the task, for the first tasks of the batch."""
    seconds: float
    failure: tuple[int, str] | None
    """The number of the task that raised, and the traceback."""


def run_batch(job: Job, tasks: list[Task]) -> Report:
    start = time.perf_counter()
    outcomes: dict[int, bytes] = {}
    programs: dict[tuple[Edit, ...], Program] = {}
    failure = None
    for task in tasks:
        try:
            if not programs:
                programs[()] = pickle.loads(job.program)
            if task.edits not in programs:
                programs[task.edits] = edited(programs[()], task.edits)
            outcomes[task.number] = run_trial(job, programs[task.edits], task)
        except (Exception, SystemExit):
            failure = task.number, traceback.format_exc()
        if failure or time.perf_counter() - start > LONGEST_BATCH_SECONDS:
            break
    return Report(outcomes, time.perf_counter() - start, failure)


def run_trial(job: Job, program: Program, task: Task) -> bytes:
    measure, extensions = pickle.loads(job.code)
    if extensions.nodes:
        program = Program._lent(program._pointer, extensions)
    random.seed(task.seed)
    np.random.seed(task.seed % 2**32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FaultWarning)  # They go back with the result.
        with World(program, seed=task.seed) as world:
            world.step(job.ticks, progress=False)
            value = measure(world, **pickle.loads(task.arguments))
            return bytes(cloudpickle.dumps((value, tuple(world.faults))))
