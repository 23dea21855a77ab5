"""Ctrl-C while a world runs Python nodes.

Raised in a node, it would fail that node, and so change the run. It is held back until the engine returns instead.
"""

from __future__ import annotations

import _signal  # The wrappers of `signal` take several times as long as a short step.
import signal
import threading
from collections.abc import Callable
from types import FrameType

from . import hooks

SECONDS_BEFORE_STUCK = 1.0


def _call_of_a_node(frame: FrameType | None) -> FrameType | None:
    """The outermost, as a node may run another world."""
    call = None
    while frame is not None:
        call = frame if frame.f_globals is vars(hooks) else call
        frame = frame.f_back
    return call


class Interrupts:
    """Gives the KeyboardInterrupt to `note`. A node that is still in the same call a second later does get it."""

    _is_handling = False
    _interrupted: FrameType | None = None
    _reminder: threading.Timer | None = None

    def __init__(self, note: Callable[[BaseException], None]) -> None:
        self._note = note

    def __enter__(self) -> None:
        is_default = _signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if is_default and threading.get_ident() == threading.main_thread().ident:
            _signal.signal(signal.SIGINT, self._handle)
            self._is_handling = True

    def __exit__(self, *_: object) -> None:
        if self._is_handling:
            self._is_handling = False
            self._stop_reminder()
            _signal.signal(signal.SIGINT, signal.default_int_handler)

    def _handle(self, _: int, frame: FrameType | None) -> None:
        call = _call_of_a_node(frame)
        if call is not None and call is self._interrupted:
            raise KeyboardInterrupt
        self._note(KeyboardInterrupt())
        if call is not None:
            self._stop_reminder()
            self._interrupted = call
            self._reminder = threading.Timer(SECONDS_BEFORE_STUCK, _interrupt_again)
            self._reminder.start()

    def _stop_reminder(self) -> None:
        if self._reminder is not None:
            self._reminder.cancel()
            self._reminder.join()


def _interrupt_again() -> None:
    """Only a signal that is sent to the main thread itself wakes it from a sleep."""
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
