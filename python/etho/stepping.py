"""The long form of a step: slices of ticks, between which Python handles signals and shows progress."""

import sys
import time
from contextlib import ExitStack

from ._native import lib
from .session import Session

_SECONDS_BEFORE_A_BAR = 2.0


def _is_interactive() -> bool:
    return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())


def finish_step(session: Session, ticks: int, result: int, progress: bool | None) -> None:
    """Goes on from the `result` of a first py_step."""
    stepper, started, bar = session.stepper, time.monotonic(), None
    session.inbox.make_room()  # Only here, so that all the output of one step is kept.
    with ExitStack() as bars:
        while True:
            if result > 0:
                session.fail(result)
            left = stepper.ticks_left
            session.inbox.receive(session)
            session.inbox.warn_of_faults(session)
            if progress is None and time.monotonic() - started > _SECONDS_BEFORE_A_BAR:
                progress = _is_interactive()
            if progress and bar is None:
                from tqdm.auto import tqdm  # It takes longer to import than this package.

                bar = bars.enter_context(tqdm(total=ticks, initial=ticks - left, unit="tick"))
            if bar is not None:
                bar.update(ticks - left - bar.n)
            if not left:
                return
            result = session.run(lib.py_step, stepper, left)
