"""`make test`: makes every build, runs every suite on them, and adds up the results."""

import os
import re
import shlex
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from builds import OTHERS, RELEASE, Build
from commands import CORES, ROOT, Result, run

SCRIPT_FOLDERS = ("tests/cases", "tests/scripts", "examples")
CODE_PATHS = ("scalar", "sse", "avx2", "avx512", "neon")
LOCALES = ROOT / "build" / "locales"
WRONG_CALL = 2


@dataclass(frozen=True)
class Summary:
    """The patterns that find the counts in a test runner's output."""

    passed: str
    failed: str


COUNTS = Summary(r"(\d+) passed", r"(\d+) failed")
GOOGLE_TEST = Summary(r"\[  PASSED  \] (\d+) test", r"\[  FAILED  \] (\d+) test")


@dataclass(frozen=True)
class Suite:
    name: str
    command: list[str]
    environment: dict[str, str]
    summary: Summary


@dataclass(frozen=True)
class Score:
    passed: int
    failed: int


def announce(name: str, result: Result, failed: bool, start: float, detail: str = "") -> None:
    line = f"{'FAIL' if failed else 'ok':4} {name:32} {time.monotonic() - start:5.0f} s  {detail}".rstrip()
    print(f"{result.output if failed else ''}{line}\n", end="", flush=True)


def make_build(build: Build) -> bool:
    start = time.monotonic()
    result = build.compile()
    announce(f"build {build.name}", result, not result.succeeded, start)
    return result.succeeded


def make_comma_locale() -> bool:
    """Tests switch to this locale to show that numbers read and print the same in it."""
    start = time.monotonic()
    LOCALES.mkdir(parents=True, exist_ok=True)
    result = run(["localedef", "-i", "de_DE", "-f", "UTF-8", LOCALES / "de_DE.UTF-8"])
    announce("build a decimal-comma locale", result, not result.succeeded, start)
    return result.succeeded


def code_paths(build: Build) -> list[str]:
    probe = [*build.etho, "run", os.devnull, "--ticks", "0"]
    lacking = [path for path in CODE_PATHS if run(probe, {"ETHO_SIMD": path}).status == WRONG_CALL]
    lacking = [path for path in lacking if path != "scalar"]  # Every machine has it, so refusing it must fail.
    print(f"skip {build.name}, which has no {', '.join(lacking)} here", flush=True)
    return [path for path in CODE_PATHS if path not in lacking]


def suites(builds: list[Build]) -> Iterator[Suite]:
    """The longest comes first, so that the others run beside it."""
    locale = {"LOCPATH": str(LOCALES)}
    others = ":".join(shlex.join(build.etho) for build in builds if build is not RELEASE)
    programs = {"ETHO": RELEASE.etho[0], "ETHO_OTHERS": others}
    yield Suite("pytest", [sys.executable, "-m", "pytest", "-q", "tests"], locale | programs, COUNTS)
    for build in builds:
        for program in build.test_programs:
            yield Suite(f"{build.name} {program.name}", [str(program), "--gtest_brief=1"], locale, GOOGLE_TEST)
        for path in code_paths(build):
            command = [*build.etho, "test", *SCRIPT_FOLDERS]
            yield Suite(f"{build.name} scripts, {path}", command, {"ETHO_SIMD": path}, COUNTS)


def last_count(pattern: str, output: str) -> int:
    counts = re.findall(pattern, output)
    return int(counts[-1]) if counts else 0


def run_suite(suite: Suite) -> Score:
    start = time.monotonic()
    result = run(suite.command, suite.environment)
    passed = last_count(suite.summary.passed, result.output)
    # A crash, a sanitizer's report at exit and a suite that ran nothing all leave no count of failures.
    failed = 0 if result.succeeded and passed else max(1, last_count(suite.summary.failed, result.output))
    announce(suite.name, result, failed > 0, start, f"{passed} of {passed + failed}")
    return Score(passed, failed)


def main() -> int:
    builds = [RELEASE, *OTHERS]
    with ThreadPoolExecutor(CORES) as pool:
        made = list(pool.map(make_build, builds))
        broken = [*made, make_comma_locale()].count(False)
        usable = [build for build, is_made in zip(builds, made, strict=True) if is_made]
        scores = list(pool.map(run_suite, list(suites(usable))))
    failed = broken + sum(score.failed for score in scores)
    print(f"{sum(score.passed for score in scores)} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
