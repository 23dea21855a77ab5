"""Where batches of trials run."""

from __future__ import annotations

import os
import sys
from concurrent.futures import Future
from typing import Any, Protocol

from ..errors import StateError
from ..extras import require
from .job import Job, Report, Task, run_batch

IDLE_SECONDS = 120
NO_PROGRESS_BARS = {"TQDM_DISABLE": "1"}  # The workers share one terminal.


class Workers(Protocol):
    losses: tuple[type[BaseException], ...]
    """What a future raises if its worker died."""

    def count(self) -> int: ...

    def submit(self, tasks: list[Task]) -> Future[Report]: ...

    def abandon(self, futures: list[Future[Report]]) -> None: ...


def settle_in(folder: str, import_paths: list[str]) -> None:
    os.chdir(folder)
    sys.path[:] = import_paths


class LocalWorkers:
    """Processes that are kept from one sweep to the next. They never import the caller's script."""

    def __init__(self, job: Job, count: int | None) -> None:
        import loky
        from loky.process_executor import ShutdownExecutorError, TerminatedWorkerError

        self.losses: tuple[type[BaseException], ...] = (TerminatedWorkerError, ShutdownExecutorError)
        self._job = job
        self._home = os.getcwd(), list(sys.path)  # Workers of another home are not reused.
        self._count: int = count or loky.cpu_count()

    def count(self) -> int:
        return self._count

    def submit(self, tasks: list[Task]) -> Future[Report]:
        while True:
            try:
                future: Future[Report] = self._pool().submit(run_batch, self._job, tasks)
                return future
            except self.losses:
                continue  # It broke just now, and the next one is new.

    def abandon(self, futures: list[Future[Report]]) -> None:
        if not all(future.done() for future in futures):
            self._pool().shutdown(kill_workers=True)

    def _pool(self) -> Any:
        import loky

        return loky.get_reusable_executor(
            self._count, timeout=IDLE_SECONDS, initializer=settle_in, initargs=self._home, env=NO_PROGRESS_BARS
        )


class RayWorkers:
    """The CPUs of a cluster that is already running."""

    def __init__(self, job: Job, count: int | None, address: str) -> None:
        connect(address)
        import ray
        from ray import exceptions

        self.losses: tuple[type[BaseException], ...] = (
            exceptions.WorkerCrashedError,
            exceptions.NodeDiedError,
            exceptions.LocalRayletDiedError,
            exceptions.ObjectLostError,
            exceptions.OutOfMemoryError,
        )
        self._limit = count
        self._job = job
        # The dispatcher retries, and so finds out which trial is to blame.
        self._remote: Any = ray.remote(max_retries=0)(run_batch)
        self._running: dict[Future[Report], Any] = {}

    def count(self) -> int:
        import ray

        return self._limit or max(1, int(ray.cluster_resources().get("CPU", 0)))

    def submit(self, tasks: list[Task]) -> Future[Report]:
        reference = self._remote.remote(self._job, tasks)
        future: Future[Report] = reference.future()
        self._running[future] = reference
        future.add_done_callback(self._running.pop)
        return future

    def abandon(self, futures: list[Future[Report]]) -> None:
        import ray

        for reference in filter(None, map(self._running.get, futures)):
            ray.cancel(reference, force=True)


def connect(address: str) -> None:
    require("ray", "A sweep on a cluster")
    import ray

    if not ray.is_initialized():
        ray.init(address=address)
    elif address != "auto" and not address.startswith("ray://"):
        present = ray.get_runtime_context().gcs_address
        if ray._private.services.canonicalize_bootstrap_address(address) != present:
            raise StateError(f"this process is connected to the Ray cluster at {present}; call ray.shutdown() first")
