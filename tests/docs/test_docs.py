"""Runs the code blocks of the README and the manual, each page in a folder of its own.

etho     is run by `etho test` if it has a `#>` or `#!` line, and else must compile without a warning
c        must be named, so that a console block can compile it
console  holds `$ command` lines, each followed by all that it prints; `...` stands for any lines
sh       holds `make` commands, whose targets must exist (running them would run these tests again)
pycon    is left to the suites of the Python package, which run those pages as doctests
text     is not code

A block whose first line is a comment with a file name is saved under that name, for the blocks after it.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("ETHO") or ROOT / "build" / "etho").resolve()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The commands on this page are benchmarks, and its figures depend on the machine.
MEASUREMENTS = ROOT / "docs" / "performance.md"

FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|/\*) (\w+\.(?:etho|c))\b")


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    return [(text.count("\n", 0, found.start()) + 1, found[1], found[2]) for found in FENCE.finditer(text)]


def shell(command, folder):
    environment = os.environ | {"PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(
        ["sh", "-c", command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=120,
    )


def check_etho(code, folder, later_commands):
    (folder / "block.etho").write_text(code, encoding="utf-8")
    if re.search(r"^#[>!]", code, re.MULTILINE):
        assert shell("etho test block.etho", folder).stdout.endswith("1 passed, 0 failed\n")
    elif not is_used(code, later_commands):
        result = shell("etho check block.etho", folder)
        assert (result.returncode, result.stdout) == (0, "")


def is_used(code, commands):
    name = FILE_NAME.match(code)
    return name and name[1] in commands


def check_console(code, folder):
    assert code.startswith("$ ")
    for exchange in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
        command, shown = exchange.split("\n", 1)
        result = shell(command, folder)
        pattern = "".join(r"(.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())
        assert re.fullmatch(pattern, result.stdout), f"$ {command}\n{result.stdout}"
        assert (result.returncode != 0) == bool(re.search(r"error: ", shown)), command


def check_make(code):
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.MULTILINE)
    for line in code.splitlines():
        command, *wanted = line.split("#")[0].split()
        assert command == "make"
        assert set(wanted) <= set(targets)


@pytest.mark.parametrize(
    ("page", "line"),
    [
        pytest.param(page, line, id=f"{page.name}:{line}")
        for page in PAGES
        if page != MEASUREMENTS
        for line, language, _ in blocks_of(page)
        if language not in ("text", "pycon")
    ],
)
def test_block(page, line, tmp_path):
    for name in ("examples", "include", "btcpp", "inspector"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build").symlink_to(PROGRAM.parent)
    blocks = blocks_of(page)
    so_far = [block for block in blocks if block[0] <= line]
    for _, _, code in so_far:
        if name := FILE_NAME.match(code):
            (tmp_path / name[1]).write_text(code, encoding="utf-8")
    later_commands = "".join(code for start, language, code in blocks if start > line and language == "console")

    _, language, code = so_far[-1]
    if language == "etho":
        check_etho(code, tmp_path, later_commands)
    elif language == "c":
        assert is_used(code, later_commands), "no console block compiles this"
    elif language == "console":
        check_console(code, tmp_path)
    else:
        assert language == "sh", f"nothing tests a block of '{language}'"
        check_make(code)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_every_option_is_documented(tmp_path):
    manual = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    options = set(re.findall(r"^  (--\w+)", shell("etho help run; etho help replay", tmp_path).stdout, re.MULTILINE))
    assert options == set(re.findall(r"^\| `(--\w+)", manual, re.MULTILINE))
