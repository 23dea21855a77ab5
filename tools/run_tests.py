"""`make test`: makes every build, runs every suite on them, and adds up the results."""

import argparse
import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass

from builds import ASAN, OTHERS, RELEASE, WINDOWS, Build, wine_running
from commands import CORES, ROOT, Result, announce, run

SCRIPT_FOLDERS = ("tests/cases", "tests/scripts", "examples")
CODE_PATHS = ("scalar", "sse", "avx2", "avx512", "neon")
LOCALES = ROOT / "build" / "locales"
WRONG_CALL = 2


@dataclass(frozen=True)
class Summary:
    """The patterns that find the counts in a test runner's output."""

    passed: str
    failed: str
    skipped: str


COUNTS = Summary(r"(\d+) passed", r"(\d+) failed", r"(\d+) skipped")
GOOGLE_TEST = Summary(r"\[  PASSED  \] (\d+) test", r"\[  FAILED  \] (\d+) test", r"\[  SKIPPED \] (\d+) test")


@dataclass(frozen=True)
class Suite:
    name: str
    command: list[str]
    environment: dict[str, str]
    summary: Summary


@dataclass(frozen=True)
class Score:
    passed: int = 0
    failed: int = 0
    skipped: int = 0


class Preparation:
    """The steps before the suites. One that fails or is skipped counts as one test."""

    def __init__(self) -> None:
        self.scores: list[Score] = []

    def note(self, name: str, result: Result) -> bool:
        announce(name, result, not result.succeeded)
        self.scores.append(Score(failed=not result.succeeded))
        return result.succeeded

    def make(self, build: Build) -> bool:
        if missing := build.missing_packages():
            print(f"SKIP {build.name} and all its tests, for want of: {missing}", flush=True)
            self.scores.append(Score(skipped=1))
            return False
        return self.note(f"build {build.name}", build.compile())


def make_comma_locale() -> Result:
    """Tests switch to this locale to show that numbers read and print the same in it."""
    LOCALES.mkdir(parents=True, exist_ok=True)
    return run(["localedef", "-i", "de_DE", "-f", "UTF-8", LOCALES / "de_DE.UTF-8"])


def code_paths(build: Build) -> list[str]:
    """Every machine has the scalar path, so refusing that one must fail."""
    probe = [*build.etho, "run", "examples/turret.etho", "--ticks", "0"]
    return [path for path in CODE_PATHS if path == "scalar" or run(probe, {"ETHO_SIMD": path}).status != WRONG_CALL]


def commands_of(builds: Iterable[Build]) -> str:
    return ":".join(shlex.join(build.etho) for build in builds if build is not RELEASE)


def python_suites(builds: list[Build]) -> Iterator[Suite]:
    environment = {
        "LOCPATH": str(LOCALES),
        "ETHO": RELEASE.etho[0],
        "ETHO_FUZZERS": str(ASAN.folder / "tests" / "fuzz"),
        "ETHO_OTHERS": commands_of(build for build in builds if build.starts_quickly),
        "ETHO_PLATFORMS": commands_of(build for build in builds if not build.starts_quickly),
    }
    for name in sorted({path.parent.name for path in ROOT.glob("tests/*/test_*.py")}):
        command = [sys.executable, "-m", "pytest", "-q", "-rfEs", "-p", "no:cacheprovider", f"tests/{name}"]
        yield Suite(f"tests/{name}", command, environment, COUNTS)


def browser_suite() -> Suite:
    return Suite("studio/tests", ["npm", "test", "--prefix", "studio"], {"ETHO": RELEASE.etho[0]}, COUNTS)


def suites_of(build: Build) -> Iterator[Suite]:
    for program in build.test_programs:
        command = [str(program), "--gtest_brief=1", f"--gtest_filter={build.test_filter}"]
        yield Suite(f"{build.name} {program.name}", command, {"LOCPATH": str(LOCALES)}, GOOGLE_TEST)
    for path in code_paths(build) if build.runs_scripts else ():
        command = [*build.etho, "test", *SCRIPT_FOLDERS]
        yield Suite(f"{build.name} scripts, {path}", command, {"ETHO_SIMD": path}, COUNTS)


def last_count(pattern: str, output: str) -> int:
    counts = re.findall(pattern, output)
    return int(counts[-1]) if counts else 0


def run_suite(suite: Suite) -> Score:
    result = run(suite.command, suite.environment)
    passed, skipped = (last_count(pattern, result.output) for pattern in (suite.summary.passed, suite.summary.skipped))
    # A crash, a sanitizer's report at exit and a suite that found no test all leave no count of failures.
    failed = 0 if result.succeeded and passed + skipped else max(1, last_count(suite.summary.failed, result.output))
    reasons = "".join(f"\n     {line}" for line in result.output.splitlines() if line.startswith("SKIPPED"))
    announce(suite.name, result, failed > 0, f"{passed} of {passed + failed + skipped}{reasons}")
    return Score(passed, failed, skipped)


def chosen_builds() -> list[Build]:
    names = [build.name for build in (RELEASE, *OTHERS)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="*", help=f"make only these, and release: {', '.join(names[1:])}")
    wanted = parser.parse_args().builds or names
    if unknown := set(wanted) - set(names):
        parser.error(f"there is no build '{unknown.pop()}'; there are {', '.join(names)}")
    return [build for build in OTHERS if build.name in wanted]


def main() -> int:
    others = chosen_builds()
    steps = Preparation()
    if not steps.make(RELEASE):  # The others link its compiled tests.
        return 1
    with ExitStack() as servers, ThreadPoolExecutor(CORES) as pool:
        made = list(pool.map(steps.make, others))
        builds = [RELEASE, *(build for build, is_made in zip(others, made, strict=True) if is_made)]
        steps.note("build a decimal-comma locale", make_comma_locale())
        if WINDOWS in builds:
            steps.note("start wine", servers.enter_context(wine_running()))
        # The browser and Python suites are the longest, so the rest fills in beside them.
        suites = [browser_suite(), *python_suites(builds), *(suite for build in builds for suite in suites_of(build))]
        suites.sort(key=lambda suite: suite.name != f"{ASAN.name} api_tests")  # Longer still, so it goes first.
        scores = [*steps.scores, *pool.map(run_suite, suites)]
    passed, failed = sum(score.passed for score in scores), sum(score.failed for score in scores)
    print(f"{passed} passed, {failed} failed, {sum(score.skipped for score in scores)} skipped")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
