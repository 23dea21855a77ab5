import re
import subprocess

import pytest

from .campaign import PROGRAMS, prepare
from .seeds import SEEDS

RUNS = 300


@pytest.mark.parametrize("fuzzer", SEEDS)
def test_a_short_seeded_run_finds_nothing(fuzzer, tmp_path):
    if not (PROGRAMS / f"{fuzzer}_fuzzer").exists():
        pytest.skip("this fuzzer has not been built")
    command = [*prepare(fuzzer, tmp_path, one_seed_in=4), "-seed=1", f"-runs={RUNS}"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
    assert result.returncode == 0, result.stderr[-6000:]
    # Inputs that are all turned away at the door would reach a few hundred places.
    assert int(re.findall(r"cov: (\d+)", result.stderr)[-1]) > 1500
