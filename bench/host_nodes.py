"""The crowd trees with a host node for every action and wait. Guards stay expressions, as they are no nodes."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from catalogue import CROWDS
from workload import BENCH, Baseline, Workload

AGENTS = 10_000
LEAVES = {
    r"until (w\d) >= 1\.0 \{ \1 \+= (\S+) \}\s+\1 = 0\.0": r"Fill(\1, \2)",
    r"(w\d) \+= (\S+)": r"Add(\1, \2)",
    r"wait (\d+) ticks": r"Wait(\1)",
}


def write_hosted(generate: Callable[[Path], None], work: Path) -> None:
    generate(work)
    source = (work / "crowd.etho").read_text(encoding="utf-8")
    for statement, call in LEAVES.items():
        source = re.sub(statement, call, source)
    (work / "crowd.etho").write_text(source, encoding="utf-8")


def hosted(crowd: Workload, form: str, needed: float, *flags: str) -> Workload:
    assert crowd.generate
    return replace(
        crowd,
        name=crowd.name.replace("crowd", f"host-{form}"),
        baselines=(replace(crowd.baselines[0], needed={AGENTS: needed}),),
        sizes=(AGENTS,),
        generate=partial(write_hosted, crowd.generate),
        plugin=Baseline("crowd_leaves.c", {}, (f"-I{BENCH.parent / 'include'}", *flags)),
    )


HOSTED_CROWDS = [
    *(hosted(crowd, "batch", 1, "-DBATCH") for crowd in CROWDS),
    *(hosted(crowd, "each", 0.5) for crowd in CROWDS),
]
