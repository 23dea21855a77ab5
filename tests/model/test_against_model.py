"""On random programs, every configuration of the engine prints what the model prints."""

import pytest

from .engine import configurations, main_build, report
from .errors import Unsupported
from .seeds import case_for, seeds
from .simulate import simulate


@pytest.mark.parametrize("seed", seeds(22))
def test_engine_agrees_with_model(seed):
    case = case_for(seed)
    try:
        expected = simulate(case)
    except Unsupported as reason:
        pytest.skip(f"the model cannot judge {reason}")
    for configuration in configurations(main_build(), turn=seed // 2):
        run = configuration.run(case)
        if run.outcome != expected:
            pytest.fail(report(f"seed-{seed}", case, expected, configuration, run), pytrace=False)
