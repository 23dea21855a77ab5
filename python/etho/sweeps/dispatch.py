"""Keeps workers supplied with batches, and runs again what a dead worker had."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from .job import Report, Task, TrialError
from .workers import Workers

BATCH_SECONDS = 0.05
# A second batch waits at each worker, so that none idles while its report travels.
BATCHES_FOR_EACH_WORKER = 2
# One death ends all local workers. A task that has met this many runs alone, and then a death is its own doing.
LOSSES_BEFORE_ALONE = 2
# When workers have died this often before any trial has ended, the fault is not that of a few trials.
LOSSES_BEFORE_GIVING_UP = 4
RECOUNT_SECONDS = 5.0


class Dispatcher:
    def __init__(self, workers: Workers, tasks: list[Task]) -> None:
        self.deadly: list[Task] = []
        """The tasks that were given up, as each killed the worker that ran it alone."""
        self._workers = workers
        self._fresh = deque(tasks)
        self._retries: deque[Task] = deque()
        self._suspects: deque[Task] = deque()
        self._losses: Counter[int] = Counter()
        self._running: dict[Future[Report], list[Task]] = {}
        self._batch_size = 1
        self._room = 0
        self._has_reported = False

    def reports(self) -> Generator[Report, None, None]:
        try:
            self._recount()
            while self._supply():
                done, _ = wait(self._running, RECOUNT_SECONDS, FIRST_COMPLETED)
                yield from filter(None, map(self._collect, done))
                if not done:
                    self._recount()
        finally:
            self._workers.abandon()

    def _recount(self) -> None:
        """A cluster may grow."""
        self._room = self._workers.count() * BATCHES_FOR_EACH_WORKER

    def _supply(self) -> bool:
        while len(self._running) < self._room and (self._retries or self._fresh):
            self._submit([self._retries.popleft()] if self._retries else self._next_batch())
        if self._suspects and not self._running:
            self._submit([self._suspects.popleft()])
        return bool(self._running)

    def _submit(self, tasks: list[Task]) -> None:
        self._running[self._workers.submit(tasks)] = tasks

    def _next_batch(self) -> list[Task]:
        """Batches shrink towards the end, so that the workers finish together."""
        size = max(1, min(self._batch_size, len(self._fresh) // self._room))
        return [self._fresh.popleft() for _ in range(size)]

    def _collect(self, future: Future[Report]) -> Report | None:
        tasks = self._running.pop(future)
        try:
            report = future.result()
        except self._workers.losses as loss:
            if not self._has_reported and self._losses.total() >= LOSSES_BEFORE_GIVING_UP * self._room:
                raise TrialError("the workers keep dying, and no trial has finished") from loss
            for task in tasks:
                self._note_loss(task)
            return None
        self._has_reported = True
        self._fresh.extendleft(reversed(tasks[len(report.outcomes) :]))
        self._batch_size = int(min(4 * len(report.outcomes), BATCH_SECONDS * len(report.outcomes) / report.seconds))
        return report

    def _note_loss(self, task: Task) -> None:
        self._losses[task.number] += 1
        if self._losses[task.number] < LOSSES_BEFORE_ALONE:
            self._retries.append(task)
        elif self._losses[task.number] == LOSSES_BEFORE_ALONE:
            self._suspects.append(task)
        else:
            self.deadly.append(task)
