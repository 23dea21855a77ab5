"""Checks that each folder includes only those before it in the table of docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

C_SUFFIXES = (".c", ".h", ".cc", ".cpp", ".inc")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]')
# What may be used of the engine's private headers outside src/. The XML reader is a second front end of the compiler.
PRIVILEGES = {"tests/unit/": "src/", "tests/fuzz/": "src/", "btcpp/": "src/base/"}


def read_order(root: Path) -> list[str]:
    section = (root / "docs" / "architecture.md").read_text(encoding="utf-8").split("## Folders")[1].split("\n## ")[0]
    first_cells = re.findall(r"^\|([^|]*)\|", section, re.MULTILINE)
    return [folder for cell in first_cells for folder in re.findall(r"`([^`]+/)`", cell)]


def folder_of(path: str, order: list[str]) -> str | None:
    return next((folder for folder in order if path.startswith(folder)), None)


def is_public(path: str) -> bool:
    return "include/etho/" in path


def included_by(root: Path, path: str, order: list[str]) -> Iterator[tuple[int, str]]:
    """The project's own headers, each with the number of the line that names it."""
    own = [parent for parent in (root / path).parents if root in parent.parents]
    places = [*own, root / "src", root / "include", *(root / folder / "include" for folder in order)]
    for number, line in enumerate((root / path).read_text(encoding="utf-8").splitlines(), 1):
        named = INCLUDE.match(line)
        found = named and next((place / named[1] for place in places if (place / named[1]).is_file()), None)
        if found and root in found.resolve().parents:
            yield number, found.resolve().relative_to(root).as_posix()


def objection(path: str, header: str, order: list[str]) -> str | None:
    user, provider = folder_of(path, order), folder_of(header, order)
    if user is None or provider is None:
        return "is in a folder that the table lacks"
    if order.index(provider) > order.index(user):
        return f"is in {provider}, which comes after {user}"
    is_privileged = any(path.startswith(who) and header.startswith(what) for who, what in PRIVILEGES.items())
    if user == provider or is_public(header) or path.startswith("src/") or is_privileged:
        return None
    return "is not a public header"


def problems(root: Path) -> Iterator[str]:
    order = read_order(root)
    tops = sorted({folder.split("/")[0] for folder in order})
    files = (each for top in tops for each in sorted((root / top).rglob("*")) if each.suffix in C_SUFFIXES)
    for path in (each.relative_to(root).as_posix() for each in files if "node_modules" not in each.parts):
        if folder_of(path, order) is None:
            yield f"{path}: its folder is not in the table of docs/architecture.md"
            continue
        for number, header in included_by(root, path, order):
            if reason := objection(path, header, order):
                yield f"{path}:{number}: {header} {reason}"


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent.parent).resolve()
    found = list(problems(root))
    sys.stdout.writelines(f"{each}\n" for each in found)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
