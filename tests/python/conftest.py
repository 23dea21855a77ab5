"""These tests use the etho that is installed; `make test` installs the wheel first."""

import subprocess
import sys
import textwrap
import warnings

import pytest

import etho

ZOO = """
enum Mood { calm, angry, afraid }
event Poke(amount: int, mood: Mood = Mood.calm)
event Ouch(hp: int, who: agent)

behaviour Tank {
    var fuel = 5.0
    on tick { fuel -= 1 }
}

world { var score = 0 }

agent Unit {
    var x = 0.0
    var hp = 10
    var wide: double
    var flag = false
    var mood = Mood.calm
    var at: vec2
    var up: vec3
    var key: handle
    var name = "unit"
    var friend: agent
    var bag: list<int, 4>
    var born_with = 0.0
    var dies_at = 0
    var breeds_at = 0

    on spawn { born_with = x }
    on tick {
        x += 1
        wide += 0.5
        if tick == dies_at { destroy }
        if tick == breeds_at { spawn Unit }
    }
    on Poke(amount) {
        hp -= amount
        log "poked"
        send Ouch(hp, self) to host
    }
}

agent Rock { var mass = 1 }
"""


@pytest.fixture(autouse=True)
def warnings_are_errors():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        yield


@pytest.fixture(scope="session")
def zoo():
    return etho.compile(ZOO)


@pytest.fixture
def world(zoo):
    return etho.World(zoo, seed=1)


@pytest.fixture
def script(tmp_path):
    """Runs code in an interpreter of its own, which must end cleanly, and returns what it prints."""

    def run(code):
        command = [sys.executable, "-c", "import etho\n" + textwrap.dedent(code)]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=120)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run
