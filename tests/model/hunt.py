"""Searches random programs for one on which the engine (ETHO) and the model differ, and shrinks it."""

import argparse
import re
import sys
from collections.abc import Callable
from pathlib import Path

from .cases import Case, Outcome, read_case, write_case
from .engine import Configuration, Run, configurations, main_build, report
from .errors import BadProgram, Unsupported
from .seeds import case_for, parse_seeds, profile_for
from .shrink import shrink
from .simulate import simulate

Oracle = Callable[[Case], Outcome]
# The model does not check programs, so one that shrinking has broken can fail in any of these ways.
BROKEN = (BadProgram, Unsupported, LookupError, AttributeError, TypeError, ValueError)


def rejection(case: Case, configuration: Configuration) -> str | None:
    check = configuration.call_on(case.source, "check", [])
    if check.outcome.status == 0:
        return None
    message = re.search(r"error: (.*)", check.errors)
    return message[1] if message else f"exit status {check.outcome.status}"


def shrunk(case: Case, oracle: Oracle, configuration: Configuration, run: Run) -> Case:
    """Keeps the sort of problem: the same compile error, the same crash, or any wrong result."""

    def crash(outcome: Outcome) -> int | None:
        return None if outcome.status in (0, 1) else outcome.status

    refused = rejection(case, configuration)

    def still_fails(candidate: Case) -> bool:
        if rejection(candidate, configuration) != refused:
            return False
        try:
            expected = oracle(candidate)
        except BROKEN:
            return False
        found = configuration.run(candidate).outcome
        return bool(refused) or (found != expected and crash(found) == crash(run.outcome))

    return shrink(case, still_fails)


def examine(name: str, case: Case, oracle: Oracle, turn: int, shrinking: bool) -> bool:
    """Whether every configuration agrees with the oracle. Reports the first that does not."""
    expected = oracle(case)
    for configuration in configurations(main_build(), turn):
        run = configuration.run(case)
        if run.outcome != expected:
            print(report(name, case, expected, configuration, run), flush=True)
            if shrinking:
                small = shrunk(case, oracle, configuration, run)
                print(
                    small.source
                    + report(f"{name}-small", small, oracle(small), configuration, configuration.run(small))
                )
            return False
    return True


def plainest_engine(case: Case) -> Outcome:
    return Configuration(main_build(), "scalar", 1).run(case).outcome


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("seeds", nargs="?", type=parse_seeds, default="0:200", help="first:count; even ones are trees, odd ones agents")
    add("--profile", choices=("trees", "agents"), help="try only the seeds of this profile")
    add("--population", type=int, help="the number of agents, instead of the seed's own")
    add("--uncertain", action="store_true", help="add draws, and compare with the scalar engine on one thread")
    add("--file", type=Path, help="examine this file, with its #> options, instead of seeds")
    add("--keep-going", action="store_true", help="go on after a mismatch")
    add("--no-shrink", action="store_true")
    add("--show", action="store_true", help="print each program and its expected output; compare nothing")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    oracle = plainest_engine if arguments.uncertain else simulate
    if arguments.file:
        case = read_case(arguments.file.read_text(encoding="utf-8"))
        return int(not examine(arguments.file.stem, case, oracle, 0, not arguments.no_shrink))
    results = []
    for seed in arguments.seeds:
        if arguments.profile not in (None, profile_for(seed)):
            continue
        case = case_for(seed, arguments.population, arguments.uncertain)
        case = case.with_options("--hash") if arguments.uncertain else case
        try:
            if arguments.show:
                print(write_case(case, oracle(case).output))
                continue
            results.append(examine(f"seed-{seed}", case, oracle, seed // 2, not arguments.no_shrink))
        except Unsupported as reason:
            print(f"seed {seed} skipped: {reason}", file=sys.stderr)
        if not (all(results) or arguments.keep_going):
            break
    if results:
        print(f"{results.count(True)} agreed, {results.count(False)} differed", file=sys.stderr)
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
