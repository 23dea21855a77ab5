"""Writes etho.h from the public headers, and etho.c from all of src/."""

import argparse
import re
import textwrap
from pathlib import Path

from .rename import Renamer, own_macros
from .sources import Reader, Source

PRELUDE = Path(__file__).with_name("prelude.c")


def section(source: Source, text: str) -> str:
    undefined = [] if source.is_header else own_macros(source)
    body = re.sub(r"\n{3,}", "\n\n", text).strip()
    ending = "".join(f"#undef {name}\n" for name in undefined)
    return f"\n/* ======== {source.path.parent.name}/{source.path.name} ======== */\n\n{body}\n{ending}"


def place_in_file(source: Source) -> tuple[bool, bool]:
    """Headers come first. windows.h comes last, as its macros take many common words."""
    return not source.is_header, "<windows.h>" in source.text


def amalgamate(root: Path, generated: list[Path]) -> tuple[str, str]:
    reader = Reader([root / "src", root / "include"])
    for path in sorted((root / "include").rglob("*.h")):
        reader.read(path)
    public = list(reader.sources.values())
    for path in [*sorted((root / "src").rglob("*.c")), *generated]:
        reader.read(path)
    private = sorted(list(reader.sources.values())[len(public) :], key=place_in_file)

    renamer = Renamer(private)
    header = "".join(section(source, source.text) for source in public)
    code = "".join(section(source, renamer.text_of(source)) for source in private)
    return header, f"\n{PRELUDE.read_text(encoding='utf-8')}{code}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tools.amalgamate", description=__doc__)
    parser.add_argument("root", type=Path, help="the folder that holds include/, src/ and LICENSE")
    parser.add_argument("output", type=Path, help="the folder to write to")
    parser.add_argument("generated", type=Path, nargs="*", help="further C files")
    arguments = parser.parse_args()

    header, code = amalgamate(arguments.root.resolve(), arguments.generated)
    licence = textwrap.indent((arguments.root / "LICENSE").read_text(encoding="utf-8"), "   ")
    notice = f"/* Etho in two files. They are generated, so make changes in the sources.\n\n{licence}*/\n"
    arguments.output.mkdir(parents=True, exist_ok=True)
    (arguments.output / "etho.h").write_text(notice + header, encoding="utf-8")
    (arguments.output / "etho.c").write_text(notice + code, encoding="utf-8")


main()
