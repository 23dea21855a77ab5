"""Where batches of trials run."""

from __future__ import annotations

import os
import sys
import threading
import time
import weakref
from concurrent.futures import Future
from functools import cache
from typing import Any, Protocol

from ..errors import StateError
from ..extras import require
from .job import Job, Report, Task, run_batch

IDLE_SECONDS = 120
PARENT_CHECK_SECONDS = 0.25
NO_PROGRESS_BARS = {"TQDM_DISABLE": "1"}  # The workers share one terminal.


class Workers(Protocol):
    losses: tuple[type[BaseException], ...]
    """What a future raises if its worker died."""

    def count(self) -> int: ...

    def submit(self, tasks: list[Task]) -> Future[Report]: ...

    def abandon(self) -> None:
        """Stops the batches that have not ended."""


def settle_in(parent: int, folder: str, import_paths: list[str]) -> None:
    os.chdir(folder)
    sys.path[:] = import_paths
    threading.Thread(target=end_with, args=(parent,), daemon=True).start()


def end_with(parent: int) -> None:
    """A script that is killed cannot stop its workers, which would go on with trials that nobody awaits."""
    while os.getppid() == parent:
        time.sleep(PARENT_CHECK_SECONDS)
    os._exit(1)


@cache
def busy_at_exit() -> weakref.WeakSet[LocalWorkers]:
    """Those that are added are stopped when the script ends.

    The pool waits for its trials in a hook of `threading`, which runs before those of `atexit`. The newest hook runs
    first, so call this only after a pool has been given work.
    """
    hired: weakref.WeakSet[LocalWorkers] = weakref.WeakSet()

    def stop() -> None:
        for each in hired:
            each.abandon()

    threading._register_atexit(stop)  # type: ignore[attr-defined]
    return hired


class LocalWorkers:
    """Processes that are kept from one sweep to the next. They never import the caller's script."""

    def __init__(self, job: Job, count: int | None) -> None:
        import loky
        from loky.process_executor import ShutdownExecutorError, TerminatedWorkerError

        self.losses: tuple[type[BaseException], ...] = (TerminatedWorkerError, ShutdownExecutorError)
        self._job = job
        self._home = os.getpid(), os.getcwd(), list(sys.path)  # Workers of another home are not reused.
        self._count: int = count or loky.cpu_count()
        self._running: dict[Future[Report], Any] = {}  # With the pool of each.

    def count(self) -> int:
        return self._count

    def submit(self, tasks: list[Task]) -> Future[Report]:
        while True:
            try:
                pool = self._pool()
                future: Future[Report] = pool.submit(run_batch, self._job, tasks)
            except self.losses:
                continue  # It broke just now, and the next one is new.
            self._running[future] = pool
            future.add_done_callback(self._running.pop)
            busy_at_exit().add(self)
            return future

    def abandon(self) -> None:
        for pool in set(self._running.values()):
            pool.shutdown(kill_workers=True)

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
        self._ray: Any = ray
        self._limit = count
        self._job = job
        # The dispatcher retries, and so finds out which trial is to blame.
        self._remote: Any = ray.remote(max_retries=0)(run_batch)
        self._running: dict[Future[Report], Any] = {}

    def count(self) -> int:
        return self._limit or max(1, int(self._ray.cluster_resources().get("CPU", 0)))

    def submit(self, tasks: list[Task]) -> Future[Report]:
        reference = self._remote.remote(self._job, tasks)
        future: Future[Report] = reference.future()
        self._running[future] = reference
        future.add_done_callback(self._running.pop)
        return future

    def abandon(self) -> None:
        # After ray.shutdown(), or as the script ends, the cluster has dropped them; a call would connect anew.
        for reference in list(self._running.values()) if self._ray.is_initialized() else ():
            self._ray.cancel(reference, force=True)


def connect(address: str) -> None:
    require("ray", "A sweep on a cluster")
    import ray

    if not ray.is_initialized():
        ray.init(address=address)
    elif address != "auto" and not address.startswith("ray://"):
        present = ray.get_runtime_context().gcs_address
        if ray._private.services.canonicalize_bootstrap_address(address) != present:
            raise StateError(f"this process is connected to the Ray cluster at {present}; call ray.shutdown() first")
