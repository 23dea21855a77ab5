"""Programs that are large in one way each, at a size and at ten times that. Linear growth gives 1 and quadratic 10."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from figures import Figure, Figures, Table
from harness import Harness, output_of

Writer = Callable[[int], str]


def each(count: int, line: str) -> str:
    return "\n".join(line.replace("@+1", str(i + 1)).replace("@", str(i)) for i in range(count))


def unit(members: str, top: str = "") -> str:
    return f"{top}\nagent Unit {{\nvar n = 0\n{members}\n}}\n"


def children_of(statement: str, child: str) -> Writer:
    return lambda count: unit(f"tree {{ {statement} {{\n{each(count, child)}\n}} }}")


def members(member: str, declaration: str = "") -> Writer:
    return lambda count: unit(each(count, member), each(count, declaration))


def states(count: int) -> str:
    return unit(f"machine {{\n{each(count, 'state S@ { when n >= @ -> S@+1; n += 1 }')}\nstate S{count} {{ }}\n}}")


def blocks(count: int) -> str:
    return unit(f"circuit {{\n{each(count, 'block b@ = b@+1 + 1')}\nblock b{count} = 1.0\nn = int(b0)\n}}")


def enum_members(count: int) -> str:
    return unit("var e: E\n" + each(count, "rule R@ when e == E.m@ { n += 1 }"), f"enum E {{ {each(count, 'm@,')} }}")


def world_variables(count: int) -> str:
    return unit(each(count, "on tick { world.v@ += 1 }"), f"world {{\n{each(count, 'var v@ = 0')}\n}}")


def kinds(count: int) -> str:
    return unit(each(count, "on spawn { spawn K@ }"), each(count, "agent K@ { var n = 0; on tick { n += 1 } }"))


SHAPES: dict[str, Writer] = {
    "sequence": children_of("sequence", "wait 1 tick; n += @"),
    "locals": children_of("sequence", "let v@ = n + @; n = v@ * 3"),
    "select": children_of("select", "when n == @ { wait 1 tick; n += 1 }"),
    "utility": children_of("utility", "score n * @ { wait 1 tick; n += 1 }"),
    "parallel": children_of("parallel all", "{ wait 1 tick; n += @ }"),
    "reactive": children_of("reactive sequence", "{ check n != @; wait n ticks }"),
    "choose": children_of("choose", "n += @"),
    "timeline": children_of("timeline", "at @ ticks { n += 1 }"),
    "finally": children_of("sequence", "do { wait 1 tick } finally { n += @ }"),
    "states": states,
    "blocks": blocks,
    "variables": members("var v@ = @\non tick { v@ += n }"),
    "read-variables": members("var v@ = @\non tick { if let o = best(k in Unit by k.n) { n += o.v@ } }"),
    "world-variables": world_variables,
    "trees": members("tree { cooldown c@: 2 ticks { n += 1 } }"),
    "calls": members("on tick { n += f@(n); T@(n) }", "func f@(a: int) -> int = a + @\ntree T@(ref a: int) { a += 1 }"),
    "texts": members('on tick { log "line @" }'),
    "enum": enum_members,
    "events": members("on tick { send E@ to self }\non E@ { n += 1 }", "event E@"),
    "heard-events": members("on tick { send E@ to self }\ntree { wait for E@; n += 1 }", "event E@"),
    "behaviours": members("has B@", "behaviour B@ { var v@ = 0; on tick { v@ += 1 } }"),
    "attached": members("on spawn { attach B@ }", "behaviour B@ { var v = 0; on tick { v += 1 } }"),
    "listeners": lambda count: unit(
        each(count, "has B@") + "\non tick { send E to self }",
        "event E\n" + each(count, "behaviour B@ { var v@ = 0; on E { v@ += 1 } }"),
    ),
    "kinds": kinds,
}
SMALL, LARGE = 1500, 15_000


# A child's peak memory starts at its parent's, so a small process of its own starts each run.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


def cost_of(harness: Harness, program: Path) -> tuple[float, float]:
    """The processor's seconds and the peak megabytes of compiling it, running it, saving it and loading it again."""
    run: list[str | Path] = [harness.build / "etho", "run", program, "--ticks", "10", "--threads", "1", "--quiet"]
    saved = str(program.with_suffix(".snapshot"))
    starts = (["--spawn", "Unit=10", "--save", saved], ["--load", saved])
    costs = [output_of(sys.executable, "-S", "-c", METER, *run, *options).split() for options in starts]
    return sum(float(seconds) for seconds, _ in costs), max(float(megabytes) for _, megabytes in costs)


def growth(name: str, harness: Harness) -> Figures:
    costs = []
    for count in (SMALL, LARGE):
        program = harness.folder("growth") / f"{name}-{count}.etho"
        program.write_text(SHAPES[name](count), encoding="utf-8")
        costs.append(cost_of(harness, program))
    (small, small_megabytes), (large, megabytes) = costs
    yield Figure((small * 1e3, large * 1e3, small_megabytes, megabytes), large / small * SMALL / LARGE, at_most=2)


GROWTH = Table(
    f"Compiling, running, saving and loading programs with {SMALL:,} and {LARGE:,} of one thing",
    ("Small, ms", "Large, ms", "Small, MB", "Large, MB", "Time for each, large over small"),
    {f"large/{name}": partial(growth, name) for name in SHAPES},
)
