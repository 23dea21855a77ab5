import subprocess
import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).resolve().parents[2] / "tools" / "layers.py"
TABLE = "## Folders\n| `include/etho/` | |\n| `src/low/`, `src/high/` | |\n| `cli/`, `tests/` | |\n"


@pytest.mark.parametrize(
    ("path", "header", "complaint"),
    [
        ("src/high/a.c", "low/low.h", ""),
        ("cli/a.c", "etho/etho.h", ""),
        ("tests/unit/a.cpp", "low/low.h", ""),
        ("src/low/a.c", "high/high.h", "src/low/a.c:1: src/high/high.h is in src/high/, which comes after src/low/\n"),
        ("cli/a.c", "low/low.h", "cli/a.c:1: src/low/low.h is not a public header\n"),
        ("tests/api/a.cpp", "../../src/low/low.h", "tests/api/a.cpp:1: src/low/low.h is not a public header\n"),
        ("src/new/a.c", "stdio.h", "src/new/a.c: its folder is not in the table of docs/architecture.md\n"),
    ],
)
def test_includes_are_judged_by_the_table(tmp_path, path, header, complaint):
    headers = dict.fromkeys(["include/etho/etho.h", "src/low/low.h", "src/high/high.h"], "")
    for name, text in {"docs/architecture.md": TABLE, path: f'#include "{header}"\n', **headers}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    result = subprocess.run([sys.executable, CHECK, tmp_path], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (bool(complaint), complaint)
