"""Random behaviour trees from make_crowd.py, as workloads."""

from functools import partial
from pathlib import Path

from make_crowd import Fill, Plan, Select, c_program, etho_program, make_crowd
from workload import Baseline, Workload

NEEDED = {1: 1 / 12, 100: 0.5, 10_000: 2.0, 1_000_000: 1.5}


def count_nodes(node: Select | Plan) -> int:
    """Selects, guards, sequences and statements; not expressions."""
    if isinstance(node, Select):
        return 1 + len(node.guards) + sum(map(count_nodes, node.branches))
    return 1 + sum(3 if isinstance(step, Fill) else 1 for step in node.steps)


def write_program(seed: int, width: int, depth: int, path: Path) -> int:
    """Returns the number of nodes."""
    root, drift = make_crowd(seed, width, depth)
    path.write_text(etho_program(root, drift), encoding="utf-8")
    return count_nodes(root)


def write_both(seed: int, width: int, depth: int, work: Path) -> None:
    write_program(seed, width, depth, work / "crowd.etho")
    (work / "crowd.c").write_text(c_program(*make_crowd(seed, width, depth)), encoding="utf-8")


def crowd(seed: int, width: int, depth: int) -> Workload:
    nodes = count_nodes(make_crowd(seed, width, depth)[0])
    return Workload(
        f"crowd-w{width}-n{nodes}",
        "{work}/crowd.etho",
        (Baseline("crowd.c", NEEDED, ('-DCROWD="{work}/crowd.c"',)),),
        sizes=tuple(NEEDED),
        generate=partial(write_both, seed, width, depth),
    )
