"""A run gives the same output and hash on every instruction set, thread count and build."""

import pytest

from .cases import marked_lines, read_case
from .engine import ROOT, Configuration, configurations, main_build, other_builds, report, save
from .seeds import case_for, seeds

CROWD = 20_000
EXAMPLES = [
    path for path in sorted((ROOT / "examples").rglob("*.etho")) if marked_lines(path.read_text(encoding="utf-8"), "#>")
]


def agreed_outcome(name, case, turn, path=None, thorough=True):
    """Unless `thorough`, each further build runs on only one of its instruction sets."""
    plainest = Configuration(main_build(), "scalar", 1)
    reference = plainest.run(case, path)
    expected = reference.outcome
    if expected.status not in (0, 1) or not expected.output:
        pytest.fail(report(name, case, expected._replace(status=0), plainest, reference), pytrace=False)
    rivals = configurations(main_build(), turn)
    for build in other_builds():
        choices = configurations(build, turn, cover_threads=False)
        rivals += choices if thorough else [choices[-1 - turn % len(choices)]]
    for configuration in rivals:
        run = configuration.run(case, path)
        if run.outcome != expected:
            pytest.fail(report(name, case, expected, configuration, run), pytrace=False)
    return expected


def check_loud_and_quiet(name, case, turn, path=None):
    case = case._replace(options=[option for option in case.options if option not in ("--quiet", "--hash")])
    loud = agreed_outcome(name, case.with_options("--hash"), turn, path)
    quiet_case = case.with_options("--hash", "--quiet")
    quiet = agreed_outcome(f"{name}-quiet", quiet_case, turn + 1, path, thorough=False)
    loud_lines = iter(loud.output.splitlines())
    stray = next((line for line in quiet.output.splitlines() if line not in loud_lines), None)
    if stray is not None or quiet.status != loud.status:
        saved = save(f"{name}-quiet", quiet_case, quiet)
        pytest.fail(f"{saved}\n--quiet changes the run: status {quiet.status}, first new line {stray!r}", pytrace=False)


@pytest.mark.parametrize("seed", seeds(11))
def test_programs_that_draw(seed):
    check_loud_and_quiet(f"uncertain-{seed}", case_for(seed, uncertain=True), turn=seed // 2)


@pytest.mark.parametrize("seed", seeds(30, one_in=10))
def test_crowds(seed):
    case = case_for(seed, CROWD + seed % 64, uncertain=True).with_options("--quiet", "--hash")
    agreed_outcome(f"crowd-{seed}", case, turn=seed // 2, thorough=False)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_examples(path):
    check_loud_and_quiet(path.stem, read_case(path.read_text(encoding="utf-8")), EXAMPLES.index(path), path)
