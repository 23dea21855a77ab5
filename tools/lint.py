"""`make lint`: checks the layout of all source, and runs the static analysers."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from commands import CORES, ROOT, Result, configure, run

C_FOLDERS = ("include", "src", "cli", "tests", "bench", "examples")
C_SUFFIXES = (".c", ".h", ".cpp", ".inc")
TYPED_FOLDERS = ("tools", "bench")
DATABASE = ROOT / "build" / "lint"

Command = list[str | Path]


def c_files() -> list[Path]:
    return sorted(path for folder in C_FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in C_SUFFIXES)


def compiled_files() -> list[Path]:
    """Those that the build compiles, without the generated ones, and the largest first to keep all cores busy."""
    entries = json.loads((DATABASE / "compile_commands.json").read_text(encoding="utf-8"))
    files = {Path(entry["file"]).resolve() for entry in entries} & set(c_files())
    return sorted(files, key=lambda path: path.stat().st_size, reverse=True)


def checks() -> list[Command]:
    typed = [folder for folder in TYPED_FOLDERS if any((ROOT / folder).rglob("*.py"))]
    commands: list[Command] = [
        ["clang-format", "--dry-run", "--Werror", *c_files()],
        [sys.executable, "-m", "ruff", "check"],
        [sys.executable, "-m", "ruff", "format", "--check"],
    ]
    commands += [[sys.executable, "-m", "mypy", "--cache-dir", DATABASE / folder, folder] for folder in typed]
    commands += [["clang-tidy", "--quiet", "-p", DATABASE, path] for path in compiled_files()]
    return commands


def passes(result: Result) -> bool:
    if not result.succeeded:
        print(result.output, end="", flush=True)
    return result.succeeded


def main() -> int:
    settings = {
        "CMAKE_C_COMPILER": "clang",
        "CMAKE_CXX_COMPILER": "clang++",
        "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
        "ETHO_TESTS": "ON",
    }
    if not passes(configure(DATABASE, settings)):
        return 1
    with ThreadPoolExecutor(CORES) as pool:
        verdicts = [passes(result) for result in pool.map(run, checks())]
    print(f"lint: {verdicts.count(False)} of {len(verdicts)} checks found problems")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
