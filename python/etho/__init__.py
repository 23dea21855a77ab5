"""Etho: behaviour for game characters, crowds and artificial life. docs/python.md is the guide."""

from ._native import lib as _lib
from .addons import Addon, Limits
from .agent import Agent
from .arrays import Column
from .errors import (
    ArgumentError,
    CompileError,
    DataError,
    Diagnostic,
    EthoError,
    FaultWarning,
    FileError,
    GoneError,
    LimitError,
    LossError,
    MismatchError,
    OutOfMemoryError,
    StaleArrayError,
    StateError,
    UnknownNameError,
)
from .errors import text_of as _text_of
from .groups import Agents, Population
from .nodes import (
    Batch,
    Bools,
    Call,
    Double,
    Floats,
    Handle,
    Ints,
    Live,
    Ref,
    Status,
    Vec2,
    Vec3,
    action,
    composite,
    condition,
    decorator,
    instant,
)
from .output import Event, Fault, Log
from .program import Program, XmlOptions, compile, load
from .recording import Difference, Recording
from .registry import NodeInfo, catalog
from .snapshot import Snapshot
from .space import Drawings, Extent, Fields, Figure
from .values import WORLD_ID, Sort, Variable
from .world import Migration, World

__version__ = _text_of(_lib.ETHO_VERSION)
SUCCESS, FAILURE, RUNNING, SUSPENDED = Status.SUCCESS, Status.FAILURE, Status.RUNNING, Status.SUSPENDED

__all__ = [
    "Addon",
    "Agent",
    "Agents",
    "ArgumentError",
    "Batch",
    "Bools",
    "Call",
    "Column",
    "CompileError",
    "DataError",
    "Diagnostic",
    "Difference",
    "Double",
    "Drawings",
    "EthoError",
    "Event",
    "Extent",
    "FAILURE",
    "Fault",
    "FaultWarning",
    "Fields",
    "Figure",
    "FileError",
    "Floats",
    "GoneError",
    "Handle",
    "Ints",
    "LimitError",
    "Limits",
    "Live",
    "Log",
    "LossError",
    "Migration",
    "MismatchError",
    "NodeInfo",
    "OutOfMemoryError",
    "Population",
    "Program",
    "RUNNING",
    "Recording",
    "Ref",
    "SUCCESS",
    "SUSPENDED",
    "Snapshot",
    "Sort",
    "StaleArrayError",
    "StateError",
    "Status",
    "UnknownNameError",
    "Variable",
    "Vec2",
    "Vec3",
    "WORLD_ID",
    "World",
    "XmlOptions",
    "action",
    "catalog",
    "compile",
    "composite",
    "condition",
    "decorator",
    "instant",
    "load",
]
