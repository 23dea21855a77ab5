"""`make lint`: checks the layout of all source, and runs the static analysers."""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import reduce
from pathlib import Path

from commands import CORES, ROOT, Result, announce, configure, run

C_FOLDERS = ("include", "src", "btcpp", "cli", "tests", "bench", "examples", "python")
C_SUFFIXES = (".c", ".h", ".cpp", ".inc")
TYPED_FOLDERS = ("tools", "bench", "python/etho", "python/native", "examples/python")
DATABASE = ROOT / "build" / "lint"
# GoogleTest's headers and the intrinsics cost clang-tidy many times what the code itself does. The kernels are
# checked once, on the scalar path.
TOO_COSTLY_TO_TIDY = ("*.cpp", "path_sse.c", "path_avx*.c")
FILES_FOR_EACH_TIDY = 16

Command = list[str | Path]


def c_files() -> list[Path]:
    return sorted(path for folder in C_FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in C_SUFFIXES)


def files_to_tidy() -> list[Path]:
    """Those that the build compiles, without the generated ones."""
    entries = json.loads((DATABASE / "compile_commands.json").read_text(encoding="utf-8"))
    files = {Path(entry["file"]).resolve() for entry in entries} & set(c_files())
    return sorted(path for path in files if not any(map(path.match, TOO_COSTLY_TO_TIDY)))


def checks(deep: bool) -> dict[str, list[Command]]:
    python: Command = [sys.executable, "-m"]
    tidy: Command = ["clang-tidy", "--quiet", "-p", DATABASE, *([] if deep else ["--checks=-clang-analyzer-*"])]
    files = files_to_tidy()
    batches = [files[first : first + FILES_FOR_EACH_TIDY] for first in range(0, len(files), FILES_FOR_EACH_TIDY)]
    return {
        "clang-format": [["clang-format", "--dry-run", "--Werror", *c_files()]],
        "layers": [[sys.executable, "tools/layers.py"]],
        "ruff": [[*python, "ruff", "check"], [*python, "ruff", "format", "--check"]],
        "mypy": [[*python, "mypy", "--cache-dir", DATABASE / "mypy", *TYPED_FOLDERS]],
        "tsc, eslint and prettier": [["npm", "run", "--prefix", "studio", "lint"]],
        "clang-tidy": [[*tidy, *batch] for batch in batches],
    }


def passes(name: str, results: list[Result]) -> bool:
    failures = [result for result in results if not result.succeeded]
    total = reduce(Result.followed_by, results)
    announce(name, replace(total, output="".join(result.output for result in failures)), bool(failures))
    return not failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deep", action="store_true", help="add clang's path analysis, which takes 20 times as long")
    deep = parser.parse_args().deep
    settings = {
        "CMAKE_C_COMPILER": "clang",
        "CMAKE_CXX_COMPILER": "clang++",
        "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
        "ETHO_BENCH": "ON",
        "ETHO_TESTS": "ON",
    }
    if not passes("configure", [configure(DATABASE, settings)]):
        return 1
    with ThreadPoolExecutor(CORES) as pool:
        running = {name: pool.map(run, commands) for name, commands in checks(deep).items()}
        verdicts = [passes(name, list(results)) for name, results in running.items()]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
