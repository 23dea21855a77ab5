"""Etho: behaviour for game characters, crowds and artificial life. docs/python.md is the guide."""

from ._native import lib as _lib
from .addons import Addon, Limits
from .agent import Agent
from .arrays import Column
from .errors import (
    ArgumentError,
    CompileError,
    CompileWarning,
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
from .genes.circuit import Block, Circuit, Output, Register, Wire
from .genes.circuit_breeder import CircuitBreeder
from .genes.tree import Node, Tree
from .genes.tree_breeder import TreeBreeder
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
from .pictures import plot
from .probes import Breakpoint, Hits, Point, Probe
from .program import Program, XmlOptions, compile, load
from .recording import Difference, Recording
from .registry import NodeInfo, catalog
from .snapshot import Snapshot
from .space import Drawings, Extent, Fields, Figure
from .sweeps.job import TrialError
from .sweeps.sweep import Result, Sweep, sweep
from .timeseries import TimeSeries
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
    "Block",
    "Bools",
    "Breakpoint",
    "Call",
    "Circuit",
    "CircuitBreeder",
    "Column",
    "CompileError",
    "CompileWarning",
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
    "Hits",
    "Ints",
    "LimitError",
    "Limits",
    "Live",
    "Log",
    "LossError",
    "Migration",
    "MismatchError",
    "Node",
    "NodeInfo",
    "OutOfMemoryError",
    "Output",
    "Point",
    "Population",
    "Probe",
    "Program",
    "RUNNING",
    "Recording",
    "Ref",
    "Register",
    "Result",
    "SUCCESS",
    "SUSPENDED",
    "Snapshot",
    "Sort",
    "StaleArrayError",
    "StateError",
    "Status",
    "Sweep",
    "TimeSeries",
    "Tree",
    "TreeBreeder",
    "TrialError",
    "UnknownNameError",
    "Variable",
    "Vec2",
    "Vec3",
    "WORLD_ID",
    "Wire",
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
    "plot",
    "sweep",
]
