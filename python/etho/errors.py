"""Exceptions and warnings. Each also derives from the built-in class that Python code would expect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ._native import ffi, lib


@dataclass(frozen=True)
class Diagnostic:
    """An error or warning of the compiler. Lines and columns count from 1."""

    is_error: bool
    file: str
    line: int
    column: int
    length: int
    message: str
    suggestion: str | None
    rendered: str

    def __str__(self) -> str:
        return self.rendered.rstrip("\n")


class EthoError(Exception):
    """The base of all that the engine reports."""


class CompileError(EthoError):
    """The source has errors. `file`, `line` and `column` are those of the first."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(diagnostics))
        self.diagnostics = tuple(diagnostics)
        first = next(each for each in diagnostics if each.is_error)
        self.file, self.line, self.column = first.file, first.line, first.column

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class ArgumentError(EthoError, ValueError):
    """A value is out of range, or has the wrong shape."""


class UnknownNameError(EthoError, KeyError):
    """Nothing has that name."""

    __str__ = Exception.__str__  # KeyError would quote the message.


class MismatchError(EthoError, TypeError):
    """The value does not fit the variable, or the agent has no such variable."""


class GoneError(EthoError, LookupError):
    """The agent was destroyed, or the addon dropped."""


class LimitError(EthoError):
    """One of the world's limits would be passed."""


class StateError(EthoError, RuntimeError):
    """The world is closed, is running, or cannot do that now."""


class StaleArrayError(StateError):
    """An array was written to after it had stopped standing for the agents."""


class FileError(EthoError, OSError):
    """A file cannot be read or written."""


class DataError(EthoError, ValueError):
    """A snapshot, recording or plugin is damaged, or is something else."""


class LossError(EthoError):
    """An edit would drop or narrow stored values."""


class OutOfMemoryError(EthoError, MemoryError):
    """Memory was refused. After a step, the world can only be restored or closed."""


class CompileWarning(UserWarning):
    """The source compiles, but is unlikely to do what was meant. `Program.warnings` keeps these."""


class FaultWarning(RuntimeWarning):
    """A place in the program has faulted for the first time. The world goes on; see `World.faults`."""


_CLASSES: dict[int, type[EthoError]] = {
    lib.ETHO_ERR_MEMORY: OutOfMemoryError,
    lib.ETHO_ERR_ARGUMENT: ArgumentError,
    lib.ETHO_ERR_NAME: UnknownNameError,
    lib.ETHO_ERR_TYPE: MismatchError,
    lib.ETHO_ERR_GONE: GoneError,
    lib.ETHO_ERR_LIMIT: LimitError,
    lib.ETHO_ERR_STATE: StateError,
    lib.ETHO_ERR_FILE: FileError,
    lib.ETHO_ERR_DATA: DataError,
    lib.ETHO_ERR_LOSS: LossError,
}


def text_of(pointer: Any) -> str:
    return str(ffi.string(pointer), "utf-8", "replace") if pointer else ""


def check(status: int, reason: Any = None) -> None:
    """Raises unless the status is ETHO_OK. `reason` is a C string."""
    if status:
        raise _CLASSES.get(status, EthoError)(text_of(reason) or text_of(lib.etho_status_text(status)))


def call_with_reason(function: Any, *arguments: Any) -> None:
    """For the functions whose last parameter is an etho_reason."""
    reason = ffi.new("etho_reason *")
    check(function(*arguments, reason), reason.text)
