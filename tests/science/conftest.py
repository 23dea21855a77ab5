import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from loopback_ray import two_nodes

# Dozens of processes import NumPy and Ray, and compiling those anew for each would be most of the work.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
sys.path.append(str(Path(__file__).resolve().parents[2] / "examples" / "python"))

settings.register_profile("science", database=None, deadline=None, derandomize=True, max_examples=25)
settings.load_profile("science")


@pytest.fixture(scope="session")
def ray_address():
    with two_nodes() as address:
        yield address


@pytest.fixture(params=["local", "ray"])
def where(request):
    """The keywords that send a sweep to two local processes, or to the two nodes."""
    return {"workers": 2} if request.param == "local" else {"cluster": request.getfixturevalue("ray_address")}
