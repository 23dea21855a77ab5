"""The tables of the Python package. Their rows are in python_rows/, which needs it to be installed."""

from importlib import import_module
from importlib.util import find_spec

from catalogue import MANY, MILLION
from figures import Figures, Measure, Table, short
from harness import Harness, Skipped


def row(module: str, function: str, *arguments: object) -> Measure:
    def measure(harness: Harness) -> Figures:
        if not all(map(find_spec, ("etho", "py_trees"))):
            raise Skipped("etho or py_trees is not installed; `make bench` gets them")
        yield from getattr(import_module(f"python_rows.{module}"), function)(harness, *arguments)

    return measure


PYTHON = [
    Table(
        "Python against the C API",
        ("What", "Python, µs", "C, µs", "Python takes"),
        {
            **{f"python/step/{short(n)}": row("against_c", "stepping", n) for n in (1000, 10_000, MILLION)},
            "python/overhead": row("against_c", "overhead"),
            "python/spawn": row("against_c", "spawning", MILLION),
        },
    ),
    Table(
        "A crowd tree from Python, against Python's own ways",
        ("What", "Etho, ns", "The other, ns", "Etho's speed"),
        {
            **{f"python/numpy/{short(n)}": row("rivals", "against_numpy", n) for n in (10_000, MANY, MILLION)},
            "python/py_trees": row("rivals", "against_py_trees", MANY),
        },
    ),
    Table(
        "Each call from C and from Python, in µs, by the number of agents",
        ("C, after `etho_`", "Python", *(f"{n}: {side}" for n in ("1", "100", "10k", "1M") for side in ("C", "Py"))),
        {"calls": row("calls", "each_call")},
        is_bare=True,
    ),
]
