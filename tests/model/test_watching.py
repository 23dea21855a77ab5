"""Random programs do the same whether or not they are watched. The API's test runs them."""

import os
import subprocess
from pathlib import Path

from .cases import write_case
from .engine import PATIENCE_SECONDS, main_build
from .seeds import case_for, seeds


def test_random_programs(tmp_path):
    for seed in seeds(48, one_in=4):
        case = case_for(seed, uncertain=seed % 2 == 0)
        (tmp_path / f"{seed}.etho").write_text(write_case(case, ""), encoding="utf-8")
    done = subprocess.run(
        [Path(main_build()[0]).parent / "tests" / "api_tests", "--gtest_filter=UnchangedByWatching.*"],
        env=os.environ | {"ETHO_PROGRAMS": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )
    assert done.returncode == 0, done.stdout
    assert "1 test from UnchangedByWatching" in done.stdout
