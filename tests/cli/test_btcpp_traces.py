import json
import os
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
CASES = [json.loads(line) for line in (HERE / "btcpp" / "conformance.jsonl").read_text().splitlines()]
GROUPS = 6
# Other projects' trees, which are not ours to ship.
REAL = Path(os.environ.get("ETHO_REAL_TREES") or HERE.parents[2] / "shared" / "btcpp" / "real")
FAULTY = {"task5.xml": "task5.xml:7:38: error: 'num_attempts' cannot be ''; give a number"}


@pytest.mark.parametrize("group", range(GROUPS))
def test_xml_and_imported_source_give_the_recorded_traces(etho, group):
    assert len(CASES) == 600
    for case in CASES[group::GROUPS]:
        options = [f"--ticks={case['ticks']}", *(f"--leaf={name}={script}" for name, script in case["leaves"].items())]
        etho.write("tree.etho", etho("import", etho.write("tree.xml", case["xml"])).stdout)
        for file in ("tree.xml", "tree.etho"):
            result = etho("mock", file, *options)
            assert (result.returncode, result.stdout.splitlines()) == (0, case["expect"]), (case["id"], file)


@pytest.mark.skipif(not REAL.is_dir(), reason="no real trees here; name their folder in ETHO_REAL_TREES")
def test_real_trees_pass_check_and_run(etho):
    files = sorted([*REAL.rglob("*.xml"), *REAL.rglob("*.btproj")])
    assert files
    for file in files:
        checked = etho("check", file)
        if file.name in FAULTY:
            assert checked.returncode == 1 and FAULTY[file.name] in checked.stderr
            continue
        assert checked.returncode == 0, checked.stderr
        project = sorted((REAL / file.relative_to(REAL).parts[0]).rglob("*.xml"))
        mocked = etho("mock", file, *project, "--ticks=100")
        if "the file has no tree" not in mocked.stderr:
            assert (mocked.returncode, len(mocked.stdout.splitlines())) == (0, 100), mocked.stderr
