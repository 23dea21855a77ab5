import csv
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("ETHO") or ROOT / "build" / "etho").resolve()


class Example:
    """A copy of an example, with other values for some constants and with `extra` source in a file that uses it."""

    def __init__(self, folder, name, extra="", **constants):
        source = (ROOT / "examples" / f"{name}.etho").read_text(encoding="utf-8")
        for constant, value in constants.items():
            source, count = re.subn(rf"^const {constant} = .*", f"const {constant} = {value}", source, flags=re.M)
            assert count == 1, constant
        if not (folder / "sprites").exists():
            (folder / "sprites").symlink_to(ROOT / "examples" / "sprites")
        self.path = folder / f"{name}.etho"
        self.path.write_text(source, encoding="utf-8")
        if extra:
            self.path = folder / "main.etho"
            self.path.write_text(f'use "{name}.etho"\n{extra}', encoding="utf-8")

    def command(self, verb, *options):
        return [PROGRAM, verb, self.path, *map(str, options)]

    def lines(self, *options):
        result = subprocess.run(self.command("run", *options), capture_output=True, text=True, timeout=600)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout.splitlines()

    def table(self, *options):
        """The rows of a --dump or a --record, with every cell that is a number as one."""
        lines = [line for line in self.lines("--quiet", *options) if " -> " not in line]
        return [{name: number_or_text(cell) for name, cell in row.items()} for row in csv.DictReader(lines)]


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


@pytest.fixture
def example(tmp_path):
    return lambda name, extra="", **constants: Example(tmp_path, name, extra, **constants)
