"""Measures Etho beside hand-written C, and prints Markdown tables.

A row that misses its target is marked. The exit status is 1 only for an error, or for results that differ from the C's.
"""

import argparse
import os
import platform
import sys
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from figures import Figure, Table
from harness import COMPILER, FLAGS, BenchError, Harness, Skipped, output_of
from tables import TABLES
from workload import BENCH, Workload

NAMES = [name for table in TABLES for name in table.rows]


def matching(pattern: str) -> list[str]:
    """Whole names if any match, else those that start so, else those that hold it anywhere."""
    attempts = ([name for name in NAMES if fnmatchcase(name, form.format(pattern))] for form in ("{}", "{}*", "*{}*"))
    return next(filter(None, attempts), [])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "rows", nargs="*", help="names, their beginnings or patterns: machine/100k, events, 'crowd*/10k'"
    )
    parser.add_argument("--quick", action="store_true", help="fewer and shorter repeats")
    parser.add_argument(
        "--build", type=Path, default=BENCH.parent / "build", metavar="DIR", help="a CMake build folder"
    )
    parser.add_argument("--list", action="store_true", help="print the names of the rows, and measure nothing")
    options = parser.parse_args()
    for pattern in options.rows:
        if not matching(pattern):
            parser.error(f"no row matches '{pattern}'; see --list")
    return options


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    return next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())


def print_machine(harness: Harness) -> None:
    with harness.empty_world(Workload("machine-info", "seeds.etho"), "simd") as driver:
        path = driver.ask("simd")
    print(f"Machine: {processor()}, {os.cpu_count()} cores, {platform.system()}. Code path: {path}.")
    print(f"Baselines: {output_of(COMPILER, '--version').splitlines()[0]}, `{' '.join(FLAGS)}`.")
    print("One thread unless stated. Times in ns are for one agent and one tick, the best of several repeats.")


def cell_text(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"


def target_text(figure: Figure) -> str:
    bounds = ((">=", figure.at_least), ("<=", figure.at_most))
    return " ".join(f"{sign} {cell_text(bound)}{figure.unit}" for sign, bound in bounds if bound is not None)


def print_line(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_table(table: Table, names: list[str], harness: Harness) -> tuple[list[Figure], list[str]]:
    """Returns the figures, and the names of the rows that failed."""
    columns = ["Row", *table.columns, "Target", ""]
    shown = slice(1, -2) if table.is_bare else slice(None)
    print(f"\n### {table.title}\n")
    print_line(columns[shown])
    print_line("---" for _ in columns[shown])
    figures, failed = [], []
    for name in names:
        try:
            for figure in table.rows[name](harness):
                figures.append(figure)
                measured = [*map(cell_text, figure.cells), cell_text(figure.value) + figure.unit]
                print_line([name, *measured, target_text(figure), "**short**" if figure.falls_short else ""][shown])
        except Skipped as reason:
            print_line([name, *[""] * (len(columns) - 2), f"**skipped**: {reason}"])
        except BenchError as error:
            failed.append(name)
            print(f"{name}: {error}", file=sys.stderr)
            print_line([name, *[""] * (len(columns) - 2), "**failed**"])
    return figures, failed


def measure(chosen: set[str], harness: Harness) -> int:
    harness.build_driver()
    print_machine(harness)
    short, failed = 0, 0
    for table in TABLES:
        if names := [name for name in table.rows if name in chosen]:
            figures, failures = print_table(table, names, harness)
            short += sum(figure.falls_short for figure in figures)
            failed += len(failures)
    print(f"\nShort of the target: {short}. Failed: {failed}.")
    return 1 if failed else 0


def main() -> int:
    options = parse_options()
    usual = {name for table in TABLES for name in table.rows if options.list or not table.is_long}
    chosen = {name for pattern in options.rows for name in matching(pattern)} or usual
    if options.list:
        print(*(name for name in NAMES if name in chosen), sep="\n")
        return 0
    try:
        return measure(chosen, Harness(options.build.resolve(), options.quick))
    except BenchError as error:
        print(error, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
